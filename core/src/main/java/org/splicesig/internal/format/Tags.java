package org.splicesig.internal.format;

/** The protobuf tags of {@code splicesig.v1.Signature}: field number, then wire type. */
final class Tags {
  private static final int VARINT = 0;
  private static final int BYTES = 2;

  static final int VERSION = 1 << 3 | VARINT;
  static final int KEY_ID = 2 << 3 | BYTES;
  static final int TREE_ID = 3 << 3 | BYTES;
  static final int TREE_SIZE = 4 << 3 | VARINT;
  static final int LEAVES = 5 << 3 | BYTES;
  static final int LEAF = 5 << 3 | VARINT;
  static final int SALTS = 6 << 3 | BYTES;
  static final int SPLICES = 7 << 3 | BYTES;
  static final int SPLICE = 7 << 3 | VARINT;
  static final int HASHES = 8 << 3 | BYTES;
  static final int ROOT_SIGNATURE = 9 << 3 | BYTES;

  private Tags() {}
}
