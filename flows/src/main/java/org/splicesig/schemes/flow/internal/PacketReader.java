package org.splicesig.schemes.flow.internal;

import static java.util.Objects.requireNonNull;
import static org.splicesig.schemes.flow.internal.NodeHasher.SALT;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/** Decodes the datagrams of one origin. For one thread. */
public final class PacketReader {
  /** The most that UDP carries over IPv4, and so the most that a flow uses. */
  public static final int MAX_DATAGRAM = 65_507;

  /** Leaves room to add an index, or a replay window, without overflow. */
  private static final long MAX_FIRST = 1L << 62;

  private final String origin;

  public PacketReader(String origin) {
    this.origin = origin;
  }

  /** Decodes a datagram. The packet holds copies of its parts. */
  public Packet read(byte[] datagram) throws MalformedException {
    ByteBuffer in = ByteBuffer.wrap(datagram);
    if (datagram.length < BlockHeader.BYTES || in.getInt() != BlockHeader.MAGIC) {
      throw new MalformedException("the datagram is not a packet of a flow, version 1");
    }
    if (datagram.length > MAX_DATAGRAM) {
      throw new MalformedException(
          "the datagram has " + datagram.length + " bytes; the limit is " + MAX_DATAGRAM);
    }
    int degree = in.getChar();
    var header =
        new BlockHeader(
            degree == 0 ? BlockHeader.STAR : degree, in.getLong(), in.getLong(), in.getLong());
    if (degree == 1 || header.first() < 0 || header.first() >= MAX_FIRST || header.time() < 0) {
      throw new MalformedException("the degree, sequence number or time is out of range");
    }
    int signatureAt = BlockHeader.BYTES + in.getChar();
    if (signatureAt >= datagram.length) {
      throw cutShort();
    }
    byte[] payload = Arrays.copyOfRange(datagram, BlockHeader.BYTES, signatureAt);
    byte[] signature = Arrays.copyOfRange(datagram, signatureAt, datagram.length);
    return degree == BlockHeader.FORMAT_1
        ? readFormat1(header, payload, signature)
        : readWide(header, payload, signature);
  }

  private Packet readFormat1(BlockHeader header, byte[] payload, byte[] signature)
      throws MalformedException {
    Packet packet = BinarySignature.read(origin, header, payload, signature);
    if (packet != null) {
      return packet;
    }
    // Protobuf allows many forms. The core either says what is wrong, or writes the usual one.
    Cutter cutter =
        Cutter.of(SignedMessage.of(origin, Message.of(payload, header.context()), signature));
    Inspection claim = cutter.inspection();
    if (!claim.splices().isEmpty()) {
      throw new MalformedException("the signature of a flow's packet has no splices");
    }
    checkPlace(claim.leaves().get(0), claim.treeSize());
    return requireNonNull(BinarySignature.read(origin, header, payload, cutter.cut(0).signature()));
  }

  private Packet readWide(BlockHeader header, byte[] payload, byte[] signature)
      throws MalformedException {
    int stubsAt = PacketWriter.WIDE_BYTES;
    if (signature.length < stubsAt) {
      throw cutShort();
    }
    ByteBuffer in = ByteBuffer.wrap(signature);
    var tree = new BlockId(origin, new KeyId(in.getLong()), in.getLong(), in.getLong());
    int size = in.getInt();
    int index = in.getInt();
    checkPlace(Integer.toUnsignedLong(index), Integer.toUnsignedLong(size));
    int rootSignatureAt = stubsAt + new PathCursor(header.degree(), size, index).stubsLength();
    if (rootSignatureAt >= signature.length) {
      throw cutShort();
    }
    return new Packet(
        header, payload, signature, tree, size, index, stubsAt - SALT, stubsAt, rootSignatureAt);
  }

  private static void checkPlace(long index, long size) throws MalformedException {
    if (index >= size || size > BlockHeader.MAX_BLOCK) {
      throw new MalformedException(
          "the packet has index "
              + index
              + " in a block of "
              + size
              + "; a block has 1 to "
              + BlockHeader.MAX_BLOCK
              + " packets, counted from 0");
    }
  }

  private static MalformedException cutShort() {
    return new MalformedException("the datagram is cut short");
  }
}
