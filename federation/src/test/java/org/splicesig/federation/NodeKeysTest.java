package org.splicesig.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Algorithm;
import org.splicesig.KeyDocument;
import org.splicesig.KeyId;
import org.splicesig.SignedMessage;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.Verdict;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.federation.trust.KeyRing;

@Execution(ExecutionMode.CONCURRENT)
@OnEachDatabase
class NodeKeysTest extends WithNodes {
  private final SigningKey next = SigningKey.generate(Algorithm.ML_DSA_44);

  @Test
  void aPeerFollowsARotationAndARevocationAndRemembersThem() throws Exception {
    Node a = start("a");
    Node b = start("b");
    join(a, b);
    KeyId old = a.keys().signing().id();
    say(a, "old", "b");
    assertReads(b, "old");

    a.keys().rotate(next);
    say(a, "new", "b");
    assertReads(b, "old", "new");
    b.peers().add("a", null, next.verifyingKey());
    a.keys().revoke(old);
    eventually(() -> b.peers().list().get(0).standing(old) == KeyLineage.Standing.REVOKED);
    b.close();

    assertThat(start("b").peers().list().get(0).standing(old))
        .isEqualTo(KeyLineage.Standing.REVOKED);
    assertThat(a.keys().list().keys())
        .map(a.keys().list()::status)
        .containsExactly("revoked", "current");
  }

  @Test
  void aNodeStartsOnlyWithItsCurrentKeyUnlessThatIsLost() throws Exception {
    try (Node a = start("a")) {
      a.keys().rotate(next);
    }
    assertThatThrownBy(() -> start("a"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("retired");
    keys.remove("a");
    assertThatThrownBy(() -> start("a")).hasMessageContaining("replacingLostKey");

    KeyRing ring = start(builder("a").replacingLostKey()).keys().list();

    assertThat(ring.keys()).map(ring::status).containsExactly("retired", "retired", "current");
    assertThat(ring.endorsements()).hasSize(1);
  }

  @Test
  void aRotationToAKeyThatCannotSignOrIsUsedChangesNothing() throws Exception {
    Node a = start("a");
    KeyRing before = a.keys().list();
    SigningKey broken =
        SigningKey.of(
            bytes -> CompletableFuture.completedFuture(new byte[64]), next.verifyingKey());

    assertThatThrownBy(() -> a.keys().rotate(broken)).isInstanceOf(SigningException.class);
    assertThatThrownBy(() -> a.keys().rotate(keys.get("a")))
        .hasMessageContaining("used here before");
    assertThatThrownBy(() -> a.keys().revoke(before.current().id()))
        .hasMessageContaining("rotate first");

    assertThat(a.keys().list()).isEqualTo(before);
    assertThat(get(a.verify(List.of(say(a, "1"))))).map(Verdict::name).containsExactly("valid");
  }

  @Test
  void aKeyDocumentPinsAndARevokedOrRemovedPeerIsNotBelieved() throws Exception {
    Node a = start("a");
    Node b = start("b");
    List<SignedMessage> signed = List.of(say(a, "1"));
    String document = a.keys().list().toDocument("a");

    b.peers().add(KeyDocument.parse(document.getBytes(UTF_8)), null);
    assertThat(get(b.verify(signed))).map(Verdict::name).containsExactly("valid");
    b.peers().remove("a");
    assertThat(get(b.verify(signed))).map(Verdict::name).containsExactly("unknown-key");
    b.peers().add("a", null, a.keys().signing());
    b.peers().revoke("a");
    assertThat(get(b.verify(signed))).map(Verdict::name).containsExactly("revoked");
  }

  /** An application's own kind of key, which is not equal to the one that the store gives back. */
  private record OwnKind(VerifyingKey checker, boolean standard) implements VerifyingKey {
    @Override
    public KeyId id() {
      return KeyId.ofEncodedKey(encoded());
    }

    @Override
    public String algorithm() {
      return checker.algorithm();
    }

    @Override
    public byte[] encoded() {
      return standard ? checker.encoded() : Arrays.copyOfRange(checker.encoded(), 1, 40);
    }

    @Override
    public boolean verify(byte[] data, byte[] signature) {
      return checker.verify(data, signature);
    }
  }

  private static SigningKey ownKind(boolean standard) {
    SigningKey key = SigningKey.generate(Algorithm.ED25519);
    return SigningKey.of(key.signer(), new OwnKind(key.verifyingKey(), standard));
  }

  @Test
  void anApplicationsOwnKindOfKeyRotatesOnItsFirstRun() throws Exception {
    keys.put("a", ownKind(/* standard= */ true));
    Node a = start("a");

    a.keys().rotate(next);

    assertThat(a.keys().signing()).isEqualTo(next.verifyingKey());
  }

  @Test
  void aKeyThatTheStoreCouldNotReadBackIsRefusedAndSpoilsNothing() throws Exception {
    SigningKey odd = ownKind(/* standard= */ false);
    try (Node a = start("a")) {
      assertThatThrownBy(() -> a.peers().add("b", null, odd.verifyingKey()))
          .isInstanceOf(IllegalArgumentException.class);
      assertThatThrownBy(() -> a.keys().rotate(odd)).isInstanceOf(IllegalArgumentException.class);
    }
    assertThat(start("a").peers().list()).isEmpty();

    keys.put("c", odd);
    assertThatThrownBy(() -> start("c")).hasMessageContaining("cannot be stored");
    keys.remove("c");
    assertThat(start("c").keys().list().keys()).hasSize(1);
  }
}
