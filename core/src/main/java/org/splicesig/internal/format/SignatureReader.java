package org.splicesig.internal.format;

import static org.splicesig.internal.tree.Hasher.HASH;
import static org.splicesig.internal.tree.Hasher.SALT;

import com.google.protobuf.CodedInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.internal.tree.Shape;

/**
 * Decodes a signature as a protobuf parser would, but copies no bytes field and bounds the lists as
 * it reads them. All is checked, the number of stubs too, before anything is hashed.
 */
public final class SignatureReader {
  private final byte[] bytes;
  private final CodedInputStream in;

  private long version;
  private long size;
  private final Indexes leaves = new Indexes("leaves", Limits.MAX_LEAVES);
  private final Indexes splices = new Indexes("splices", Limits.MAX_SPLICES);

  // Each is an offset in the high half and a length in the low half.
  private long keyId;
  private long treeId;
  private long salts;
  private long hashes;
  private long rootSignature;

  private SignatureReader(byte[] bytes) {
    this.bytes = bytes;
    in = CodedInputStream.newInstance(bytes);
  }

  /** Decodes a signature that is said to cover {@code messages} messages of {@code origin}. */
  public static SignatureFields read(String origin, byte[] bytes, int messages)
      throws MalformedException {
    if (!Origins.isValid(origin)) {
      throw new MalformedException(Origins.RULE);
    }
    if (bytes.length == 0 || bytes.length > Limits.MAX_SIGNATURE) {
      throw wrongLength("the signature", bytes.length, "1 to " + Limits.MAX_SIGNATURE);
    }
    SignatureReader reader = new SignatureReader(bytes);
    try {
      reader.readFields();
    } catch (IOException e) {
      throw new MalformedException("the signature is cut short, or is not a protobuf message");
    }
    return reader.check(origin, messages);
  }

  private void readFields() throws IOException, MalformedException {
    for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
      switch (tag) {
        case Tags.VERSION -> version = in.readUInt64();
        case Tags.KEY_ID -> keyId = readSpan();
        case Tags.TREE_ID -> treeId = readSpan();
        case Tags.TREE_SIZE -> size = in.readUInt64();
        case Tags.LEAVES -> readPacked(leaves);
        case Tags.LEAF -> leaves.add(in.readUInt64());
        case Tags.SALTS -> salts = readSpan();
        case Tags.SPLICES -> readPacked(splices);
        case Tags.SPLICE -> splices.add(in.readUInt64());
        case Tags.HASHES -> hashes = readSpan();
        case Tags.ROOT_SIGNATURE -> rootSignature = readSpan();
        default -> {
          if (!in.skipField(tag)) {
            throw new IOException("a group ends that never began");
          }
        }
      }
    }
  }

  private long readSpan() throws IOException {
    int length = in.readRawVarint32();
    long at = in.getTotalBytesRead();
    in.skipRawBytes(length);
    return at << 32 | length;
  }

  private void readPacked(Indexes indexes) throws IOException, MalformedException {
    int outer = in.pushLimit(in.readRawVarint32());
    while (!in.isAtEnd()) {
      indexes.add(in.readUInt64());
    }
    in.popLimit(outer);
  }

  private SignatureFields check(String origin, int messages) throws MalformedException {
    if (version != Limits.VERSION) {
      throw new MalformedException(
          "the signature has version " + Long.toUnsignedString(version) + "; only 1 is known");
    }
    checkLength("key_id", keyId, Long.BYTES);
    checkLength("tree_id", treeId, 2 * Long.BYTES);
    if (size < 1 || size > Limits.MAX_TREE_SIZE) {
      throw new MalformedException(
          "tree_size is " + Long.toUnsignedString(size) + "; it must be 1 to 2^40");
    }
    if (leaves.count == 0 || leaves.count != messages) {
      throw new MalformedException(
          "the signature has " + leaves.count + " leaves for " + messages + " messages");
    }
    Shape shape = new Shape(size, leaves.ascending(0, size), splices.ascending(1, size));
    checkLength("salts", salts, messages * SALT);
    checkLength("hashes", hashes, shape.countStubs() * HASH);
    if (length(rootSignature) < 1 || length(rootSignature) > Limits.MAX_ROOT_SIGNATURE) {
      throw wrongLength(
          "root_signature", length(rootSignature), "1 to " + Limits.MAX_ROOT_SIGNATURE);
    }
    ByteBuffer view = ByteBuffer.wrap(bytes);
    TreeName tree =
        new TreeName(
            origin,
            new KeyId(view.getLong(offset(keyId))),
            view.getLong(offset(treeId)),
            view.getLong(offset(treeId) + Long.BYTES));
    return new SignatureFields(
        bytes,
        tree,
        shape,
        offset(salts),
        offset(hashes),
        length(hashes),
        offset(rootSignature),
        length(rootSignature));
  }

  private static int offset(long span) {
    return (int) (span >>> 32);
  }

  private static int length(long span) {
    return (int) span;
  }

  private static void checkLength(String field, long span, int expected) throws MalformedException {
    if (length(span) != expected) {
      throw wrongLength(field, length(span), Integer.toString(expected));
    }
  }

  private static MalformedException wrongLength(String field, int actual, String expected) {
    return new MalformedException(field + " has " + actual + " bytes; it must have " + expected);
  }

  /** A repeated field, which may come in any number of pieces. */
  private static final class Indexes {
    private final String field;
    private final int limit;
    private long[] values = Shape.NONE;
    private int count;

    Indexes(String field, int limit) {
      this.field = field;
      this.limit = limit;
    }

    void add(long value) throws MalformedException {
      if (count == 0) {
        values = new long[1];
      } else if (count == limit) {
        throw new MalformedException("the signature has more than " + limit + " " + field);
      } else if (count == values.length) {
        values = Arrays.copyOf(values, 2 * count);
      }
      values[count++] = value;
    }

    /** Values of 2^63 and more are negative here, and so fail as too small. */
    long[] ascending(long least, long size) throws MalformedException {
      long next = least;
      for (int i = 0; i < count; i++) {
        if (values[i] < next || values[i] >= size) {
          throw new MalformedException(
              field + " must be strictly ascending, from " + least + " to " + (size - 1));
        }
        next = values[i] + 1;
      }
      return count == values.length ? values : Arrays.copyOf(values, count);
    }
  }
}
