package org.splicesig.federation.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Algorithm;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.SpliceHint;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.wire.BatchId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.federation.internal.wire.OutboxPlace;
import org.splicesig.federation.internal.wire.RefusedRuns;
import org.splicesig.federation.internal.wire.Resumption;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.splice.SplicedSigner;

/** What every {@link Store} promises. A database's own test extends it. */
public abstract class StoreContractTest {
  protected static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);
  protected static final Conversations.Start OLDEST =
      new Conversations.Start(Optional.empty(), false);
  private static final ByteString ID = ByteString.copyFromUtf8("id");

  protected Instant now = Instant.parse("2026-01-01T00:00:00Z");
  protected StoreLimits limits = limits(1 << 20, Optional.empty());
  protected Store store;

  /** The origins that are peers of this node, "a". */
  protected final Set<String> peers = Sets.newHashSet("b", "c", "d");

  private final SetMultimap<String, KeyId> revoked = HashMultimap.create();

  protected final Routing routing =
      new Routing() {
        @Override
        public String origin() {
          return "a";
        }

        @Override
        public boolean isCurrent() {
          return true;
        }

        @Override
        public boolean isPeer(String origin) {
          return peers.contains(origin);
        }

        @Override
        public boolean shares(String origin, String conversation) {
          return isPeer(origin);
        }

        @Override
        public boolean hasUrl(String origin) {
          return isPeer(origin);
        }

        @Override
        public KeyLineage.Standing standing(String origin, KeyId key) {
          return revoked.containsEntry(origin, key)
              ? KeyLineage.Standing.REVOKED
              : KeyLineage.Standing.TRUSTED;
        }

        @Override
        public int compareKeys(String origin, KeyId one, KeyId other) {
          return 0;
        }

        @Override
        public SetMultimap<String, KeyId> voidKeys() {
          return revoked;
        }
      };

  /** Opens the one store of this test, with {@link #limits} and the time {@link #now}. */
  protected abstract Store open() throws IOException;

  /** Has the next commit fail, having been saved or not. */
  protected abstract void failNextCommit(boolean saved);

  /** Returns a store that is a copy of this one as it stands. */
  protected abstract Callable<Store> backUp() throws IOException;

  protected static StoreLimits limits(long inboxBytes, Optional<Duration> retain) {
    return new StoreLimits(
        OptionalLong.empty(), inboxBytes, Long.MAX_VALUE, 0, retain, Duration.ofDays(7));
  }

  @BeforeEach
  void start() throws IOException {
    store = open();
  }

  @AfterEach
  void stop() {
    store.close();
  }

  protected void reopen() throws IOException {
    store.close();
    store = open();
  }

  protected static Draft draft(String conversation, String text, String... to) {
    return new Draft(Message.of(text.getBytes(UTF_8), conversation), List.of(to), null);
  }

  protected static SignedBatch sign(String origin, List<Draft> drafts) {
    try (SignQueue queue = SplicedSigner.builder(origin, KEY).maxBatch(65_536).start()) {
      List<Outgoing> all =
          Lists.transform(
              drafts, it -> new Outgoing(it.message(), Lists.transform(it.to(), SpliceHint::of)));
      return queue.submitAll(all).toCompletableFuture().join();
    }
  }

  protected Store.Sent send(Draft... drafts) {
    var order = new LeafOrder(List.of(drafts));
    return store
        .send(List.of(List.of(drafts)), order, sign("a", order.sort(List.of(drafts))), routing)
        .get(0);
  }

  protected Cutter receive(String peer, Draft... drafts) {
    return receive(peer, Cutter.ofWellFormed(sign("b", List.of(drafts)).bundles().get(0)));
  }

  protected Cutter receive(String peer, Cutter bundle) {
    int[] all = IntStream.range(0, bundle.messages().size()).toArray();
    store.receive(peer, List.of(new Store.Received(ID, bundle, all)), List.of(), ID, routing);
    return bundle;
  }

  /** Gives all that waits in a peer's inbox one outcome, and returns how much that published. */
  protected int settle(String peer, Store.Outcome outcome) throws MalformedException {
    List<Store.Judged> judged = new ArrayList<>();
    for (Store.Waiting piece : store.waitingThrough(Long.MAX_VALUE, peer, 100_000)) {
      Cutter evidence = Cutter.of(piece.piece().under(piece.rootSignature()));
      judged.add(
          new Store.Judged(piece.id(), outcome, outcome == Store.Outcome.VALID ? evidence : null));
    }
    return store.settle(peer, judged, /* isNews= */ true, routing);
  }

  /** Reads a conversation, each of whose runs must be valid alone. */
  protected List<String> texts(String conversation) throws MalformedException {
    List<String> texts = new ArrayList<>();
    for (Conversations.Run run :
        store.conversations().read(Selection.of(conversation), OLDEST, 1000).runs()) {
      Bundle bundle = bundle(run.stored(), run.from(), run.to());
      Verifier verifier = Verifier.of(TrustedKeys.of(bundle.origin(), KEY.verifyingKey()));
      assertThat(verifier.verify(bundle).name()).isEqualTo("valid");
      bundle.messages().forEach(it -> texts.add(new String(it.bytes().orElseThrow(), UTF_8)));
    }
    return texts;
  }

  private Bundle bundle(StoredRun run, int from, int to) {
    StoredRun.Part part =
        Iterables.getOnlyElement(run.parts(from, to, routing, /* withRoots= */ true));
    return part.cutter().bundle(part.indexes().toArray());
  }

  protected void maintain() {
    while (store.maintain(() -> routing, dropped -> {})) {
      // Each call does a part.
    }
  }

  protected static void assertFails(ThrowingCallable call, FederationException.Reason reason) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            FederationException.class, e -> assertThat(e.reason()).isEqualTo(reason))
        .hasNoCause();
  }

  @Test
  void aValidBatchIsPublishedAtOnceUnlessItWouldOvertakeWhatWaits() throws MalformedException {
    receive("b", draft("r", "waits"));
    for (String conversation : List.of("r", "s")) {
      Cutter valid =
          Cutter.ofWellFormed(sign("b", List.of(draft(conversation, "valid"))).bundles().get(0));
      var batch = new Store.Received(ID, valid, new int[] {0}, valid);
      assertThat(store.receive("b", List.of(batch), List.of(), ID, routing).published())
          .isEqualTo(conversation.equals("s") ? 1 : 0);
    }
    assertThat(texts("s")).containsExactly("valid");
    assertThat(texts("r")).isEmpty();
    settle("b", Store.Outcome.VALID);
    assertThat(texts("r")).containsExactly("waits", "valid");
  }

  @Test
  void aConversationsDraftsAreSignedSideBySideAndAnsweredInTheirOwnOrder()
      throws MalformedException {
    Draft[] drafts =
        IntStream.range(0, 9)
            .mapToObj(i -> draft("r" + i % 3, "" + i).withId("id" + i))
            .toArray(Draft[]::new);
    List<SignedMessage> answers = List.copyOf(((Store.Accepted) send(drafts)).messages());

    List<Long> leaves = new ArrayList<>();
    for (int i = 0; i < drafts.length; i++) {
      assertThat(answers.get(i).message()).isEqualTo(drafts[i].message());
      assertThat(((Store.Accepted) send(drafts[i])).messages()).containsExactly(answers.get(i));
      leaves.addAll(answers.get(i).inspect().leaves());
    }
    assertThat(leaves).containsExactly(0L, 3L, 6L, 1L, 4L, 7L, 2L, 5L, 8L);
    assertThat(texts("r1")).containsExactly("1", "4", "7");
  }

  private Outboxes.Page outbox(String peer) {
    return store.outboxes().next(peer, OutboxPlace.START, /* singly= */ false);
  }

  /** Returns all that is kept for a peer, acknowledged or not. */
  private List<String> owed(String peer) throws MalformedException {
    List<String> texts = new ArrayList<>();
    for (Outboxes.Queued each : outbox(peer).queued()) {
      Bundle bundle =
          each instanceof Outboxes.Messages it
              ? bundle(it.slice().run(), it.slice().from(), it.slice().to())
              : Bundles.decode(((Outboxes.Copy) each).bundle());
      for (Message message : bundle.messages()) {
        texts.add(new String(message.bytes().orElseThrow(), UTF_8));
      }
    }
    return texts;
  }

  private void acknowledgeAll(String peer) {
    store.outboxes().acknowledge(peer, outbox(peer).end(), ID, List.of());
  }

  private Map<String, String> receipts(Store.Sent sent, int index) {
    SignedMessage message = ((Store.Accepted) sent).messages().get(index);
    return Maps.transformValues(
        store.outboxes().receipts(message.message().context(), message.id()).orElseThrow(),
        receipt -> (receipt.state() + " " + receipt.reason()).strip());
  }

  private static FederationException.Reason refusal(Store.Sent sent) {
    return ((Store.Refused) sent).cause().reason();
  }

  /** Brings the store into line with the keys, and counts what a reader of changes then finds. */
  private int entriesOnceReviewed() {
    while (store.histories().prepare(routing)) {
      // Each call does a part.
    }
    return store.conversations().read(Selection.of("r").withChanges(), OLDEST, 9).runs().size();
  }

  @Test
  void readersHearOfARevocationThatThePublishingProcessHadNotHeardOf() throws Exception {
    receive("b", draft("r", "1"));
    revoked.put("b", KEY.verifyingKey().id());
    assertThat(entriesOnceReviewed()).isZero();

    revoked.clear();
    settle("b", Store.Outcome.VALID);
    revoked.put("b", KEY.verifyingKey().id());

    assertThat(entriesOnceReviewed()).isEqualTo(2);
  }

  @Test
  void readersHearOfTheReturnOfASendWhoseKeyWasRevokedWhileItSigned() {
    revoked.put("a", KEY.verifyingKey().id());
    assertThat(entriesOnceReviewed()).isZero();
    send(draft("r", "1"));
    assertThat(entriesOnceReviewed()).isOne();

    // A void key that is left, so that the review looks at this origin's runs.
    revoked.replaceValues("a", Set.of(new KeyId(1)));

    assertThat(entriesOnceReviewed()).isEqualTo(2);
  }

  @Test
  void whatIsSentIsInItsConversationAndItsOutboxesAfterARestart() throws Exception {
    send(draft("r", "1", "b", "c"), draft("s\0", "2", "b"), draft("r", "3"));
    reopen();

    assertThat(texts("r")).containsExactly("1", "3");
    assertThat(texts("s\0")).containsExactly("2");
    assertThat(store.outboxes().totals("b").messages()).isEqualTo(2);
    assertThat(owed("c")).containsExactly("1");
    assertThat(store.conversations().news("s", Optional.empty(), 10).names())
        .containsExactly("s\0");
  }

  @Test
  void aRepeatGetsTheFirstAnswerAndAReusedIdRefusesItsWholeRequest() throws Exception {
    Draft once = draft("r", "once", "b").withId("7");
    var first = (Store.Accepted) send(once);
    reopen();

    assertThat(((Store.Accepted) send(once)).messages()).containsExactly(first.messages().get(0));
    assertThat(refusal(send(draft("r", "new", "b"), draft("r", "once", "c").withId("7"))))
        .isEqualTo(FederationException.Reason.ID_REUSED);
    assertThat(texts("r")).containsExactly("once");
    assertThat(store.outboxes().totals("b").messages()).isEqualTo(1);
  }

  @Test
  void eachPeerGetsAConversationInOrderWhoeverElseEachMessageIsFor() throws Exception {
    send(
        draft("r", "1", "b"),
        draft("s", "x", "b", "c"),
        draft("r", "2", "b", "c"),
        draft("r", "3", "b"),
        draft("r", "4", "c"));
    Bundle other = sign("c", List.of(draft("r", "forwarded"))).bundles().get(0);
    store.outboxes().forward(List.of(other), List.of("b"), routing);

    assertThat(texts("r")).containsExactly("1", "2", "3", "4");
    assertThat(owed("b")).containsExactly("1", "x", "2", "3", "forwarded");
    assertThat(owed("c")).containsExactly("x", "2", "4");
  }

  @Test
  void aLinkResumesAtWhatWasAcknowledgedOrAtAnEarlierBatchThatThePeerNames() {
    Stream.of("1", "2", "3").forEach(text -> send(draft("r", text, "b")));
    Outboxes outboxes = store.outboxes();
    List<BatchId> ids = Lists.transform(outbox("b").queued(), Outboxes.Queued::end);
    BatchId second = ids.get(1);
    outboxes.acknowledge("b", second.end(), second.bytes(), List.of());

    assertThat(outboxes.resume("b", ids.get(2).bytes(), Set.of()))
        .isEqualTo(new Resumption(second.end(), false));
    assertThat(outboxes.totals("b").messages()).isEqualTo(1);
    assertThat(outboxes.resume("b", ids.get(0).bytes(), Set.of()).after())
        .isEqualTo(ids.get(0).end());
    assertThat(outboxes.totals("b").messages()).isEqualTo(2);
    ByteString foreign = new BatchId(ids.get(0).end(), ~second.tag()).bytes();
    assertThat(outboxes.resume("b", foreign, Set.of()))
        .isEqualTo(new Resumption(OutboxPlace.START, false));
    assertThat(outboxes.totals("b").messages()).isEqualTo(3);
  }

  @Test
  void whatAStaleKeySignedGoesAgainOnceAndUnderNewIds() {
    Stream.of("1", "2").forEach(text -> send(draft("r", text, "b")));
    Outboxes outboxes = store.outboxes();
    Set<KeyId> stale = Set.of(KEY.verifyingKey().id());
    BatchId old = outbox("b").queued().get(1).end();
    outboxes.acknowledge("b", old.end(), old.bytes(), List.of());

    assertThat(outboxes.resume("b", old.bytes(), stale).after()).isEqualTo(OutboxPlace.START);
    assertThat(outboxes.resume("b", old.bytes(), stale).after())
        .as("after a break")
        .isEqualTo(OutboxPlace.START);
    BatchId again = outbox("b").queued().get(1).end();
    outboxes.acknowledge("b", again.end(), again.bytes(), List.of());

    assertThat(outboxes.resume("b", again.bytes(), stale).after()).isEqualTo(again.end());
    assertThat(outboxes.resume("b", old.bytes(), stale).after())
        .as("after a restore")
        .isEqualTo(OutboxPlace.START);
  }

  @Test
  void whatWasSignedAgainGoesAThirdTimeWhenTheSecondKeyIsStaleToo() {
    send(draft("r", "1", "b"));
    KeyId first = KEY.verifyingKey().id();
    store.outboxes().resume("b", ByteString.EMPTY, Set.of(first));
    acknowledgeAll("b");

    assertThat(store.outboxes().resume("b", ID, Set.of(first, new KeyId(2))).after())
        .isEqualTo(OutboxPlace.START);
  }

  @Test
  void aMessageThatIsHereIsNotRefusedWhenItComesAgainFromAFormerMember() throws Exception {
    Cutter both = Cutter.of(sign("b", List.of(draft("r", "1"), draft("r", "2"))).bundles().get(0));
    var first = new Store.Received(ID, both, new int[] {0});
    var second = new Store.Received(ID, both, new int[] {1});
    store.receive("b", List.of(first), List.of(), ID, routing);
    settle("b", Store.Outcome.VALID);
    store
        .conversations()
        .changeMembers("r", MemberChange.NONE.adding(List.of("c"), History.NONE), routing);

    assertThat(store.receive("b", List.of(first), List.of(), ID, routing).declined()).isEmpty();
    assertThat(store.receive("b", List.of(second), List.of(), ID, routing).declined()).hasSize(1);
    assertThat(store.peersWithInbox()).isEmpty();
  }

  @Test
  void aMessageStaysInTheOutboxForItsDaysOnceItIsAcknowledgedAndForEverUntilThen()
      throws Exception {
    send(draft("r", "1", "b"));
    OutboxPlace end = outbox("b").end();
    List<Integer> kept = new ArrayList<>();

    for (int days : new int[] {100, 6, 2}) {
      now = now.plus(Duration.ofDays(days));
      maintain();
      acknowledgeAll("b");
      kept.add(owed("b").size());
    }

    assertThat(kept).containsExactly(1, 1, 0);
    assertThat(store.outboxes().resume("b", ByteString.EMPTY, Set.of()))
        .isEqualTo(new Resumption(end, true));
  }

  @Test
  void retentionSparesWhatAPeerIsOwedUntilThatPeerIsRemoved() throws Exception {
    limits = limits(1 << 20, Optional.of(Duration.ofDays(1)));
    reopen();
    send(draft("r", "for both", "b", "c"), draft("r", "for b", "b"), draft("s", "history"));
    store
        .conversations()
        .changeMembers("s", MemberChange.NONE.adding(List.of("c"), History.ALL), routing);
    acknowledgeAll("b");
    now = now.plus(Duration.ofDays(30));
    maintain();

    assertThat(texts("r")).isEmpty();
    assertThat(owed("b")).containsExactly("for both");
    assertThat(owed("c")).containsExactly("for both", "history");
    assertThat(store.outboxes().totals("c").messages()).isEqualTo(2);

    peers.remove("c");
    maintain();

    assertThat(owed("c")).isEmpty();
    assertThat(store.outboxes().totals("c")).isEqualTo(new Outboxes.Totals(0, 0));
    assertThat(store.conversations().firstExisting(List.of("r"))).isEmpty();
  }

  @Test
  void aReceiptFollowsEachPeersAnswer() throws Exception {
    Store.Sent sent = send(draft("r", "1", "b", "c", "d"), draft("s", "2", "b", "c", "d"));
    assertThat(receipts(sent, 0)).isEqualTo(Map.of("b", "queued", "c", "queued", "d", "queued"));

    acknowledgeAll("b");
    var refusal = new RefusedRuns(0, Long.MAX_VALUE, List.of("s"), "not here");
    store.outboxes().acknowledge("c", outbox("c").end(), ID, List.of(refusal));
    peers.remove("d");
    maintain();
    reopen();

    String removed = "refused the peer was removed before it acknowledged the message";
    assertThat(receipts(sent, 0)).isEqualTo(Map.of("b", "stored", "c", "stored", "d", removed));
    assertThat(receipts(sent, 1))
        .isEqualTo(Map.of("b", "stored", "c", "refused not here", "d", removed));
    MessageId first = ((Store.Accepted) sent).messages().get(0).id();
    assertThat(store.outboxes().receipts("s", first)).isEmpty();
  }

  @Test
  void aPeerAtItsQuotaIsNotReadUntilItIsPurgedAndOthersGoOn() throws Exception {
    limits =
        new StoreLimits(
            OptionalLong.of(4096),
            1 << 20,
            Long.MAX_VALUE,
            0,
            Optional.empty(),
            Duration.ofDays(7));
    reopen();
    send(draft("r", "own"));
    receive("b", draft("r", "x".repeat(5000)));
    settle("b", Store.Outcome.VALID);
    receive("b", draft("r", "not yet verified"));
    receive("c", draft("r", "forwarded for b"));

    assertThat(store.lackOfRoomFor("b")).contains("its messages have reached their quota");
    assertThat(store.lackOfRoomFor("c")).isEmpty();
    assertThat(store.peersWithInbox()).containsExactly("b");

    store.purge("b", routing);
    maintain();
    assertThat(texts("r")).as("a peer is not purged").hasSize(2);
    peers.remove("b");
    store.purge("b", routing);
    reopen();
    maintain();

    assertThat(texts("r")).containsExactly("own");
    assertThat(store.peersWithInbox()).isEmpty();
    assertThat(store.lackOfRoomFor("b")).isEmpty();
  }

  @Test
  void whatArrivesIsReadOnlyOnceItIsValidAndOnceWhoeverBringsIt() throws Exception {
    Cutter bundle = receive("b", draft("r", "1"), draft("s", "2"), draft("r", "3"));
    reopen();

    assertThat(store.lastReceived("b")).isEqualTo(ID);
    assertThat(store.peersWaitingIn(Selection.of("r"))).containsExactly("b");
    assertThat(store.waitingIn(Selection.of("r"), "b", 10))
        .singleElement()
        .matches(it -> it.piece().count() == 2);
    assertThat(texts("r")).isEmpty();
    assertThat(settle("b", Store.Outcome.VALID)).isEqualTo(3);
    reopen();
    receive("c", bundle);

    assertThat(settle("c", Store.Outcome.VALID)).isZero();
    assertThat(texts("r")).containsExactly("1", "3");
    assertThat(store.peersWithInbox()).isEmpty();
  }

  @Test
  void whatIsSetAsideWaitsAgainOnlyForItsOwnKey() throws Exception {
    receive("b", draft("r", "1"));
    settle("b", Store.Outcome.UNKNOWN_KEY);
    assertThat(store.inboxTotals("b").setAside()).isEqualTo(1);
    assertThat(store.newestWaiting("b")).isZero();

    assertThat(store.release("b", List.of(new KeyId(7), KEY.verifyingKey().id()))).isEqualTo(1);

    assertThat(settle("b", Store.Outcome.VALID)).isEqualTo(1);
    assertThat(store.inboxTotals("b")).isEqualTo(new Store.InboxTotals(0, 0, 0));
  }

  @Test
  void aCursorIsRefusedOnceRetentionHasPassedItUnlessTheReaderNeverSawIt() throws Exception {
    limits = limits(1 << 20, Optional.of(Duration.ofDays(1)));
    reopen();
    Optional<Cursor> start =
        Optional.of(store.conversations().read(Selection.of("r"), OLDEST, 1).start());
    send(draft("r", "old"));
    now = now.plus(Duration.ofDays(2));
    maintain();
    send(draft("r", "new"));

    assertFails(
        () ->
            store.conversations().read(Selection.of("r"), new Conversations.Start(start, true), 1),
        FederationException.Reason.CURSOR_EXPIRED);
    assertThat(
            store
                .conversations()
                .count(Selection.of("r"), new Conversations.Start(start, false), 10))
        .isEqualTo(1);
    assertThat(texts("r")).containsExactly("new");
  }

  @Test
  void aRestoredStoreRefusesTheCursorsThatItNeverIssued() throws Exception {
    send(draft("r", "1"));
    Cursor kept = store.conversations().beforeLast(Selection.of("r"), 0);
    Callable<Store> backup = backUp();
    send(draft("r", "lost"));
    Cursor lost = store.conversations().beforeLast(Selection.of("r"), 0);
    store.close();
    store = backup.call();
    send(draft("r", "2"), draft("r", "3"));

    assertThat(
            store
                .conversations()
                .count(Selection.of("r"), new Conversations.Start(Optional.of(kept), true), 10))
        .isEqualTo(2);
    assertFails(
        () ->
            store
                .conversations()
                .count(Selection.of("r"), new Conversations.Start(Optional.of(lost), true), 10),
        FederationException.Reason.CURSOR_EXPIRED);
  }

  @ParameterizedTest(name = "saved: {0}")
  @ValueSource(booleans = {true, false})
  void aWriteThatFailsIsWholeOrAbsentAndItsRepeatCountsOnce(boolean saved) throws Exception {
    List<Set<String>> told = new ArrayList<>();
    store.conversations().onNews(told::add);
    Draft draft = draft("r", "1", "b").withId("1");
    failNextCommit(saved);

    assertFails(() -> send(draft), FederationException.Reason.STORE_FAILING);
    assertThat(texts("r")).hasSize(saved ? 1 : 0);
    assertThat(store.outboxes().totals("b").messages()).isEqualTo(saved ? 1 : 0);
    assertThat(told).containsExactly(Set.of("r"));
    assertThat(store.trouble()).isPresent();

    store.cluster().follow();
    maintain();
    assertThat(store.trouble()).isEmpty();
    send(draft);
    receive("b", draft("r", "2"));
    failNextCommit(saved);
    assertFails(() -> settle("b", Store.Outcome.VALID), FederationException.Reason.STORE_FAILING);
    settle("b", Store.Outcome.VALID);
    assertThat(texts("r")).containsExactly("1", "2");
  }

  @Test
  void peersAndKeysAreKeptWholeAndAnEditThatThrowsChangesNothing() throws Exception {
    VerifyingKey first = KEY.verifyingKey();
    VerifyingKey next = SigningKey.generate(Algorithm.ED25519).verifyingKey();
    Function<Message, SignedMessage> signer =
        message -> {
          try (SignQueue queue = SimpleSigner.builder("b", KEY).start()) {
            return queue.submit(message).toCompletableFuture().join();
          }
        };
    KeyRing ring =
        new KeyRing(List.of()).withCurrent(first).rotate(next, signer).revoke(first.id(), signer);
    PeerList peers =
        new PeerList(List.of(), List.of())
            .with(new Peer("b", "https://b.example", List.of("z", "é\0"), List.of(first)))
            .with(new Peer("c", null, List.of(), List.of(next, first)))
            .learn("b", ring.endorsements(), List.of())
            .revoking("c", Optional.empty())
            .without("c");
    store.changeKeys(none -> ring);
    store.changePeers(none -> peers);
    assertThatThrownBy(() -> store.changePeers(stored -> stored.without("b").without("b")))
        .isInstanceOf(IllegalArgumentException.class);
    reopen();

    assertThat(store.keys()).isEqualTo(ring);
    assertThat(store.peers()).isEqualTo(peers);
    assertThat(store.peers().peers().get(0).endorsements()).hasSize(1);
  }

  @Test
  void readsGoOnWhileAWriteIsUnderWay() throws Exception {
    send(draft("r", "1"));
    List<Integer> seen = new ArrayList<>();
    store.changeKeys(
        ring -> {
          seen.add(
              CompletableFuture.supplyAsync(
                      () -> store.conversations().count(Selection.of("r"), OLDEST, 10))
                  .join());
          return ring;
        });
    assertThat(seen).containsExactly(1);
  }

  @Test
  void aClosedStoreRefuses() {
    store.close();
    assertFails(() -> store.inboxTotals("b"), FederationException.Reason.CLOSED);
    assertFails(() -> acknowledgeAll("b"), FederationException.Reason.CLOSED);
  }
}
