package org.splicesig.gateway.internal.directory;

import com.google.common.base.Ascii;
import java.util.Arrays;

/** What a token may do. */
public enum Scope {
  SIGN,
  VERIFY,
  SEND,
  READ,
  MONITOR,
  MANAGE;

  /** Reads what {@link #toString} writes, in any letter case. */
  public static Scope parse(String name) {
    for (Scope scope : values()) {
      if (Ascii.equalsIgnoreCase(scope.name(), name.strip())) {
        return scope;
      }
    }
    throw new IllegalArgumentException(
        "unknown scope '" + name + "'; choose from " + Arrays.toString(values()));
  }

  @Override
  public String toString() {
    return Ascii.toLowerCase(name());
  }
}
