package org.splicesig.schemes.flow.internal;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.Base64;
import java.util.HexFormat;

/**
 * What the datagrams of one block have in common, and how it comes to be signed: the degree by the
 * checkpoint, and the rest by each leaf's context.
 *
 * @param flow names one run of one sender
 * @param first the sequence number of the block's first packet
 * @param time when the block was signed, in milliseconds since 1970 by the sender's clock
 */
public record BlockHeader(int degree, long flow, long first, long time) {
  /** The degree at which a block is a tree of format 1. */
  public static final int FORMAT_1 = 2;

  public static final int MAX_BLOCK = 65_536;

  /** A degree that no block exceeds, so that each tree has one level under its root. */
  public static final int STAR = MAX_BLOCK;

  /** "SSF", and the version. */
  static final int MAGIC = 0x53534601;

  /** Of the magic, the four members and the payload's length. */
  static final int BYTES = 32;

  /** Returns the leaves' context. No gateway signs one with this prefix for a client. */
  public String context() {
    HexFormat hex = HexFormat.of();
    return String.join(
        "/",
        "splicesig/flow",
        hex.toHexDigits(flow),
        hex.toHexDigits(first),
        hex.toHexDigits(time));
  }

  /**
   * Returns what the key signs. An origin has no slash, so no choice of it makes the checkpoint of
   * another degree read as format 1's.
   */
  byte[] checkpoint(BlockId tree, int size, byte[] root) {
    String shape = degree == STAR ? "star" : Integer.toString(degree);
    String kind = degree == FORMAT_1 ? "/splicesig/v1/" : "/splicesig/flow/v1/" + shape + '/';
    String name = tree.origin() + kind + tree.idHex();
    String text = name + '\n' + size + '\n' + Base64.getEncoder().encodeToString(root) + '\n';
    return text.getBytes(US_ASCII);
  }
}
