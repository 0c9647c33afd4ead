package org.splicesig.schemes.flow.internal;

import static com.google.protobuf.CodedOutputStream.computeUInt32SizeNoTag;
import static com.google.protobuf.WireFormat.WIRETYPE_LENGTH_DELIMITED;
import static com.google.protobuf.WireFormat.WIRETYPE_VARINT;
import static org.splicesig.schemes.flow.internal.NodeHasher.HASH;
import static org.splicesig.schemes.flow.internal.NodeHasher.SALT;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;

/**
 * A packet's signature at degree 2: format 1's protobuf message, with one leaf and no splices. This
 * class knows only its <em>usual form</em>, which has the fields in order, no others, and each
 * number in the fewest bytes.
 */
final class BinarySignature {
  // The numbers of the fields of splicesig.v1.Signature.
  private static final int TREE_SIZE = 4;
  private static final int LEAVES = 5;
  private static final int SALTS = 6;
  private static final int HASHES = 8;
  private static final int ROOT_SIGNATURE = 9;

  // The first three fields have fixed places: the version, the key's id and the tree's id.
  private static final int VERSION_1_THEN_KEY_ID = 0x0801_1208;
  private static final short THEN_TREE_ID = 0x1a10;
  private static final int IDS_BYTES = 30;

  private BinarySignature() {}

  /** Returns the length of the signature of a leaf that has {@code stubsLength} bytes of stubs. */
  static int length(int size, int index, int stubsLength, int rootSignatureLength) {
    return IDS_BYTES
        + CodedOutputStream.computeUInt32Size(TREE_SIZE, size)
        + fieldLength(computeUInt32SizeNoTag(index))
        + fieldLength(SALT)
        + fieldLength(stubsLength)
        + fieldLength(rootSignatureLength);
  }

  /** A field of bytes has a tag and a length before them. An empty one is left out. */
  private static int fieldLength(int bytes) {
    return bytes == 0 ? 0 : 1 + computeUInt32SizeNoTag(bytes) + bytes;
  }

  static byte[] write(BlockId id, BlockTree tree, int index, byte[] salts, byte[] rootSignature) {
    var climb = new PathCursor(BlockHeader.FORMAT_1, tree.size(), index);
    byte[] stubs = new byte[climb.stubsLength()];
    tree.copyStubs(climb, stubs, 0);
    byte[] signature = new byte[length(tree.size(), index, stubs.length, rootSignature.length)];
    ByteBuffer.wrap(signature)
        .putInt(VERSION_1_THEN_KEY_ID)
        .putLong(id.keyId().value())
        .putShort(THEN_TREE_ID)
        .putLong(id.idHigh())
        .putLong(id.idLow());
    var out = CodedOutputStream.newInstance(signature, IDS_BYTES, signature.length - IDS_BYTES);
    try {
      out.writeUInt32(TREE_SIZE, tree.size());
      out.writeTag(LEAVES, WIRETYPE_LENGTH_DELIMITED);
      out.writeUInt32NoTag(computeUInt32SizeNoTag(index));
      out.writeUInt32NoTag(index);
      out.writeByteArray(SALTS, salts, index * SALT, SALT);
      if (stubs.length > 0) {
        out.writeByteArray(HASHES, stubs);
      }
      out.writeByteArray(ROOT_SIGNATURE, rootSignature);
    } catch (IOException e) {
      throw new AssertionError("the array has the signature's length", e);
    }
    return signature;
  }

  /** Returns the packet, or null unless the signature is well-formed and in the usual form. */
  static @Nullable Packet read(
      String origin, BlockHeader header, byte[] payload, byte[] signature) {
    ByteBuffer ids = ByteBuffer.wrap(signature);
    if (signature.length < IDS_BYTES || ids.getInt() != VERSION_1_THEN_KEY_ID) {
      return null;
    }
    var keyId = new KeyId(ids.getLong());
    if (ids.getShort() != THEN_TREE_ID) {
      return null;
    }
    var id = new BlockId(origin, keyId, ids.getLong(), ids.getLong());
    try {
      CodedInputStream in = CodedInputStream.newInstance(signature);
      in.skipRawBytes(IDS_BYTES);
      int size = readField(in, TREE_SIZE, WIRETYPE_VARINT);
      int indexLength = readField(in, LEAVES, WIRETYPE_LENGTH_DELIMITED);
      int index = in.readUInt32();
      if (index < 0
          || index >= size
          || size > BlockHeader.MAX_BLOCK
          || indexLength != computeUInt32SizeNoTag(index)) {
        return null;
      }
      int stubsLength = stubsLength(size, index);
      int saltAt = skipField(in, SALTS, SALT);
      int stubsAt = stubsLength == 0 ? 0 : skipField(in, HASHES, stubsLength);
      int rootLength = readField(in, ROOT_SIGNATURE, WIRETYPE_LENGTH_DELIMITED);
      int rootAt = in.getTotalBytesRead();
      // No form is shorter than the usual one, so the right length rules out padded numbers.
      boolean usual =
          saltAt >= 0
              && stubsAt >= 0
              && rootLength > 0
              && rootLength == signature.length - rootAt
              && signature.length == length(size, index, stubsLength, rootLength);
      return usual
          ? new Packet(header, payload, signature, id, size, index, saltAt, stubsAt, rootAt)
          : null;
    } catch (IOException cutShort) {
      return null;
    }
  }

  /**
   * Gives what a {@link PathCursor} would, without climbing. A leaf has a stub at each level until
   * its path meets the last leaf's, and above that one for each complete subtree to its left.
   */
  private static int stubsLength(int size, int index) {
    int levelsApart = Integer.SIZE - Integer.numberOfLeadingZeros(index ^ (size - 1));
    return (levelsApart + Integer.bitCount(index >> levelsApart)) * HASH;
  }

  /** Returns the next field's number or length, or -1 if it is another field. */
  private static int readField(CodedInputStream in, int field, int wireType) throws IOException {
    return in.readRawByte() == (field << 3 | wireType) ? in.readUInt32() : -1;
  }

  /** Returns where the next field's bytes start, or -1 if it is another field or length. */
  private static int skipField(CodedInputStream in, int field, int length) throws IOException {
    if (readField(in, field, WIRETYPE_LENGTH_DELIMITED) != length) {
      return -1;
    }
    in.skipRawBytes(length);
    return in.getTotalBytesRead() - length;
  }
}
