package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class ConversationTest extends WithNodes {
  @Test
  void appendsAreReadOnceInTheOrderOfTheCallsThroughBreaksAndARestart() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    List<String> sent = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      sent.add(i + "x".repeat(2000));
      a.conversation("room").append(sent.get(i).getBytes(UTF_8), "b");
      if (i % 1000 == 500) {
        eventually(() -> a.peers().status("b").orElseThrow().outgoing().up());
        network.disconnect(url("b"));
        network.reconnect(url("b"));
      }
    }
    a.close(); // It finishes the appends, and its peer is in its store.
    start("a");

    List<PublishedMessage> read = read(b, sent.size());
    assertThat(read).map(WithNodes::text).isEqualTo(sent);
    Verifier alone = Verifier.of(TrustedKeys.of("a", keys.get("a").verifyingKey()));
    assertThat(alone.verify(read.get(1234).signed()).name()).isEqualTo("valid");
    eventually(() -> b.status().published() >= 3000); // A read ahead counts after it has published.
    assertThat(b.status().published()).isEqualTo(3000);
  }

  @Test
  void aSubscriberGetsThePastAndThenTheNewsUntilItCancels() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    Stream.of("1", "2", "3").forEach(text -> say(b, text));
    BlockingQueue<String> heard = new LinkedBlockingQueue<>();
    var subscription =
        b.conversation("room").subscribe(ReadFrom.last(2), it -> heard.add(text(it)));

    assertThat(List.of(heard.take(), heard.take())).containsExactly("2", "3");
    say(a, "4", "b");
    assertThat(heard.take()).isEqualTo("4");
    subscription.cancel(false);
    say(b, "5");
    b.close();
    assertThat(heard).isEmpty();
  }

  @Test
  void subscribersThatBlockOrThrowHoldUpNoOtherReader() throws Exception {
    Node a = start("a");
    say(a, "1");
    var blocked = new CountDownLatch(10);
    var release = new CompletableFuture<Void>();
    for (int i = 0; i < 10; i++) {
      var unused =
          a.conversation("room")
              .subscribe(
                  ReadFrom.oldest(),
                  message -> {
                    blocked.countDown();
                    release.join();
                  });
    }
    blocked.await();

    assertThatThrownBy(
            a.conversation("room").subscribe(ReadFrom.oldest(), it -> Integer.parseInt("x"))::join)
        .hasCauseInstanceOf(NumberFormatException.class);
    assertReads(a, "1");
    release.complete(null);
  }

  @Test
  void refusalsNameTheirReasonAndSendNothing() throws Exception {
    Node a = start("a");
    a.peers().add("b", url("b"), a.keys().signing(), "hall");
    a.peers().add("c", null, a.keys().signing());
    Conversation room = a.conversation("room");
    SignedMessage first = get(room.append(new byte[] {'1'}, "id", List.of()));

    assertThat(get(room.append(new byte[] {'1'}, "id", List.of("A")))).isEqualTo(first);
    assertFails(room.append(new byte[1], "id", List.of()), FederationException.Reason.ID_REUSED);
    assertFails(room.append(new byte[1], "b"), FederationException.Reason.NOT_SHARED);
    assertFails(room.append(new byte[1], "c"), FederationException.Reason.UNKNOWN_PEER);
    assertFails(
        room.forward(ReadFrom.oldest(), List.of("d")), FederationException.Reason.UNKNOWN_PEER);
    assertFails(
        room.read(ReadFrom.after(new Cursor(1, 2, 0)), 1),
        FederationException.Reason.CURSOR_EXPIRED);
    assertThatThrownBy(() -> a.conversation("splicesig/key").append(new byte[1]))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(
            () -> a.sign(List.of(Outgoing.of(Message.of(new byte[1], "splicesig/link")))))
        .isInstanceOf(IllegalArgumentException.class);
    assertReads(a, "1");
  }

  @Test
  void aForwardedHistoryWaitsUntilItsWriterIsTrusted() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node c = start("c");
    join(a, b);
    join(b, c);
    say(a, "1", "b");
    SignedMessage unsent = say(a, "2");
    assertReads(b, "1");

    assertThat(get(b.conversation("room").forward(ReadFrom.oldest(), List.of("c"))).verdicts())
        .containsExactly("valid");
    SignedMessage forged =
        SignedMessage.of("a", Message.of(new byte[1], "room"), unsent.signature());
    assertThat(get(b.forward(List.of(forged, unsent), List.of("c"))))
        .map(Verdict::name)
        .containsExactly("invalid", "valid");
    eventually(() -> read(c, 0).isEmpty() && backlog(c, "b").setAside() == 2);
    c.peers().add("a", null, a.keys().signing());

    assertReads(c, "1", "2");
    assertThat(get(c.conversations("ro", ReadFrom.oldest(), 9, new CompletableFuture<>())).names())
        .containsExactly("room");
  }

  /** The first reader is stopped inside its round, where it reads the pieces that it will judge. */
  @Test
  void onePeersRoundHoldsUpNoOtherPeersAndNoOtherRead() throws Exception {
    var source = new HookedSource(dir.resolve("hooked.db"));
    Node a = start(builder("a").store(source).verifyAfter(Duration.ofDays(1)));
    Node b = start("b");
    Node c = start("c");
    join(a, b);
    join(a, c);
    get(b.conversation("slow").append(new byte[1], "a"));
    say(c, "quick", "a");
    eventually(() -> backlog(a, "b").inboxMessages() + backlog(a, "c").inboxMessages() == 2);
    var stopped = new CompletableFuture<Void>();
    var release = new CompletableFuture<Void>();
    source.reads =
        commit -> {
          if (StackWalker.getInstance()
                  .walk(frames -> frames.anyMatch(it -> it.getMethodName().equals("waitingIn")))
              && stopped.complete(null)) {
            release.join();
          }
          commit.run();
        };
    CompletionStage<Excerpt> slow = a.conversation("slow").read(ReadFrom.oldest(), 1);
    stopped.join();

    assertReads(a, "quick");

    assertThat(slow).isNotDone();
    release.complete(null);
    assertThat(get(slow)).hasSize(1);
  }

  @Test
  void aFloodThatRestsAndACrowdThatIsGatheredEachKeepTheirOrder() throws Exception {
    Node a = start("a");
    List<CompletionStage<?>> sends = new ArrayList<>();

    for (int round = 0; round < 20; round++) {
      sends.add(a.forClient("flood").send(numbered("flood", 200 * round, 200 * round + 200)));
      for (int i = 40 * round; i < 40 * round + 40; i++) {
        sends.add(a.forClient("crowd").send(numbered("crowd", i, i + 1)));
      }
    }
    sends.forEach(WithNodes::get);
    List<String> texts = Lists.transform(read(a, 4800), WithNodes::text);
    assertThat(texts.stream().filter(text -> text.startsWith("flood")))
        .isEqualTo(IntStream.range(0, 4000).mapToObj(i -> "flood" + i).toList());
    assertThat(texts.stream().filter(text -> text.startsWith("crowd")))
        .isEqualTo(IntStream.range(0, 800).mapToObj(i -> "crowd" + i).toList());
  }

  private static List<Draft> numbered(String prefix, int from, int to) {
    return IntStream.range(from, to)
        .mapToObj(i -> new Draft(Message.of((prefix + i).getBytes(UTF_8), "room"), List.of(), null))
        .toList();
  }
}
