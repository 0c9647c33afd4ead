package org.splicesig.federation.internal.verify;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Lists;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.Verifier;
import org.splicesig.VerifyStats;
import org.splicesig.federation.internal.run.NodeThreads;
import org.splicesig.federation.internal.run.QuietClients;
import org.splicesig.federation.internal.store.Conversations;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.Store;
import org.splicesig.federation.internal.store.StoreLimits;
import org.splicesig.federation.internal.store.StoredRun;
import org.splicesig.federation.internal.store.jdbc.JdbcStore;
import org.splicesig.federation.internal.store.jdbc.SqliteFiles;
import org.splicesig.federation.internal.trust.CutOffPenalty;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.internal.trust.PeerActivities;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.splice.SplicedSigner;

/** What a reader follows is verified as it arrives, and skips the inbox. */
class FollowedInboxTest {
  private static final String PEER = "m.example";
  private static final ByteString ID = ByteString.copyFromUtf8("id");

  private final SigningKey key = SigningKey.generate(Algorithm.ED25519);
  private final SignQueue signer = SplicedSigner.builder(PEER, key).start();
  private final NodeThreads threads = new NodeThreads(Thread::new, new QuietClients(() -> 0));
  private final CompletableFuture<Void> read = new CompletableFuture<>();
  private long nanos;
  private final PeerActivities activities = new PeerActivities(() -> nanos);
  private Store store;
  private LiveTrust trust;
  private LookAheadVerifier verifier;
  private InboxPublisher publisher;

  @BeforeEach
  void followTheRooms(@TempDir Path dir) throws IOException {
    var limits =
        new StoreLimits(OptionalLong.empty(), 1 << 24, 1 << 30, 0, Optional.empty(), Duration.ZERO);
    store =
        new JdbcStore(
            SqliteFiles.open(dir.resolve("store.db")),
            "",
            limits,
            InstantSource.system(),
            new SecureRandom());
    KeyRing ring =
        new KeyRing(List.of()).withCurrent(SigningKey.generate(Algorithm.ED25519).verifyingKey());
    trust = new LiveTrust("a.example", store, ring);
    pin(key);
    verifier = new LookAheadVerifier(store, trust.keys(), fork -> {}, threads);
    publisher = new InboxPublisher(store, trust, verifier, activities, () -> nanos);
    follow(Selection.under("room"), read);
  }

  @AfterEach
  void close() {
    signer.close();
    threads.close();
    store.close();
  }

  private void pin(SigningKey... keys) {
    var peer =
        new Peer(PEER, null, List.of(), Stream.of(keys).map(SigningKey::verifyingKey).toList());
    trust.changePeers(unused -> new PeerList(List.of(peer), List.of()));
  }

  /** Signs one batch. A text's conversation is all before its space. */
  private static Bundle sign(SignQueue queue, String... texts) {
    List<Outgoing> all =
        Stream.of(texts)
            .map(
                text ->
                    Outgoing.of(
                        Message.of(text.getBytes(UTF_8), text.substring(0, text.indexOf(' '))),
                        SpliceHint.of("a.example")))
            .toList();
    return queue.submitAll(all).toCompletableFuture().join().bundles().get(0);
  }

  private Bundle sign(String... texts) {
    return sign(signer, texts);
  }

  private void receive(Bundle... bundles) {
    receive(() -> {}, bundles);
  }

  private void receive(Runnable beforeTheWrite, Bundle... bundles) {
    Roster roster = trust.roster();
    List<Store.Received> batches =
        Stream.of(bundles)
            .map(
                each ->
                    new Store.Received(
                        ID,
                        Cutter.ofWellFormed(each),
                        IntStream.range(0, each.messages().size()).toArray()))
            .toList();
    assertThat(
            publisher.receive(
                PEER,
                batches,
                roster,
                all -> {
                  beforeTheWrite.run();
                  return store.receive(PEER, all, List.of(), ID, roster);
                }))
        .isEmpty();
  }

  /** Returns what is published, each part of which must be valid alone. */
  private List<String> published() {
    List<String> texts = new ArrayList<>();
    var oldest = new Conversations.Start(Optional.empty(), /* mustBeKept= */ false);
    for (Conversations.Run run :
        store.conversations().read(Selection.under(""), oldest, 10_000).runs()) {
      for (StoredRun.Part part :
          run.stored().parts(run.from(), run.to(), trust.roster(), /* withRoots= */ true)) {
        Bundle bundle = part.cutter().bundle(part.indexes().toArray());
        assertThat(Verifier.of(trust.keys()).verify(bundle).name()).isEqualTo("valid");
        bundle.messages().forEach(it -> texts.add(new String(it.bytes().orElseThrow(), UTF_8)));
      }
    }
    return texts;
  }

  private long inInbox() {
    return store.inboxTotals(PEER).messages();
  }

  private long rootChecks() {
    return verifier.total(VerifyStats::rootChecks);
  }

  private void follow(Selection selection, CompletableFuture<Void> page) {
    var unused = publisher.followers().during(selection, /* goesOn= */ true, page);
  }

  private void stopFollowing() {
    read.complete(null);
  }

  private static Bundle withBadRoot(Bundle bundle) {
    byte[] signature = bundle.signature();
    signature[signature.length - 1] ^= 1;
    return Bundle.of(bundle.origin(), bundle.messages(), signature);
  }

  @Test
  void splicedBatchesArePublishedOnceByTheWriteThatBringsThemForOneCheck() {
    Bundle first = sign("room1 a", "room2 b");
    // Its own root signature is never checked, so it must not be what is kept.
    receive(withBadRoot(first), sign("room1 c"), sign("room2 d"));
    assertThat(rootChecks()).isOne();
    receive(first);

    assertThat(published()).containsExactly("room1 a", "room2 b", "room1 c", "room2 d");
    assertThat(inInbox()).isZero();
    assertThat(publisher.published()).isEqualTo(4);
    assertThat(store.conversations().news("", Optional.empty(), 9).names())
        .containsExactly("room1", "room2");
  }

  @Test
  void whatNobodyFollowsIsNotVerified() {
    receive(sign("hall a"));
    receive(sign("room1 b", "hall c"));
    stopFollowing();
    receive(sign("room2 d"));

    assertThat(published()).isEmpty();
    assertThat(rootChecks()).isZero();
  }

  @Test
  void aReaderOfManyPagesIsExpectedBackForAMoment() {
    receive(sign("hall a"));
    stopFollowing();
    for (int page = 1; page < Followers.STREAK; page++) {
      follow(Selection.under("room"), read);
    }
    receive(sign("room1 b"));
    nanos += Duration.ofSeconds(3).toNanos();
    receive(sign("room2 c"));

    assertThat(published()).containsExactly("room1 b");
  }

  @Test
  void aBacklogIsNotOvertakenAndComesToAnEnd() {
    stopFollowing();
    List<String> all = IntStream.range(0, 2010).mapToObj(i -> "room " + i).toList();
    Lists.partition(all.subList(0, 2000), 100)
        .forEach(some -> receive(sign(some.toArray(String[]::new))));
    follow(Selection.of("room"), new CompletableFuture<>());

    all.subList(2000, 2010).forEach(text -> receive(sign(text)));

    assertThat(published()).isEqualTo(all);
    assertThat(inInbox()).isZero();
  }

  @Test
  void aForgeryIsDroppedAndHoldsNothingUp() {
    try (SignQueue other = SplicedSigner.builder(PEER, key).start()) {
      receive(sign("room a"), withBadRoot(sign(other, "room forged")), sign("room b"));
    }

    assertThat(published()).containsExactly("room a", "room b");
    assertThat(inInbox()).isZero();
    assertThat(activities.of(PEER).status(Optional.empty()).rejected().messages()).isOne();
  }

  @Test
  void forgeriesThatTheStoreWouldDeclineCutTheirPeerOffAllTheSame() {
    for (int i = 0; i < 3 * CutOffPenalty.STRIKES; i++) {
      Roster roster = trust.roster();
      var declined =
          new Store.Received(ID, Cutter.ofWellFormed(withBadRoot(sign("room forged"))), new int[0]);
      publisher.receive(
          PEER, List.of(declined), roster, all -> store.receive(PEER, all, List.of(), ID, roster));
    }

    assertThat(activities.of(PEER).isCutOff()).isTrue();
    assertThat(rootChecks()).isEqualTo(CutOffPenalty.STRIKES);
  }

  @Test
  void whatACarrierThatIsNoLongerAPeerBringsIsNotPublished() {
    Roster roster = trust.roster();
    var batch = new Store.Received(ID, Cutter.ofWellFormed(sign("room a")), new int[] {0});
    publisher.receive(
        "gone.example",
        List.of(batch),
        roster,
        all -> store.receive("gone.example", all, List.of(), ID, roster));

    assertThat(published()).isEmpty();
  }

  @Test
  void whatWasSetAsideComesBackBeforeAnyLaterMessage() {
    SigningKey next = SigningKey.generate(Algorithm.ED25519);
    try (SignQueue later = SplicedSigner.builder(PEER, next).start()) {
      receive(sign(later, "room a"));
      publisher.forReader(Selection.of("room"), 9);
      assertThat(store.inboxTotals(PEER).setAside()).isOne();
      pin(key, next);
      receive(sign(later, "room b"));
    }
    publisher.forReader(Selection.of("room"), 9);

    assertThat(published()).containsExactly("room a", "room b");
  }

  @Test
  void aVerdictFromBeforeAChangeOfTrustPublishesNothing() {
    receive(() -> pin(key, SigningKey.generate(Algorithm.ED25519)), sign("room a"));

    assertThat(published()).isEmpty();
    assertThat(inInbox()).isOne();
  }
}
