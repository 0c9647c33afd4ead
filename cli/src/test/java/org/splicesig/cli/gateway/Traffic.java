package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Writers at one station and a reader at another, each on a thread. */
final class Traffic extends LoopingClients {
  private static final int WRITERS = 3;

  final List<Writer> writers;
  final Reader reader;
  private final Station sender;
  private final Station receiver;
  private final int bytes;

  Traffic(Station sender, Station receiver, int bytes) throws IOException {
    this.sender = sender;
    this.receiver = receiver;
    this.bytes = bytes;
    writers =
        IntStream.range(0, WRITERS)
            .mapToObj(number -> new Writer(sender, receiver.origin, number, bytes))
            .toList();
    reader = newReader(receiver);
  }

  Reader newReader(Station station) throws IOException {
    return new Reader(station, sender, bytes);
  }

  void start(SplittableRandom seeds) {

    for (Writer writer : writers) {
      SplittableRandom random = seeds.split();
      repeat(
          () -> {
            writer.send(random.nextInt(1, 20));
            pause(random.nextInt(10));
          });
    }
    repeat(
        () -> {
          reader.page();
          pause(10);
        });
  }

  /** Longer while a process starts, which needs the machine. */
  private void pause(int millis) throws Exception {
    Thread.sleep(sender.uri().isPresent() && receiver.uri().isPresent() ? millis : 100);
  }

  void awaitAcknowledged(int more) throws Exception {
    int goal = acknowledged().size() + more;
    until(() -> acknowledged().size() >= goal);
  }

  /** Waits until the reader has a message that is yet to be sent, and so all parts are at work. */
  void awaitFlow() throws Exception {
    int goal = acknowledged().size() + 20 * WRITERS;
    until(() -> reader.read().size() >= goal);
  }

  List<Label> acknowledged() {
    return writers.stream().flatMap(writer -> writer.acknowledged().stream()).toList();
  }

  /**
   * Lets the link drain. The reader must then have had what was acknowledged and nothing else, once
   * each, in each writer's order, and in the order of the sender's own conversation.
   */
  void assertExactlyOnceInOrder(Reader checked) throws Exception {
    stop();
    sender.awaitDelivery();
    List<Label> read = checked.readAll();
    for (int i = 0; i < WRITERS; i++) {
      int writer = i;
      assertSame(
          read.stream().filter(label -> label.writer() == writer).toList(),
          writers.get(writer).acknowledged());
    }
    assertSame(read, newReader(sender).readAll());
    assertThat(receiver.backlog("inbox_messages")).isZero();
    for (Station station : List.of(sender, receiver)) {
      for (String count :
          List.of("forks", "peers/0/link/gaps", "peers/0/rejections/here/messages")) {
        assertThat(station.status().requiredAt("/" + count).asLong()).as(count).isZero();
      }
    }
  }

  /** Names the first difference, which a print of two long lists would hide. */
  private static void assertSame(List<Label> read, List<Label> expected) {
    for (int i = 0; i < Math.min(read.size(), expected.size()); i++) {
      assertThat(read.get(i)).as("message %s", i).isEqualTo(expected.get(i));
    }
    assertThat(read.size()).as("messages read").isEqualTo(expected.size());
  }
}
