package org.splicesig.cli.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.cli.Run;

/**
 * Federation between real processes that die, or run out of disk or heap. The properties {@code
 * faults.seed} and {@code faults.rounds} make other and longer runs.
 */
@Tag("slow")
class ProcessFaultTest {
  private static final int ROUNDS = Integer.getInteger("faults.rounds", 1);

  /** Above SQLite's library, which the process writes out as it starts. */
  private static final int FILE_LIMIT = 3 << 20;

  private final SplittableRandom random = new SplittableRandom(Long.getLong("faults.seed", 1));

  @TempDir Path dir;
  private Station sender;
  private Station receiver;
  private Front front;

  @BeforeEach
  void introduce() throws IOException {
    sender = new Station(dir, "a.example");
    receiver = new Station(dir, "b.example");
    front = new Front(receiver);
    Path a = sender.directory();
    Path b = receiver.directory();
    Run.of("peer", "add", a, "--origin", receiver.origin, "--key", key(b), "--url", front.url())
        .succeeded();
    Run.of("peer", "add", b, "--origin", sender.origin, "--key", key(a)).succeeded();
  }

  private static Path key(Path directory) {
    return directory.resolve("signing.pub");
  }

  @AfterEach
  void end() throws IOException {
    sender.close();
    receiver.close();
    front.close();
  }

  private void startBoth() throws IOException {
    receiver.launch();
    sender.start();
    receiver.awaitListening();
  }

  @Test
  void eitherSideIsKilledUnderLoadAndAgainAsItRecovers() throws Exception {
    startBoth();
    try (var traffic = new Traffic(sender, receiver, 256)) {
      traffic.start(random);
      for (int round = 0; round < ROUNDS; round++) {
        for (Station victim : List.of(sender, receiver)) {
          traffic.awaitFlow();
          killWithin(300, victim);
          victim.launchIntoRecovery();
          killWithin(30, victim);
          // Repeats, the handshake and the backlog all come in its first moments.
          victim.start();
          killWithin(700, victim);
          victim.start();
        }
      }
      traffic.awaitFlow();
      traffic.assertExactlyOnceInOrder(traffic.reader);
    }
  }

  private void killWithin(int millis, Station victim) throws Exception {
    Thread.sleep(random.nextInt(millis));
    victim.kill();
  }

  @Test
  void eachDiskInTurnFillsAndThenHasRoom() throws Exception {
    Tools.run(dir, Map.of(), "prlimit", "--version");
    sender.launchWithFileLimit(FILE_LIMIT);
    receiver.launchWithFileLimit(3 * FILE_LIMIT);
    sender.awaitListening();
    receiver.awaitListening();
    try (var traffic = new Traffic(sender, receiver, 4096)) {
      traffic.start(random);
      for (Station full : List.of(sender, receiver)) {
        traffic.until(() -> full.log().contains("the store has failed"));
        traffic.until(() -> !full.isHealthy());
        // Clients and the link go on trying, and the gateway tries its disk once a second.
        Thread.sleep(1200);
        full.liftFileLimit();
        traffic.until(full::isHealthy);
      }
      traffic.awaitFlow();
      traffic.assertExactlyOnceInOrder(traffic.reader);
    }
  }

  @Test
  void aBacklogLargerThanEitherHeapWaitsForAPeerThatIsDown() throws Exception {
    sender.compileFully();
    receiver.compileFully();
    sender.start();
    try (var traffic = new Traffic(sender, receiver, 60 << 10)) {
      for (int request = 0; request < 150; request++) {
        traffic.writers.get(request % traffic.writers.size()).send(20);
      }
      assertThat(sender.backlog("outbox_messages")).isEqualTo(3000);
      assertThat(sender.backlog("outbox_bytes")).isGreaterThan((2L * Station.HEAP_MIB) << 20);

      receiver.start();
      traffic.assertExactlyOnceInOrder(traffic.reader);
    }
  }

  /** The peer is down until the restore, so all that it gets comes from the copy. */
  @Test
  void aSenderIsBackedUpUnderLoadAndServedFromTheCopy() throws Exception {
    sender.start();
    try (var traffic = new Traffic(sender, receiver, 256)) {
      traffic.start(random);
      traffic.awaitAcknowledged(200);
      Set<Writer.Sent> before = new HashSet<>();
      traffic.writers.forEach(writer -> before.addAll(writer.sent()));
      Path copy = sender.backUp();
      traffic.awaitAcknowledged(100);
      traffic.stop();

      receiver.launch();
      sender.restore(copy);
      receiver.awaitListening();
      sender.awaitDelivery();
      Set<Label> copied = Set.copyOf(traffic.reader.readAll());
      assertThat(before).allMatch(request -> copied.containsAll(request.labels()));
      assertThat(copied.size()).isLessThan(traffic.acknowledged().size());

      // The clients repeat everything. What the copy has gets its first leaves, and the rest is
      // new.
      for (Writer writer : traffic.writers) {
        for (Writer.Sent first : writer.sent()) {
          assertThat(writer.send(first.labels()).equals(first))
              .as("%s gets its first leaves", first.labels())
              .isEqualTo(copied.containsAll(first.labels()));
        }
      }
      traffic.assertExactlyOnceInOrder(traffic.reader);
    }
  }

  @Test
  void aReceiverIsBackedUpUnderLoadAndServedFromTheCopy() throws Exception {
    startBoth();
    try (var traffic = new Traffic(sender, receiver, 256)) {
      traffic.start(random);
      traffic.awaitFlow();
      List<Label> before = traffic.reader.read();
      Path copy = receiver.backUp();
      traffic.awaitFlow();
      traffic.stop();

      front.hold(true);
      receiver.restore(copy);
      Reader anew = traffic.newReader(receiver);
      List<Label> copied = anew.readAll();
      assertThat(copied).startsWith(before.toArray(Label[]::new));
      assertThat(copied.size()).isLessThan(traffic.reader.read().size());

      front.hold(false);
      traffic.assertExactlyOnceInOrder(anew);
    }
  }
}
