package org.splicesig.internal.format;

/** The numbers that format 1 fixes. */
public final class Limits {
  public static final int VERSION = 1;
  public static final int MAX_ORIGIN = 255;
  public static final int MAX_CONTEXT = 255;
  public static final long MAX_TREE_SIZE = 1L << 40;
  public static final int MAX_LEAVES = 65_536;
  public static final int MAX_SPLICES = 16;
  public static final int MAX_ROOT_SIGNATURE = 65_536;
  public static final int MAX_SIGNATURE = 4 << 20;

  private Limits() {}
}
