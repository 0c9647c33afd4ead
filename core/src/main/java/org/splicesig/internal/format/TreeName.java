package org.splicesig.internal.format;

import java.util.Comparator;
import java.util.HexFormat;
import org.splicesig.KeyId;

/**
 * One tree of one key of one origin.
 *
 * @param idHigh the tree id's first 8 bytes, big-endian
 */
public record TreeName(String origin, KeyId keyId, long idHigh, long idLow)
    implements Comparable<TreeName> {
  private static final Comparator<TreeName> ORDER =
      Comparator.comparingLong(TreeName::idHigh)
          .thenComparingLong(TreeName::idLow)
          .thenComparing(TreeName::keyId)
          .thenComparing(TreeName::origin);

  public String idHex() {
    return HexFormat.of().toHexDigits(idHigh) + HexFormat.of().toHexDigits(idLow);
  }

  @Override
  public int compareTo(TreeName other) {
    return ORDER.compare(this, other);
  }
}
