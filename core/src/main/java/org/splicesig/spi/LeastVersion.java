package org.splicesig.spi;

import java.util.function.Supplier;

/**
 * Refuses a library that is too old, at the first call and by name. A program's build chooses the
 * versions, and Java alone would fail only where something is missing, perhaps days later.
 *
 * <p>A <em>probe</em> uses something that came with the least version. Unlike a manifest, that is
 * still right when jars are merged or their packages renamed.
 */
public final class LeastVersion {
  private LeastVersion() {}

  /** Throws a {@link LinkageError} that names the library, unless {@code probe} runs. */
  public static <T> void require(String library, String version, Supplier<T> probe) {
    try {
      var unused = probe.get();
    } catch (LinkageError e) {
      throw new LinkageError(
          "splicesig needs %s %s or later, and this program has an older one or none"
              .formatted(library, version),
          e);
    }
  }

  /** Returns whether all that {@code probe} uses is there. */
  public static boolean has(Supplier<?> probe) {
    try {
      var unused = probe.get();
      return true;
    } catch (LinkageError e) {
      return false;
    }
  }
}
