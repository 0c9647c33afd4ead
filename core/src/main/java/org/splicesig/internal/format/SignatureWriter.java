package org.splicesig.internal.format;

import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.splicesig.internal.tree.Nodes;
import org.splicesig.internal.tree.Shape;
import org.splicesig.internal.tree.Siblings;

/**
 * Writes the signatures of one signed tree: the bytes that protobuf would, but with the stubs
 * copied straight from the tree into an array of the exact size.
 */
public final class SignatureWriter {
  static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.BIG_ENDIAN);

  private final TreeName name;
  private final Nodes tree;
  private final byte[] rootSignature;

  public SignatureWriter(TreeName name, Nodes tree, byte[] rootSignature) {
    this.name = name;
    this.tree = tree;
    this.rootSignature = rootSignature;
  }

  /** Returns the root signature, which the caller must not change. */
  public byte[] rootSignature() {
    return rootSignature;
  }

  /** Writes the signature of {@code shape}, whose leaves' salts follow each other from saltsAt. */
  public byte[] write(Shape shape, byte[] salts, int saltsAt) {
    return withRootSignature(writeProof(shape, salts, saltsAt), rootSignature);
  }

  /** Writes all of that signature but its last field, the root signature. */
  public byte[] writeProof(Shape shape, byte[] salts, int saltsAt) {
    int leavesLength = packedLength(shape.leaves());
    int saltsLength = shape.leaves().length * SALT;
    int splicesLength = packedLength(shape.splices());
    int stubsLength = shape.countStubs() * HASH;
    int length =
        headLength(shape)
            + fieldLength(leavesLength)
            + fieldLength(saltsLength)
            + fieldLength(splicesLength)
            + fieldLength(stubsLength);
    int whole = length + fieldLength(rootSignature.length);
    if (whole > Limits.MAX_SIGNATURE) {
      throw new IllegalStateException(
          "the signature would have " + whole + " bytes; the limit is " + Limits.MAX_SIGNATURE);
    }

    byte[] out = new byte[length];
    int at = putField(out, 0, Tags.VERSION, Limits.VERSION);
    at = putLong(out, putField(out, at, Tags.KEY_ID, Long.BYTES), name.keyId().value());
    at = putLong(out, putField(out, at, Tags.TREE_ID, 2 * Long.BYTES), name.idHigh());
    at = putLong(out, at, name.idLow());
    at = putField(out, at, Tags.TREE_SIZE, shape.size());
    at = putVarints(out, putField(out, at, Tags.LEAVES, leavesLength), shape.leaves());
    at = putField(out, at, Tags.SALTS, saltsLength);
    System.arraycopy(salts, saltsAt, out, at, saltsLength);
    at = putField(out, at + saltsLength, Tags.SPLICES, splicesLength);
    at = putField(out, putVarints(out, at, shape.splices()), Tags.HASHES, stubsLength);
    shape.writeStubs(tree, out, at);
    return out;
  }

  /**
   * Returns the stencil for the subtree whose first leaf is that of {@code first}. No splice may
   * come after that leaf, and nobody may change the subtree's {@code salts}.
   */
  public Stencil stencil(Shape first, Siblings siblings, byte[] salts) {
    byte[] proof = writeProof(first, salts, 0);
    long lo = first.leaves()[0];
    // The leaf and the salt each come after a tag and a length of one byte.
    int leafAt = headLength(first) + 2;
    int saltAt = leafAt + varintLength(lo) + 2;
    int stubsFromInner = siblings.height() + Shape.stubsToEnd(lo + siblings.leaves(), first.size());
    int innerAt = proof.length - stubsFromInner * HASH;
    return new Stencil(proof, rootSignature, leafAt, saltAt, innerAt, siblings, salts);
  }

  /** Returns the length of the fields before the leaves. */
  private static int headLength(Shape shape) {
    return 2
        + fieldLength(Long.BYTES)
        + fieldLength(2 * Long.BYTES)
        + (1 + varintLength(shape.size()));
  }

  /** Returns the whole signature, given what {@link #writeProof} wrote. */
  public static byte[] withRootSignature(byte[] proof, byte[] rootSignature) {
    byte[] out = Arrays.copyOf(proof, proof.length + fieldLength(rootSignature.length));
    int at = putField(out, proof.length, Tags.ROOT_SIGNATURE, rootSignature.length);
    System.arraycopy(rootSignature, 0, out, at, rootSignature.length);
    return out;
  }

  private static int packedLength(long[] values) {
    int length = 0;
    for (long value : values) {
      length += varintLength(value);
    }
    return length;
  }

  /** Returns the length of a field of bytes, with its tag. An empty one is left out. */
  public static int fieldLength(int contents) {
    return contents == 0 ? 0 : 1 + varintLength(contents) + contents;
  }

  /** Writes a tag and its number or length. As in proto3, a zero is left out. */
  private static int putField(byte[] out, int at, int tag, long value) {
    if (value == 0) {
      return at;
    }
    out[at] = (byte) tag;
    return putVarint(out, at + 1, value);
  }

  private static int putVarints(byte[] out, int at, long[] values) {
    for (long value : values) {
      at = putVarint(out, at, value);
    }
    return at;
  }

  private static int putVarint(byte[] out, int at, long value) {
    for (; value > 0x7f; value >>>= 7) {
      out[at++] = (byte) (value | 0x80);
    }
    out[at] = (byte) value;
    return at + 1;
  }

  private static int putLong(byte[] out, int at, long value) {
    LONGS.set(out, at, value);
    return at + Long.BYTES;
  }

  /** A varint holds seven bits in each byte. */
  private static int varintLength(long value) {
    return (Long.SIZE + 6 - Long.numberOfLeadingZeros(value | 1)) / 7;
  }
}
