package org.splicesig.federation.internal.store;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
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
import org.splicesig.federation.internal.wire.Resumption;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.PeerStatus;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.splice.SplicedSigner;

/** What every {@link Store} promises. A database's own test extends it. */
public abstract class StoreContractTest {
  protected static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);
  protected static final Store.Start OLDEST = new Store.Start(Optional.empty(), false);
  private static final ByteString ID = ByteString.copyFromUtf8("id");

  protected Instant now = Instant.parse("2026-01-01T00:00:00Z");
  protected StoreLimits limits = limits(1 << 20, Optional.empty());
  protected Store store;

  /** Opens the one store of this test, with {@link #limits} and the time {@link #now}. */
  protected abstract Store open() throws IOException;

  /** Has the next commit fail, having been saved or not. */
  protected abstract void failNextCommit(boolean saved);

  /** Returns a store that is a copy of this one as it stands. */
  protected abstract Callable<Store> backUp() throws IOException;

  protected static StoreLimits limits(long boxBytes, Optional<Duration> retain) {
    return new StoreLimits(boxBytes, boxBytes, Long.MAX_VALUE, 0, retain, Duration.ofDays(7));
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
    return Draft.of(Message.of(text.getBytes(UTF_8), conversation), to);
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
    return store.send(List.of(List.of(drafts)), sign("a", List.of(drafts))).get(0);
  }

  protected Cutter receive(String peer, Draft... drafts) {
    return receive(peer, Cutter.ofWellFormed(sign("b", List.of(drafts)).bundles().get(0)));
  }

  protected Cutter receive(String peer, Cutter bundle) {
    int[] all = IntStream.range(0, bundle.messages().size()).toArray();
    store.receive(peer, List.of(new Store.Received(bundle, all)), ID);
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
    return store.settle(judged, /* isNews= */ true);
  }

  /** Reads a conversation, each of whose runs must be valid alone. */
  protected List<String> texts(String conversation) throws MalformedException {
    List<String> texts = new ArrayList<>();
    for (Store.Run run : store.read(conversation, OLDEST, 1000).runs()) {
      Bundle bundle = run.piece().under(run.rootSignature());
      Verifier verifier = Verifier.of(TrustedKeys.of(bundle.origin(), KEY.verifyingKey()));
      assertThat(verifier.verify(bundle).name()).isEqualTo("valid");
      bundle.messages().forEach(it -> texts.add(new String(it.bytes().orElseThrow(), UTF_8)));
    }
    return texts;
  }

  protected void maintain() {
    while (store.maintain(dropped -> {})) {
      // Each call does a part.
    }
  }

  protected static void assertFails(ThrowingCallable call, FederationException.Reason reason) {
    assertThatThrownBy(call)
        .isInstanceOfSatisfying(
            FederationException.class, e -> assertThat(e.reason()).isEqualTo(reason))
        .hasNoCause();
  }

  private static FederationException.Reason refusal(Store.Sent sent) {
    return ((Store.Refused) sent).cause().reason();
  }

  @Test
  void whatIsSentIsInItsConversationAndItsOutboxesAfterARestart() throws Exception {
    send(draft("r", "1", "b", "c"), draft("s\0", "2", "b"), draft("r", "3"));
    reopen();

    assertThat(texts("r")).containsExactly("1", "3");
    assertThat(texts("s\0")).containsExactly("2");
    assertThat(store.backlog("b").outboxMessages()).isEqualTo(2);
    assertThat(Bundles.decode(store.queued("c", 0).get(0).bundle()).messages())
        .containsExactly(draft("r", "1").message());
    assertThat(store.news("s", Optional.empty(), 10).names()).containsExactly("s\0");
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
    assertThat(store.backlog("b").outboxMessages()).isEqualTo(1);
  }

  @Test
  void aFullOutboxRefusesUntilItIsAcknowledged() throws Exception {
    limits = limits(1024, Optional.empty());
    reopen();
    send(draft("r", "x".repeat(2000), "b"));
    Bundle other = sign("c", List.of(draft("r", "forwarded"))).bundles().get(0);

    assertThat(refusal(send(draft("r", "y", "b", "c"))))
        .isEqualTo(FederationException.Reason.OUTBOX_FULL);
    assertFails(
        () -> store.forward(List.of(other), List.of("c", "b")),
        FederationException.Reason.OUTBOX_FULL);
    assertThat(store.backlog("c").outboxMessages()).isZero();

    store.acknowledge("b", 1);
    store.forward(List.of(other), List.of("b"));
    assertThat(store.queued("b", 1)).singleElement().matches(it -> it.ownKey() == null);
    assertThat(store.forwardedOrigins("b")).containsExactly("c");
  }

  @Test
  void aLinkResumesAfterTheBatchThatThePeerNames() {
    Stream.of("1", "2", "3").forEach(text -> send(draft("r", text, "b")));
    BatchId second = store.queued("b", 0).get(1).id();

    assertThat(store.resume("b", second, List.of())).isEqualTo(new Resumption(2, false));
    assertThat(store.backlog("b").outboxMessages()).isEqualTo(1);
    assertThat(store.resume("b", new BatchId(2, ~second.tag()), List.of()).after()).isZero();
    assertThat(store.resume("b", second, List.of(KEY.verifyingKey().id())).after()).isZero();
    assertThat(store.backlog("b").outboxMessages()).isEqualTo(3);
  }

  @Test
  void aBatchThatIsSignedAgainKeepsItsPlaceAndGetsANewId() {
    Stream.of("1", "2").forEach(text -> send(draft("r", text, "b")));
    List<Store.Queued> before = store.queued("b", 0);
    Bundle again = sign("a", List.of(draft("r", "1"))).bundles().get(0);

    store.replace("b", 0, List.of(Cutter.ofWellFormed(again)));

    List<Store.Queued> after = store.queued("b", 0);
    assertThat(after.get(0).bundle()).isEqualTo(Bundles.encode(again));
    assertThat(after.get(0).id()).isNotEqualTo(before.get(0).id());
    assertThat(after.get(1)).isEqualTo(before.get(1));
  }

  @Test
  void aBatchStaysForItsDaysOnceItIsAcknowledgedAndForEverUntilThen() {
    send(draft("r", "1", "b"));
    List<Integer> kept = new ArrayList<>();
    for (int days : new int[] {100, 6, 2}) {
      now = now.plus(Duration.ofDays(days));
      maintain();
      store.acknowledge("b", 1);
      kept.add(store.queued("b", 0).size());
    }
    assertThat(kept).containsExactly(1, 1, 0);
    assertThat(store.resume("b", BatchId.NONE, List.of())).isEqualTo(new Resumption(1, true));
  }

  @Test
  void whatArrivesIsReadOnlyOnceItIsValidAndOnceWhoeverBringsIt() throws Exception {
    Cutter bundle = receive("b", draft("r", "1"), draft("s", "2"), draft("r", "3"));
    reopen();

    assertThat(store.lastReceived("b")).isEqualTo(ID);
    assertThat(store.peersWaitingIn("r")).containsExactly("b");
    assertThat(store.waitingIn("r", "b", 10))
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
    assertThat(store.backlog("b").setAside()).isEqualTo(1);
    assertThat(store.newestWaiting("b")).isZero();

    assertThat(store.release("b", List.of(new KeyId(7), KEY.verifyingKey().id()))).isEqualTo(1);

    assertThat(settle("b", Store.Outcome.VALID)).isEqualTo(1);
    assertThat(store.backlog("b")).isEqualTo(new PeerStatus.Backlog(0, 0, 0, 0, 0));
  }

  @Test
  void aCursorIsRefusedOnceRetentionHasPassedItUnlessTheReaderNeverSawIt() throws Exception {
    limits = limits(1 << 20, Optional.of(Duration.ofDays(1)));
    reopen();
    Optional<Cursor> start = Optional.of(store.read("r", OLDEST, 1).start());
    send(draft("r", "old"));
    now = now.plus(Duration.ofDays(2));
    maintain();
    send(draft("r", "new"));

    assertFails(
        () -> store.read("r", new Store.Start(start, true), 1),
        FederationException.Reason.CURSOR_EXPIRED);
    assertThat(store.count("r", new Store.Start(start, false), 10)).isEqualTo(1);
    assertThat(texts("r")).containsExactly("new");
  }

  @Test
  void aRestoredStoreRefusesTheCursorsThatItNeverIssued() throws Exception {
    send(draft("r", "1"));
    Cursor kept = store.beforeLast("r", 0);
    Callable<Store> backup = backUp();
    send(draft("r", "lost"));
    Cursor lost = store.beforeLast("r", 0);
    store.close();
    store = backup.call();
    send(draft("r", "2"), draft("r", "3"));

    assertThat(store.count("r", new Store.Start(Optional.of(kept), true), 10)).isEqualTo(2);
    assertFails(
        () -> store.count("r", new Store.Start(Optional.of(lost), true), 10),
        FederationException.Reason.CURSOR_EXPIRED);
  }

  @ParameterizedTest(name = "saved: {0}")
  @ValueSource(booleans = {true, false})
  void aWriteThatFailsIsWholeOrAbsentAndItsRepeatCountsOnce(boolean saved) throws Exception {
    List<Set<String>> told = new ArrayList<>();
    store.onNews(told::add);
    Draft draft = draft("r", "1", "b").withId("1");
    failNextCommit(saved);

    assertFails(() -> send(draft), FederationException.Reason.STORE_FAILING);
    assertThat(texts("r")).hasSize(saved ? 1 : 0);
    assertThat(store.backlog("b").outboxMessages()).isEqualTo(saved ? 1 : 0);
    assertThat(told).containsExactly(Set.of("r"));
    assertThat(store.trouble()).isPresent();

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
          seen.add(CompletableFuture.supplyAsync(() -> store.count("r", OLDEST, 10)).join());
          return ring;
        });
    assertThat(seen).containsExactly(1);
  }

  @Test
  void aClosedStoreRefuses() {
    store.close();
    assertFails(() -> store.backlog("b"), FederationException.Reason.CLOSED);
    assertFails(() -> store.acknowledge("b", 1), FederationException.Reason.CLOSED);
  }
}
