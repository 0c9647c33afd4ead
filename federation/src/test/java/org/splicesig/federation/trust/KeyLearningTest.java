package org.splicesig.federation.trust;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.federation.trust.KeyLineage.Standing.DROPPED;
import static org.splicesig.federation.trust.KeyLineage.Standing.RETIRED;
import static org.splicesig.federation.trust.KeyLineage.Standing.REVOKED;
import static org.splicesig.federation.trust.KeyLineage.Standing.TRUSTED;
import static org.splicesig.federation.trust.KeyLineage.Standing.UNKNOWN;

import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.splicesig.Algorithm;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.federation.model.Contexts;

/** Keys are named by their place in a list of four. */
class KeyLearningTest {
  private static final List<SigningKey> KEYS =
      Stream.generate(() -> SigningKey.generate(Algorithm.ED25519)).limit(4).toList();

  private PeerList peers = new PeerList(List.of(), List.of());

  private void pin(int key) {
    peers = peers.with(new Peer("a", null, List.of(), List.of(KEYS.get(key).verifyingKey())));
  }

  private static SignedMessage sign(int by, int subject, String context) {
    try (SignQueue queue = SimpleSigner.builder("a", KEYS.get(by)).start()) {
      return queue
          .submit(Message.of(KEYS.get(subject).verifyingKey().encoded(), context))
          .toCompletableFuture()
          .join();
    }
  }

  private void endorse(int by, int subject) throws MalformedException {
    peers = KeyLearning.learn(peers, "a", List.of(sign(by, subject, Contexts.ENDORSE)), List.of());
  }

  private void revoke(int by, int... subjects) throws MalformedException {
    peers =
        KeyLearning.learn(
            peers,
            "a",
            List.of(),
            IntStream.of(subjects).mapToObj(it -> sign(by, it, Contexts.REVOKE)).toList());
  }

  private void assertStandings(KeyLineage.Standing... expected) {
    KeyLineage lineage = peers.lineage(peers.peers().get(0));
    assertThat(KEYS)
        .map(key -> lineage.standing(key.verifyingKey().id()))
        .containsExactly(expected);
  }

  @Test
  void trustFollowsEndorsementsFromAPinAndStopsAtARevocation() throws Exception {
    pin(0);
    endorse(1, 2);
    assertStandings(TRUSTED, UNKNOWN, UNKNOWN, UNKNOWN);
    endorse(0, 1);
    endorse(1, 2);
    assertStandings(RETIRED, RETIRED, TRUSTED, UNKNOWN);
    revoke(2, 1);
    endorse(2, 3);
    assertStandings(RETIRED, REVOKED, DROPPED, UNKNOWN);
    pin(2);
    endorse(2, 3);
    assertStandings(RETIRED, REVOKED, RETIRED, TRUSTED);
  }

  @Test
  void everyRevocationOfADocumentCountsThoughTheFirstDropsTheirSigner() throws Exception {
    pin(0);
    endorse(0, 1);
    endorse(1, 2);
    revoke(2, 0, 1);
    assertStandings(REVOKED, REVOKED, DROPPED, UNKNOWN);
  }

  @Test
  void aStolenOldKeyRevokesNothingNewer() throws Exception {
    pin(0);
    endorse(0, 1);
    revoke(0, 1, 3);
    assertStandings(RETIRED, TRUSTED, UNKNOWN, UNKNOWN);
  }

  @Test
  void aRevocationAcrossTwoPinsIsLeftToTheOperatorUntilTheirOrderIsProved() throws Exception {
    pin(1);
    pin(0);
    revoke(0, 1);
    revoke(1, 0);
    revoke(1, 0);
    assertStandings(TRUSTED, TRUSTED, UNKNOWN, UNKNOWN);
    assertThat(peers.lineage(peers.peers().get(0)).alarms()).hasSize(2);
    endorse(0, 1);
    revoke(1, 0);
    assertStandings(REVOKED, TRUSTED, UNKNOWN, UNKNOWN);
    assertThat(peers.lineage(peers.peers().get(0)).alarms()).isEmpty();
    PeerList settled = peers;
    revoke(1, 0, 0);
    assertThat(peers).isEqualTo(settled);
  }

  @Test
  void aForgedStatementOrOneForAnotherPurposeIsRefused() {
    pin(0);
    SignedMessage endorsement = sign(0, 1, Contexts.ENDORSE);
    Message other = Message.of(KEYS.get(2).verifyingKey().encoded(), Contexts.ENDORSE);
    for (SignedMessage forged :
        List.of(
            SignedMessage.of("a", other, endorsement.signature()),
            SignedMessage.of("a", endorsement.message(), sign(0, 1, "room").signature()))) {
      assertThatThrownBy(() -> KeyLearning.learn(peers, "a", List.of(forged), List.of()))
          .hasMessageContaining("forged");
    }
  }

  @Test
  void whatIsLearnedIsStoredAndARepeatChangesNothing() throws Exception {
    pin(0);
    pin(1);
    endorse(0, 1);
    endorse(1, 0);
    endorse(0, 2);
    PeerList learned = peers;
    endorse(0, 1);
    endorse(0, 3);
    assertThat(peers).isEqualTo(learned);
    assertThat(peers.lineage(peers.peers().get(0)).alarms()).hasSize(1);
  }
}
