package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.federation.model.FederationException.Reason.BAD_MEMBERS;
import static org.splicesig.federation.model.FederationException.Reason.NOT_A_MEMBER;
import static org.splicesig.federation.model.FederationException.Reason.UNKNOWN_MESSAGE;
import static org.splicesig.federation.model.FederationException.Reason.UNKNOWN_PEER;
import static org.splicesig.federation.model.FederationException.Reason.WRONG_DESTINATIONS;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.internal.wire.Frame;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.Members;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class MembersTest extends WithNodes {
  private static Conversation room(Node node) {
    return node.conversation("room");
  }

  private static SignedMessage tell(Node node, String text) {
    return get(room(node).append(text.getBytes(UTF_8)));
  }

  private static MemberChange adding(String... origins) {
    return MemberChange.NONE.adding(List.of(origins), History.NONE);
  }

  private static void pin(Node node, Node other) {
    node.peers().add(other.origin(), null, other.keys().signing());
  }

  private static Map<String, String> settled(Node node, SignedMessage sent) {
    var giveUp = new CompletableFuture<Boolean>().completeOnTimeout(true, 60, SECONDS);
    return Maps.transformValues(
        get(node.conversation(sent.message().context()).receipts(sent.id(), giveUp)),
        receipt -> (receipt.state() + " " + receipt.reason()).strip());
  }

  @Test
  void aMessageGoesToTheMembersAndOnlyTheirsAreTaken() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node c = start("c");
    join(a, b);
    join(a, c);
    assertFails(room(a).append(new byte[1]), WRONG_DESTINATIONS);
    assertThat(get(room(a).change(adding("B", "a"))).origins()).containsExactly("b");

    assertThat(settled(a, tell(a, "1"))).isEqualTo(Map.of("b", "stored"));
    assertReads(b, "1");
    assertFails(room(a).append(new byte[1], "b", "c"), NOT_A_MEMBER);
    assertFails(room(a).forward(ReadFrom.oldest(), List.of("c")), NOT_A_MEMBER);
    assertThat(settled(c, say(c, "intruder", "a")))
        .isEqualTo(Map.of("a", "refused c is not a member of the conversation"));
    assertThat(settled(b, say(b, "2", "a"))).isEqualTo(Map.of("a", "stored"));

    get(room(a).remove("b"));
    assertThat(settled(a, tell(a, "3"))).isEmpty();
    assertThat(settled(b, say(b, "too late", "a")).get("a")).startsWith("refused");
    assertReads(a, "1", "2", "3");
    assertReads(b, "1", "2", "too late");
  }

  @Test
  void aMemberCannotCarryAStrangersMessageIn() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node c = start("c");
    join(a, b);
    pin(a, c);
    pin(b, c);
    get(room(a).invite("b", History.NONE));

    get(b.forward(List.of(say(c, "smuggled")), List.of("a")));
    settled(b, say(b, "own", "a"));

    assertReads(a, "own");
  }

  @Test
  void oneRefusedConversationLeavesTheReceiptsOfItsBatchAlone() throws Exception {
    Node a = start("a");
    Node b = start("b");
    a.peers().add("b", url("b"), b.keys().signing());
    b.peers().add("a", url("a"), a.keys().signing(), "room");
    List<Draft> drafts =
        Stream.of("room", "hall", "room")
            .map(name -> Draft.of(Message.of(new byte[1], name), "b"))
            .toList();

    assertThat(get(a.send(drafts)))
        .map(sent -> settled(a, sent).get("b"))
        .containsExactly("stored", "refused a conversation is outside the prefixes of a", "stored");
    assertFails(room(b).receipts(read(b, 2).get(0).id()), UNKNOWN_MESSAGE);
  }

  @Test
  void aLateJoinerReadsTheHistoryInTheInvitersOrderBeforeAnythingNewer() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node late = start("late");
    Node later = start("later");
    join(a, b);
    pin(late, b);
    b.keys().rotate(SigningKey.generate(Algorithm.ED25519));
    get(room(a).invite("b", History.NONE));
    for (int i = 0; i < 20; i++) {
      tell(a, "a" + i + "x".repeat(100_000));
      settled(b, say(b, "b" + i, "a"));
      if (i % 3 == 0) {
        read(a, 0);
      }
    }
    join(a, late);
    join(a, later);

    get(room(a).invite("late", History.ALL));
    get(room(a).invite("later", History.NONE));
    get(room(a).change(MemberChange.NONE.adding(List.of("late", "later"), History.ALL)));
    settled(a, tell(a, "newer"));

    assertThat(Lists.transform(read(late, 41), PublishedMessage::id))
        .hasSize(41)
        .isEqualTo(Lists.transform(read(a, 41), PublishedMessage::id));
    assertThat(text(Iterables.getLast(read(late, 41)))).isEqualTo("newer");
    assertReads(later, "newer");
    assertThat(backlog(a, "late").outboxMessages()).isZero();
  }

  @Test
  void aHistoryLeavesOutWhatARevokedKeySignedAndStillEnds() throws Exception {
    Node a = start("a");
    Node b = start("b");
    Node late = start("late");
    join(a, b);
    join(a, late);
    pin(late, b);
    say(a, "kept");
    say(b, "stolen", "a");
    read(a, 2);
    a.peers().revoke("b");

    get(room(a).invite("late", History.ALL));

    eventually(() -> backlog(a, "late").outboxMessages() == 0);
    assertReads(late, "kept");
  }

  @Test
  void relaysInALoopDeliverEachMessageOnceInItsOriginsOrder() throws Exception {
    List<Node> hubs = List.of(start("h0"), start("h1"), start("h2"));
    List<Node> members = List.of(start("m0"), start("m1"), start("m2"));
    List<Node> all = ImmutableList.copyOf(Iterables.concat(hubs, members));
    for (int i = 0; i < 3; i++) {
      join(hubs.get(i), hubs.get((i + 1) % 3));
      join(hubs.get(i), members.get(i));
    }
    var everybody = MemberChange.NONE.adding(Lists.transform(all, Node::origin), History.NONE);
    for (Node node : all) {
      all.stream().filter(other -> !other.equals(node)).forEach(other -> pin(node, other));
      int index = members.indexOf(node);
      get(
          room(node)
              .change(index < 0 ? everybody.relaying(true) : everybody.sendingVia("h" + index)));
    }

    for (int i = 0; i < 30; i++) {
      for (Node member : members) {
        tell(member, "" + i);
      }
    }

    for (Node node : Lists.reverse(all)) {
      assertThat(Multimaps.index(read(node, 90), it -> it.id().origin()).asMap().values())
          .hasSize(3)
          .allSatisfy(
              own ->
                  assertThat(own)
                      .map(it -> Integer.valueOf(text(it)))
                      .hasSize(30)
                      .isSorted()
                      .doesNotHaveDuplicates());
    }
    assertThat(settled(members.get(0), tell(members.get(0), "x")))
        .isEqualTo(Map.of("h0", "stored"));
    assertFails(room(members.get(0)).append(new byte[1], "h0"), WRONG_DESTINATIONS);
  }

  @Test
  void aRelayQueuesNothingOfItsOwnForAMemberThatIsBehindAnother() throws Exception {
    Node hub = start("hub");
    join(hub, start("near"));
    pin(hub, start("far"));
    get(room(hub).change(adding("near", "far").relaying(true)));

    assertThat(get(room(hub).receipts(tell(hub, "1").id()))).containsOnlyKeys("near");
  }

  @Test
  void whatIsSignedAgainAfterARevocationPassesARelayToThoseItWasFor() throws Exception {
    // The new key's seal would soon make the message valid again, and so stand in for its copy.
    var tap = new Wiretap(network.at(url("a")));
    tap.lose(
        frame ->
            frame instanceof Frame.Answer
                || (frame instanceof Frame.Batch batch && !batch.notes().isEmpty()));
    Node hub = start("hub");
    Node a = start(builder("a").transport(tap));
    Node away = start("away");
    Node late = start("late");
    SigningKey next = SigningKey.generate(Algorithm.ED25519);
    Stream.of(a, away, late).forEach(member -> join(hub, member));
    Stream.of(away, late).forEach(member -> pin(member, a));
    Stream.of(hub, away, late).forEach(node -> node.peers().add("a", null, next.verifyingKey()));
    away.close();
    get(room(hub).change(adding("a", "away").relaying(true)));
    say(a, "1", "hub");
    assertReads(hub, "1");
    get(room(hub).invite("late", History.NONE));

    a.keys().rotate(next);
    a.keys().revoke(keys.get("a").verifyingKey().id());
    eventually(() -> read(hub, 1).get(0).revoked());
    say(a, "2", "hub");
    assertReads(hub, "1", "2");
    away = start("away");

    eventually(() -> backlog(hub, "away").outboxMessages() == 0);
    assertThat(read(away, 1)).map(WithNodes::text).containsExactly("1", "2");
    assertReads(late, "2");
  }

  @Test
  void aPeersBatchesStaySplicedToEachOtherWhenOtherPeersComeBetween() throws Exception {
    Node a = start("a");
    Node b = start(builder("b").verifyAfter(Duration.ofDays(1)));
    join(a, b);
    join(a, start("c"));
    for (int i = 0; i < 5; i++) {
      say(a, "alone", "b");
      say(a, "between", "c");
      // This batch is spliced to the last of each peer, and c's is the newer.
      say(a, "shared", "b", "c");
      say(a, "between", "c");
      Message second = Message.of(new byte[1], "room");
      get(a.send(List.of(Draft.of(second, "c"), Draft.of(second, "b"))));
    }
    eventually(() -> backlog(a, "b").outboxMessages() == 0);
    long before = b.status().rootChecks();

    assertThat(read(b, 15)).hasSize(15);
    assertThat(b.status().rootChecks() - before).isEqualTo(1);
  }

  @Test
  void aChangeThatIsRefusedChangesNothing() throws Exception {
    Node a = start("a");
    join(a, start("b"));
    pin(a, start("c"));

    assertFails(room(a).remove("b"), BAD_MEMBERS);
    assertFails(room(a).change(MemberChange.NONE.relaying(true)), BAD_MEMBERS);
    assertFails(room(a).change(adding("b", "stranger")), UNKNOWN_PEER);
    assertFails(room(a).change(adding("b").removing(List.of("stranger"))), UNKNOWN_PEER);
    assertFails(room(a).change(adding("b").sendingVia("stranger")), UNKNOWN_PEER);
    assertFails(room(a).change(adding("b").sendingVia("c")), UNKNOWN_PEER);
    assertFails(room(a).invite("c", History.ALL), UNKNOWN_PEER);
    assertThat(get(room(a).members())).isEqualTo(Members.NONE);

    get(room(a).change(adding("b", "c").relaying(true).sendingVia("b")));
    a.close();
    Conversation reopened = room(start("a"));
    assertThat(get(reopened.remove("c")))
        .isEqualTo(new Members(true, List.of("b"), true, Optional.of("b")));
    assertThat(get(reopened.change(MemberChange.NONE.sendingVia(""))).via()).isEmpty();
  }

  @Test
  void aPeerThatFillsItsShareOfTheStoreStopsNobodyElseAndPurgingFreesIt() throws Exception {
    Node a = start(builder("a").storeBytes(4 << 20));
    Node flood = start("flood");
    Node b = start("b");
    join(a, flood);
    join(a, b);

    for (int i = 0; i < 100; i++) {
      say(flood, "x".repeat(50_000), "a");
      eventually(() -> backlog(flood, "a").outboxMessages() == 0 || isOverQuota(a));
    }
    eventually(() -> isOverQuota(a));
    settled(b, say(b, "from b", "a"));
    say(a, "own");

    assertThatThrownBy(() -> a.peers().purge("flood")).hasMessageContaining("still a peer");
    a.peers().remove("flood");
    a.peers().purge("flood");
    eventually(() -> read(a, 0).size() == 2);
    assertThat(read(a, 2)).map(WithNodes::text).containsExactlyInAnyOrder("from b", "own");
  }

  private static boolean isOverQuota(Node node) {
    return node.peers().status("flood").orElseThrow().incoming().error().contains("quota");
  }
}
