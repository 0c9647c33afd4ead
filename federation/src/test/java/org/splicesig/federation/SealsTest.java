package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.HistoryStatus;
import org.splicesig.federation.model.PublishedMessage;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class SealsTest extends WithSeals {
  @Test
  void sealedMessagesKeepTheirIdentitiesAndStillVerifyAlone() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    list(a, "b");
    SignedMessage first = get(room(a).append("0".getBytes(UTF_8), "id", null));
    tell(a, 1, 300);
    get(room(a).seal());
    tell(a, 300, 600);
    List<MessageId> ids = Lists.transform(read(b, 600), PublishedMessage::id);
    assertThat(read(b, 600).get(300).sealed()).isFalse();

    get(a.seal());

    for (Node node : List.of(a, b)) {
      assertState(node, numbers(0, 600));
      // A link that lags sends what is already sealed in large bundles, which keep their
      // signatures.
      eventually(
          () ->
              stores
                  .query(node.origin(), "SELECT 1 FROM run WHERE form = 0 AND count < 4")
                  .isEmpty());
      assertThat(read(node, 600)).map(it -> it.signed().id()).isEqualTo(ids);
      assertValidUnder(a, read(node, 600));
    }
    assertThat(get(room(a).append("0".getBytes(UTF_8), "id", null)).id()).isEqualTo(first.id());
    assertThat(audit(b, a)).isEqualTo("sealed a:600-0+0/0");
  }

  @Test
  void newsIsSealedWhenItsTimeIsUpWithOneRootForAllConversations() throws Exception {
    var now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
    Node a = start(builder("a").clock(now::get));
    for (String name : List.of("room", "hall", "attic")) {
      get(a.conversation(name).append("1".getBytes(UTF_8), null, List.of()));
    }
    long roots = a.status().rootSignatures();

    now.set(now.get().plus(Duration.ofMinutes(10)));

    eventually(() -> a.status().seals() == 3);
    assertState(a, "1");
    assertThat(a.status().rootSignatures()).isEqualTo(roots + 1);
  }

  @Test
  void aBusyNodeSealsEarlyOnlyWhatFillsABlockAndDoesNotChaseWhatFollows() throws Exception {
    Node a = start("a");
    say(a, "quiet");
    Draft busy = new Draft(Message.of(new byte[1], "busy"), List.of(), null);
    get(a.send(Collections.nCopies(32_768, busy)));
    eventually(() -> a.status().seals() == 128);
    get(a.send(List.of(busy)));
    get(a.conversation("hall").append(new byte[1], null, List.of()));
    get(a.conversation("hall").seal());
    assertThat(a.status().seals()).isEqualTo(129);
    assertState(a, "quiet?");
  }

  @Test
  void aBlockOfSingleMessagesLosesAllItsSignaturesThoughThatTakesSeveralSteps() throws Exception {
    Node a = start("a");
    numbers(0, 70).forEach(text -> say(a, text));
    get(a.seal());
    eventually(() -> stores.query("a", "SELECT 1 FROM run WHERE form = 0").isEmpty());
    assertState(a, numbers(0, 70));
    assertValidUnder(a, read(a, 70));
  }

  @Test
  void withoutAListEachPeerLearnsOnlyOfItsOwnMessages() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node c = start("c");
    join(a, b);
    join(a, c);
    say(a, "both", "b", "c");
    say(a, "for c", "c");
    say(a, "for b", "b");
    say(b, "reply", "a");
    read(a, 4);
    read(b, 3);

    assertThat(audit(b, a)).isEqualTo("sealed a:2-0+0/0 b:1-0+0/0");
    assertThat(audit(a, b)).isEqualTo("sealed a:3-0+0/0 b:1-0+0/0");
    assertState(c, "both", "for c");
  }

  @Test
  void aMemberSeesWhatWasWithheldAsBareLeavesAndNoGap() throws Exception {
    Node a = start("a");
    Node late = start("late");
    join(a, late);
    list(a);
    tell(a, 0, 300);
    get(a.seal());
    list(a, "late");
    tell(a, "first");
    say(a, "private");
    tell(a, "second");
    read(late, 2);

    assertThat(audit(late, a)).isEqualTo("sealed a:303-301+0/0");
    assertState(late, "first", "second");
    assertThat(late.history().troubles()).isEmpty();
  }

  @Test
  void sealsPassARelayAndComeWithAHistory() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node hub = relayFor(a, b);
    tell(a, 0, 300);
    read(b, 300);
    tell(b, "reply");
    read(a, 301);
    assertThat(audit(b, a)).isEqualTo("sealed a:300-0+0/0 b:1-0+0/0");

    Node late = start("late");
    join(hub, late);
    pin(late, a);
    pin(late, b);
    get(room(hub).invite("late", History.ALL));

    assertState(late, ImmutableList.<String>builder().addAll(numbers(0, 300)).add("reply").build());
    assertThat(audit(late, a, b)).isEqualTo("sealed a:300-0+0/0 b:1-0+0/0");
  }

  @Test
  void anArchiveAsksForTheNewKeysSealThatHasNotCome() throws Exception {
    var tap = new Wiretap(network.at(url("a")));
    Node a = start(builder("a").transport(tap));
    Node b = start("b");
    join(a, b);
    say(a, "1", "b");
    get(a.seal());
    assertState(b, "1");
    tap.lose(frame -> frame instanceof Frame.Batch);
    a.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    get(a.seal());
    eventually(() -> b.peers().list().get(0).keys().size() == 2);
    awaitLink(b, "a");

    assertThat(audit(b, a)).isEqualTo("sealed a:1-0+0/0");
  }

  @Test
  void aNewMembersArchiveHasTheWholeSequenceThoughItEndsInWithheldLeaves() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    say(a, "direct", "b");
    get(a.seal());
    assertState(b, "direct");
    list(a, "b");
    tell(a, "as a member");
    get(
        a.send(
            Collections.nCopies(300, new Draft(Message.of(new byte[1], "room"), List.of(), null))));
    read(b, 2);
    get(a.seal());
    eventually(() -> query(b, "SELECT 1 FROM sequence WHERE size = 302").size() == 1);

    assertThat(audit(b, a)).isEqualTo("sealed a:302-300+0/0");
  }

  @Test
  void aRestoredReceiverFillsItsGapAndReportsWhatIsGone() throws Exception {
    var now = new AtomicReference<>(Instant.parse("2026-01-01T00:00:00Z"));
    Node a = start(builder("a").clock(now::get).retain(Duration.ofDays(20)));
    Node b = start("b");
    join(a, b);
    list(a, "b");
    Path backup = backUp(b);
    tell(a, 0, 3);
    drain(a, "b");
    now.set(now.get().plus(Duration.ofDays(12)));
    tell(a, 3, 300);
    get(a.seal());
    assertState(b, numbers(0, 300));
    drain(a, "b");
    now.set(now.get().plus(Duration.ofDays(12)));
    eventually(
        () ->
            read(a, 0).size() == 297
                && stores.query("a", "SELECT 1 FROM dispatch WHERE count > 0").isEmpty());

    Node restored = restore(b, backup);

    assertState(restored, numbers(3, 300));
    assertThat(restored.history().troubles())
        .containsExactly(new HistoryStatus.Trouble("room", "a", 3, 0));
    assertThat(audit(restored, a)).isEqualTo("sealed a:300-3+0/0");
  }

  @Test
  void aRestoredSenderIsABranchEvenIfItSaysNothingMore() throws Exception {
    var now = new AtomicReference<>(Instant.parse("2020-01-01T00:00:00Z"));
    Node a = start(builder("a").clock(now::get));
    Node b = start("b");
    join(a, b);
    list(a, "b");
    tell(a, "kept");
    get(a.seal());
    Path backup = backUp(a);
    tell(a, "lost");
    get(a.seal());
    assertState(b, "kept", "lost");

    Node restored = restore(a, backup);

    assertState(b, "kept", "lost?");
    assertThat(b.history().troubles())
        .containsExactly(new HistoryStatus.Trouble("room", "a", 0, 1));
    tell(restored, "next");
    read(b, 3);
    assertThat(audit(b, restored)).isEqualTo("unsealed a:2-0+1/1");
    assertValidUnder(restored, read(b, 3));
  }
}
