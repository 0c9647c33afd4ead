package org.splicesig.internal.format;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import java.util.Arrays;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.internal.tree.GrowingTree;
import org.splicesig.internal.tree.Hasher;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.tree.Siblings;

/** Holds the short cuts for neighbouring signatures against writing and decoding each afresh. */
class NeighboursTest {
  private static final TreeName NAME = new TreeName("a.example", new KeyId(1), 2, 3);

  private final Random random = new Random(1);
  private final GrowingTree tree = new GrowingTree(new Hasher(), 1);
  private final byte[] salts = bytes(SALT << Siblings.MAX_HEIGHT);

  private byte[] bytes(int length) {
    byte[] bytes = new byte[length];
    random.nextBytes(bytes);
    return bytes;
  }

  private GrowingTree.Snapshot growTo(int size) {
    tree.append(
        size - tree.size(), (i, out, at) -> System.arraycopy(bytes(HASH), 0, out, at, HASH));
    return tree.snapshot();
  }

  private static Shape shape(long size, long leaf, long... splices) {
    return new Shape(size, new long[] {leaf}, splices);
  }

  @Test
  void aStencilWritesWhatTheWriterDoes() {
    // The sizes cross each length of a varint, up to three bytes.
    for (int size : new int[] {16, 17, 31, 32, 100, 128, 129, 300, 16_400, 16_500}) {
      GrowingTree.Snapshot nodes = growTo(size);
      for (int height = 1; height <= Siblings.MAX_HEIGHT; height++) {
        // A stencil holds a short root signature, and shares a long one.
        int rootLength = 1 + random.nextInt(random.nextBoolean() ? 256 : 4000);
        var writer = new SignatureWriter(NAME, nodes, bytes(rootLength));
        for (int lo = size < 1000 ? 0 : 16_320; lo + (1 << height) <= size; lo += 1 << height) {
          checkStencil(writer, size, lo, nodes.siblings(lo, height));
        }
      }
    }
  }

  private void checkStencil(SignatureWriter writer, int size, int lo, Siblings siblings) {
    long[] splices =
        lo == 0
            ? Shape.NONE
            : random.longs(random.nextInt(17), 1, lo + 1).sorted().distinct().toArray();
    Stencil stencil = writer.stencil(shape(size, lo, splices), siblings, salts);
    for (int place = 0; place < siblings.leaves(); place++) {
      byte[] expected = writer.write(shape(size, lo + place, splices), salts, place * SALT);
      assertArrayEquals(expected, stencil.write(place));
      assertEquals(expected.length, stencil.length());
      assertArrayEquals(
          expected,
          SignatureWriter.withRootSignature(stencil.writeProof(place), stencil.rootSignature()));
    }
  }

  @Test
  void aLeafGetsTheLargestSubtreeThatFitsInItsBatch() {
    for (int from = 0; from < 70; from++) {
      for (int to = from + 1; to < 140; to++) {
        for (int leaf = from; leaf < to; leaf++) {
          int height = Siblings.MAX_HEIGHT;
          while ((leaf >> height) << height < from || ((leaf >> height) + 1) << height > to) {
            height--;
          }
          assertEquals(height, Siblings.heightAround(leaf, from, to));
        }
      }
    }
  }

  private static Object read(SignatureReader reader, String origin, byte[] bytes, int messages) {
    try {
      SignatureFields fields = reader.read(origin, bytes, messages);
      return List.of(
          fields.tree(),
          fields.shape().size(),
          Arrays.toString(fields.shape().leaves()),
          Arrays.toString(fields.shape().splices()),
          List.of(fields.saltsAt(), fields.stubsAt(), fields.stubsLength()),
          List.of(fields.rootSignatureAt(), fields.rootSignatureLength()),
          fields.bytes() == bytes);
    } catch (MalformedException e) {
      return e.reason();
    }
  }

  @Test
  void aReaderThatKnowsANeighbourDecodesAnyChangeAsANewOneDoes() {
    var writer = new SignatureWriter(NAME, growTo(203), bytes(130));
    SignatureReader warm = new SignatureReader();
    for (int leaf : new int[] {0, 100, 130, 202}) {
      byte[] known = writer.write(shape(203, leaf, 37, 129), salts, 0);
      for (int at = 0; at < known.length; at++) {
        for (int flip = 1; flip < 256; flip = at < 64 ? flip + 1 : flip << 1) {
          byte[] changed = known.clone();
          changed[at] ^= (byte) flip;
          assertThat(read(warm, NAME.origin(), known, 1)).isInstanceOf(List.class);
          assertEquals(
              read(new SignatureReader(), NAME.origin(), changed, 1),
              read(warm, NAME.origin(), changed, 1));
        }
      }
      for (String origin : List.of("b.example", "not an origin", NAME.origin())) {
        for (int messages = 0; messages < 3; messages++) {
          read(warm, NAME.origin(), known, 1);
          assertEquals(
              read(new SignatureReader(), origin, known, messages),
              read(warm, origin, known, messages));
        }
      }
    }
  }
}
