package org.splicesig.internal.value;

import com.google.protobuf.ByteString;
import java.nio.Buffer;
import java.util.Collection;
import java.util.Map;
import java.util.UUID;

/** The rules for <em>labels</em>: the keys of groups, hints and submitters. */
public final class Labels {
  /** An object's header, with that of the array or node that holds its content. */
  private static final int OBJECT_BYTES = 40;

  private static final boolean HAS_PROTOBUF = hasProtobuf();

  private Labels() {}

  /** The core does not bring protobuf, but a program that has it may make labels of its bytes. */
  private static boolean hasProtobuf() {
    try {
      return ByteString.EMPTY.isEmpty();
    } catch (LinkageError e) {
      return false;
    }
  }

  /**
   * Refuses an array, which equals no other and so would silently never match. A key that cannot be
   * hashed throws here, and not inside a queue, which it would stop.
   */
  public static void check(Object key) {
    if (key.getClass().isArray()) {
      throw new IllegalArgumentException("an array cannot be a key: it equals only itself");
    }
    var unused = key.hashCode();
  }

  /**
   * Estimates the memory that holding a label keeps in use, beyond the few bytes that any label
   * takes. A value of a kind that is not known here, such as a record, weighs as its text does.
   */
  public static long weigh(Object key) {
    if (key instanceof String text) {
      return OBJECT_BYTES + 2L * text.length();
    }
    if (key instanceof Integer || key instanceof Long || key instanceof UUID || isHandle(key)) {
      return 0;
    }
    if (key instanceof Collection<?> parts) {
      return weighAll(parts);
    }
    if (key instanceof Map<?, ?> map) {
      return weighAll(map.keySet()) + weighAll(map.values());
    }
    if (key instanceof Buffer buffer) {
      return OBJECT_BYTES + (long) buffer.capacity();
    }
    if (HAS_PROTOBUF && key instanceof ByteString bytes) {
      return OBJECT_BYTES + (long) bytes.size();
    }
    return weigh(String.valueOf(key.toString()));
  }

  private static long weighAll(Collection<?> parts) {
    long bytes = OBJECT_BYTES;
    for (Object part : parts) {
      bytes += OBJECT_BYTES + (part == null ? 0 : weigh(part));
    }
    return bytes;
  }

  /**
   * Returns whether a label equals only itself, as a connection does. The application keeps such an
   * object for as long as it uses it, and every message with that label shares it.
   */
  public static boolean isHandle(Object key) {
    return !(key instanceof String || key instanceof Number)
        && key.hashCode() == System.identityHashCode(key);
  }
}
