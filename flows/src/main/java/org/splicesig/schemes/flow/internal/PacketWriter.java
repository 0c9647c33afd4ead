package org.splicesig.schemes.flow.internal;

import static org.splicesig.schemes.flow.internal.NodeHasher.SALT;

import java.nio.ByteBuffer;

/** Writes the datagrams of one signed block. */
final class PacketWriter {
  /** What stands before the stubs at a degree other than 2: ids, size, index and salt. */
  static final int WIDE_BYTES = 8 + 16 + 4 + 4 + SALT;

  private final BlockHeader header;
  private final BlockId name;
  private final BlockTree tree;
  private final byte[] salts;
  private final byte[] rootSignature;

  PacketWriter(
      BlockHeader header, BlockId name, BlockTree tree, byte[] salts, byte[] rootSignature) {
    this.header = header;
    this.name = name;
    this.tree = tree;
    this.salts = salts;
    this.rootSignature = rootSignature;
  }

  /** Returns the most that a datagram has beside its payload, in a block of up to {@code size}. */
  static int maxOverhead(int degree, int size, int rootSignatureBytes) {
    // No leaf has more stubs than the first, which passes only groups that are as full as any.
    int stubsLength = new PathCursor(degree, size, 0).stubsLength();
    return BlockHeader.BYTES
        + (degree == BlockHeader.FORMAT_1
            ? BinarySignature.length(size, size - 1, stubsLength, rootSignatureBytes)
            : WIDE_BYTES + stubsLength + rootSignatureBytes);
  }

  byte[] write(int index, byte[] payload) {
    byte[] signature =
        header.degree() == BlockHeader.FORMAT_1
            ? BinarySignature.write(name, tree, index, salts, rootSignature)
            : wideSignature(index);
    return ByteBuffer.allocate(BlockHeader.BYTES + payload.length + signature.length)
        .putInt(BlockHeader.MAGIC)
        .putChar((char) (header.degree() == BlockHeader.STAR ? 0 : header.degree()))
        .putLong(header.flow())
        .putLong(header.first())
        .putLong(header.time())
        .putChar((char) payload.length)
        .put(payload)
        .put(signature)
        .array();
  }

  private byte[] wideSignature(int index) {
    var climb = new PathCursor(header.degree(), tree.size(), index);
    int rootSignatureAt = WIDE_BYTES + climb.stubsLength();
    byte[] signature =
        ByteBuffer.allocate(rootSignatureAt + rootSignature.length)
            .putLong(name.keyId().value())
            .putLong(name.idHigh())
            .putLong(name.idLow())
            .putInt(tree.size())
            .putInt(index)
            .put(salts, index * SALT, SALT)
            .put(rootSignatureAt, rootSignature)
            .array();
    tree.copyStubs(climb, signature, WIDE_BYTES);
    return signature;
  }
}
