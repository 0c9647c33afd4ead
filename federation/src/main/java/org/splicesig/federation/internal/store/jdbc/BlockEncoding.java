package org.splicesig.federation.internal.store.jdbc;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.CodedOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.splicesig.federation.internal.store.Block;

/**
 * A block's leaves as two columns. "leaves" has their hashes. "places" has two varints for each:
 * its position, as the signed difference from the one before, and its audience.
 *
 * <p>This node's sequence for one peer repeats leaves of its whole sequence. So its blocks have no
 * hashes, and in place of a leaf's position its place in the whole.
 */
final class BlockEncoding {
  private BlockEncoding() {}

  static ByteString places(Block block, boolean isDerived) {
    ByteString.Output bytes = ByteString.newOutput();
    CodedOutputStream out = CodedOutputStream.newInstance(bytes);
    try {
      long before = 0;
      for (Block.Leaf leaf : block.leaves()) {
        long next = isDerived ? leaf.place() : leaf.position();
        out.writeSInt64NoTag(next - before);
        out.writeUInt64NoTag(isDerived ? 0 : leaf.audience());
        before = next;
      }
      out.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return bytes.toByteString();
  }

  /** With no hashes, each leaf's position is its place in the whole sequence. */
  static List<Block.Leaf> leaves(byte[] places, byte[] hashes) throws SQLException {
    List<Block.Leaf> leaves = new ArrayList<>();
    CodedInputStream in = CodedInputStream.newInstance(places);
    try {
      for (long position = 0; !in.isAtEnd(); ) {
        position += in.readSInt64();
        byte[] hash = hashes.length == 0 ? hashes : hashAt(hashes, leaves.size());
        leaves.add(new Block.Leaf(hash, position, in.readUInt64(), 0));
      }
    } catch (IOException e) {
      throw new SQLException("a block is damaged", e);
    }
    return leaves;
  }

  static byte[] hashAt(byte[] hashes, int index) {
    return Arrays.copyOfRange(hashes, index * Block.HASH_BYTES, (index + 1) * Block.HASH_BYTES);
  }
}
