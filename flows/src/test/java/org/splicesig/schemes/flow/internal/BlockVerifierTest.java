package org.splicesig.schemes.flow.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.Algorithm;
import org.splicesig.MalformedException;
import org.splicesig.SigningKey;

class BlockVerifierTest {
  private static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);

  private static List<byte[]> block(BlockSigner signer, int size) {
    return new ArrayList<>(signer.sign(Collections.nCopies(size, new byte[0]), 0));
  }

  private static BlockSigner signer(int degree) {
    return new BlockSigner("a", KEY, degree, new SecureRandom());
  }

  private static boolean passes(BlockVerifier verifier, byte[] datagram, SigningKey key) {
    try {
      return verifier.verify(new PacketReader("a").read(datagram), key.verifyingKey());
    } catch (MalformedException e) {
      throw new AssertionError(e);
    }
  }

  @ParameterizedTest
  @CsvSource({"2, 1, 0", "2, 128, 127", "2, 77, 76", "4, 64, 21", "3, 10, 5", "65536, 100, 1"})
  void hashesEachNodeOnceAndChecksOneRoot(int degree, int size, int nodes) {
    List<byte[]> datagrams = block(signer(degree), size);
    datagrams.addAll(List.copyOf(datagrams));
    Collections.shuffle(datagrams, new Random(size));
    var verifier = new BlockVerifier(1 << 20);
    assertThat(datagrams).allMatch(datagram -> passes(verifier, datagram, KEY));
    assertThat(verifier.nodesHashed()).isEqualTo(nodes);
    assertThat(verifier.rootChecks()).isEqualTo(1);
  }

  @Test
  void staysWithinItsBoundAndForgetsTheOldest() {
    BlockSigner signer = signer(2);
    var verifier = new BlockVerifier(4000);
    List<byte[]> firsts = new ArrayList<>();
    for (int size : new int[] {8, 8, 8, 8, 8, 8, 8, 128}) {
      firsts.add(block(signer, size).get(0));
      assertThat(passes(verifier, firsts.get(firsts.size() - 1), KEY)).isTrue();
      assertThat(verifier.heldBytes()).isBetween(1L, 4000L);
    }
    // The block that is too large to cache has pushed nothing out.
    assertThat(passes(verifier, firsts.get(6), KEY)).isTrue();
    assertThat(verifier.rootChecks()).isEqualTo(8);
    assertThat(passes(verifier, firsts.get(0), KEY)).isTrue();
    assertThat(verifier.rootChecks()).isEqualTo(9);
  }

  @Test
  void junkTakesNoRoomAndEvictsNothing() {
    List<byte[]> genuine = block(signer(3), 9);
    var verifier = new BlockVerifier(1000);
    assertThat(passes(verifier, genuine.get(0), KEY)).isTrue();
    long held = verifier.heldBytes();
    for (int i = 0; i < 50; i++) {
      byte[] otherTree =
          ByteBuffer.wrap(genuine.get(1).clone()).putLong(BlockHeader.BYTES + 8, i).array();
      assertThat(passes(verifier, otherTree, KEY)).isFalse();
    }
    assertThat(verifier.heldBytes()).isEqualTo(held).isPositive();
    assertThat(genuine).allMatch(datagram -> passes(verifier, datagram, KEY));
    assertThat(verifier.rootChecks()).isEqualTo(51);
  }

  /** A cloned signer names two blocks alike. Both are authentic, as an empty cache would say. */
  @Test
  void twoRootsUnderOneNameBothPass() {
    SecureRandom stuck =
        new SecureRandom() {
          @Override
          public void nextBytes(byte[] bytes) {
            Arrays.fill(bytes, (byte) 7);
          }
        };
    var signer = new BlockSigner("a", KEY, 2, stuck);
    List<byte[]> one = block(signer, 4);
    List<byte[]> other = block(signer, 4);
    var verifier = new BlockVerifier(1 << 20);
    for (int i = 0; i < 4; i++) {
      assertThat(passes(verifier, one.get(i), KEY)).isTrue();
      assertThat(passes(verifier, other.get(i), KEY)).isTrue();
    }
    assertThat(verifier.rootChecks()).isEqualTo(8);
  }

  @Test
  void aBlockIsCachedOnlyForTheKeyThatPassedIt() {
    List<byte[]> datagrams = block(signer(2), 2);
    var verifier = new BlockVerifier(1 << 20);
    assertThat(passes(verifier, datagrams.get(0), KEY)).isTrue();
    assertThat(passes(verifier, datagrams.get(1), SigningKey.generate(Algorithm.ED25519)))
        .isFalse();
  }
}
