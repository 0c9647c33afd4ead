package org.splicesig.schemes.flow.internal;

import java.util.Arrays;

/**
 * A decoded datagram: every number in range and as many stubs as its place calls for, but nothing
 * authenticated. The offsets are into {@code signature}, which ends with the root signature. Nobody
 * changes the arrays.
 */
@SuppressWarnings("ArrayRecordComponent") // A view, never compared or hashed.
public record Packet(
    BlockHeader header,
    byte[] payload,
    byte[] signature,
    BlockId tree,
    int size,
    int index,
    int saltAt,
    int stubsAt,
    int rootSignatureAt) {

  public long sequence() {
    return header.first() + index;
  }

  PathCursor climb() {
    return new PathCursor(header.degree(), size, index);
  }

  byte[] rootSignature() {
    return Arrays.copyOfRange(signature, rootSignatureAt, signature.length);
  }

  boolean hasRootSignature(byte[] other) {
    return Arrays.equals(signature, rootSignatureAt, signature.length, other, 0, other.length);
  }
}
