package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Letters.failure;
import static org.splicesig.gateway.Letters.join;
import static org.splicesig.gateway.Letters.local;
import static org.splicesig.gateway.Letters.numbers;
import static org.splicesig.gateway.Letters.text;

import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Message;
import org.splicesig.QueueClosedException;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.federation.Relay;

/** The order of sends, plain and through a {@link Sender}, with a relay that can fail. */
@Timeout(value = 180, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class GatewayClientSenderTest {
  private Site site;
  private Relay relay;
  private GatewayClient direct;
  private GatewayClient relayed;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    site = Letters.restartable(dir, "limits.request_messages = 200");
    relay = new Relay(site.uri().getPort());
    direct = GatewayClient.of(site.uri(), site.token);
    relayed = GatewayClient.of(URI.create(relay.url()), site.token);
  }

  @AfterEach
  void stop() throws IOException {
    relay.close();
    site.close();
  }

  @Test
  void plainSendsKeepTheOrderOfTheirCalls() {
    List<String> texts = numbers(0, 1_000);

    List<CompletionStage<SignedMessage>> sent =
        texts.stream().map(text -> direct.send(local(text, "room"))).toList();

    assertThat(sent.stream().map(Letters::join)).allSatisfy(site::assertValid);
    assertThat(sent.stream().map(stage -> text(join(stage)))).isEqualTo(texts);
    assertThat(read("room")).isEqualTo(texts);
  }

  @Test
  void plainCallsThatShareARequestAreEachTakenWholeOrNotAtAll() {
    relay.stalled = true;
    Letter twice = local("twice", "room");
    var first = relayed.send(local("first", "room"));
    var once = relayed.send(twice);
    var again = relayed.send(twice);
    var refused = relayed.sendAll(List.of(local("never", "room"), toNobody()));
    var last = relayed.sendAll(List.of(local("last", "room"), local("other", "elsewhere")));
    relay.stalled = false;

    assertThat(failure(refused).reason()).contains("messages[1]", "not a peer");
    assertThat(text(join(first))).isEqualTo("first");
    assertThat(join(again).id()).isEqualTo(join(once).id());
    assertThat(join(last)).extracting(Letters::text).containsExactly("last", "other");
    assertThat(read("room")).containsExactly("first", "twice", "last");
  }

  @Test
  void aPlainSendDoesNotOvertakeOneWhoseAnswerWasLost() throws IOException {
    relay.losingAnswers = true;
    List<Letter> letters = List.of(local("1", "room"), local("2", "room"));
    var lost = relayed.send(letters.get(0));
    Site.eventually(() -> !read("room").isEmpty());
    var behind = relayed.send(letters.get(1));
    mend();

    for (var stage : List.of(lost, behind)) {
      assertThatThrownBy(() -> join(stage)).hasCauseInstanceOf(IOException.class);
    }
    assertThat(read("room")).containsExactly("1");
    join(relayed.sendAll(letters));
    assertThat(read("room")).containsExactly("1", "2");
  }

  @Test
  void aCallbackMayWaitForAnotherSend() {
    join(direct.send(local("1", "room")).thenApply(sent -> join(direct.send(local("2", "room")))));

    assertThat(read("room")).containsExactly("1", "2");
  }

  @Test
  void whatIsWaitingGoesAsOneRequest() throws Exception {
    relay.stalled = true;
    try (Sender sender = relayed.sender()) {
      send(sender, "room", numbers(0, 150));
      relay.stalled = false;
    }

    Site.eventually(() -> requests() > 0);
    assertThat(requests()).isLessThanOrEqualTo(2);
    assertThat(read("room")).isEqualTo(numbers(0, 150));
  }

  @Test
  void eachThreadsLettersKeepTheirOrderThroughASmallSender() throws Exception {
    List<String> rooms = numbers(0, 4);
    ExecutorService threads = Executors.newCachedThreadPool();
    try (Sender sender = direct.sender(20_000)) {
      List<Callable<Object>> writers = new ArrayList<>();
      rooms.forEach(room -> writers.add(() -> send(sender, room, numbers(0, 200))));
      for (var writer : threads.invokeAll(writers)) {
        writer.get();
      }
    } finally {
      threads.shutdown();
    }

    assertThat(rooms).allSatisfy(room -> assertThat(read(room)).isEqualTo(numbers(0, 200)));
  }

  @Test
  void aLostAnswerMakesNoSecondMessage() throws Exception {
    relay.losingAnswers = true;
    try (Sender sender = relayed.sender()) {
      var sent = send(sender, "room", numbers(0, 20));
      Site.eventually(() -> !read("room").isEmpty());
      sent.addAll(send(sender, "room", numbers(20, 40)));
      assertThat(sent.get(0).toCompletableFuture()).isNotDone();
      mend();

      assertThat(sent.stream().map(stage -> join(stage).id()).toList())
          .isEqualTo(page("room").stream().map(Published::id).toList());
    }
    assertThat(read("room")).isEqualTo(numbers(0, 40));
  }

  @Test
  void goesOnThroughARestart() throws Exception {
    try (Sender sender = direct.sender()) {
      var sent = send(sender, "room", numbers(0, 500));
      join(sent.get(0));
      site.stop();
      sent.addAll(send(sender, "room", numbers(500, 1_000)));
      site.start();

      assertThat(sent.stream().map(Letters::join)).allSatisfy(site::assertValid);
    }
    assertThat(read("room")).isEqualTo(numbers(0, 1_000));
  }

  @Test
  void aLetterThatIsRefusedFailsAlone() throws Exception {
    join(direct.send(local("earlier", "other").withId("used")));
    Letter erased = local("erased", "other");
    join(direct.erase("other", List.of(join(direct.send(erased)).id())));
    List<Letter> bad =
        List.of(
            toNobody(),
            erased,
            local("again", "room").withId("used"),
            Letter.of(Message.of(new byte[(1 << 20) + 1], "room"), List.of()),
            Letter.of(Message.of(new byte[0], "room")));
    List<CompletionStage<SignedMessage>> refused = new ArrayList<>();
    relay.stalled = true;
    try (Sender sender = relayed.sender()) {
      for (int i = 0; i < bad.size(); i++) {
        refused.add(sender.send(bad.get(i)));
        send(sender, "room", numbers(25 * i, 25 * i + 25));
      }
      relay.stalled = false;
    }

    assertThat(refused.stream().map(stage -> failure(stage).status()))
        .containsExactly(400, 410, 409, 413, 400);
    assertThat(read("room")).isEqualTo(numbers(0, 125));
  }

  @Test
  void aWrongTokenIsNotTriedForEver() throws Exception {
    try (Sender sender = GatewayClient.of(site.uri(), "wrong").sender()) {
      assertThat(send(sender, "room", numbers(0, 5)))
          .allSatisfy(stage -> assertThat(failure(stage).status()).isEqualTo(401));
    }
  }

  @Test
  void aFullSenderMakesItsCallersWait() throws Exception {
    relay.stalled = true;
    try (Sender sender = relayed.sender(1)) {
      assertThat(sender.trySend(local("1", "room"))).isPresent();
      assertThat(sender.trySend(local("never", "room"))).isEmpty();
      var waiting = new FutureTask<>(() -> sender.send(local("2", "room")));
      var thread = new Thread(waiting);
      thread.start();
      Site.eventually(() -> thread.getState() == Thread.State.WAITING);
      relay.stalled = false;
      join(waiting.get());
    }

    assertThat(read("room")).containsExactly("1", "2");
  }

  @Test
  void closingFailsWhatCouldNotBeSent() throws Exception {
    site.stop();
    Sender sender = direct.sender();
    var sent = sender.send(local("1", "room"));

    sender.close(Duration.ofMillis(100));

    assertThat(sent.toCompletableFuture()).isDone();
    assertThatThrownBy(() -> join(sent)).hasCauseInstanceOf(QueueClosedException.class);
    assertThatThrownBy(() -> sender.send(local("2", "room")))
        .isInstanceOf(QueueClosedException.class);
  }

  /** The second cut ends any repeat that began while answers were still being lost. */
  private void mend() throws IOException {
    relay.cut();
    relay.losingAnswers = false;
    relay.cut();
  }

  private static Letter toNobody() {
    return Letter.of(Message.of(new byte[0], "room"), List.of("nobody.example"));
  }

  private static List<CompletionStage<SignedMessage>> send(
      Sender sender, String conversation, List<String> texts) throws InterruptedException {
    List<CompletionStage<SignedMessage>> sent = new ArrayList<>();
    for (String text : texts) {
      sent.add(sender.send(local(text, conversation)));
    }
    return sent;
  }

  private List<Published> page(String conversation) {
    return Letters.readAll(direct, conversation);
  }

  private List<String> read(String conversation) {
    return Letters.texts(page(conversation));
  }

  private double requests() throws IOException {
    return Pattern.compile("requests_seconds_count\\{route=\"/v1/messages\".*} (.*)")
        .matcher(site.get("/metrics").body())
        .results()
        .mapToDouble(line -> Double.parseDouble(line.group(1)))
        .sum();
  }
}
