package org.splicesig.federation.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.collect.ImmutableSortedSet;
import com.google.common.collect.Iterables;
import java.util.Collection;
import java.util.List;
import org.splicesig.Outgoing;

/** The rules for names. A method that checks one throws {@link IllegalArgumentException}. */
public final class Contexts {
  /** Contexts that start with this belong to the protocol, and are no conversation. */
  public static final String RESERVED = "splicesig/";

  /** The context in which a key endorses the next. */
  public static final String ENDORSE = RESERVED + "key";

  /** The context in which a key revokes an earlier one. */
  public static final String REVOKE = RESERVED + "revoke";

  /** The most bytes of UTF-8 in a context, and so in a conversation's name. */
  public static final int MAX_BYTES = 255;

  private static final CharMatcher IN_ORIGIN =
      CharMatcher.inRange('a', 'z')
          .or(CharMatcher.inRange('0', '9'))
          .or(CharMatcher.anyOf("._:-"))
          .precomputed();

  private Contexts() {}

  /** Returns an origin in lower case. */
  public static String origin(String name) {
    String origin = Ascii.toLowerCase(name);
    checkArgument(
        !origin.isEmpty() && origin.length() <= 255 && IN_ORIGIN.matchesAllOf(origin),
        "an origin must be 1 to 255 of a-z 0-9 . - _ :");
    return origin;
  }

  /** Returns origins in lower case, sorted, each once. */
  public static List<String> origins(Collection<String> names) {
    List<String> origins =
        ImmutableSortedSet.copyOf(Iterables.transform(names, Contexts::origin)).asList();
    checkArgument(
        origins.size() <= Outgoing.MAX_HINTS, "there are more than %s origins", Outgoing.MAX_HINTS);
    return origins;
  }

  /** Returns a name that a conversation may have, or start with. */
  public static String conversation(String name) {
    checkArgument(
        Utf8.encodedLength(name) <= MAX_BYTES, "a context or prefix may have at most 255 bytes");
    checkArgument(!name.startsWith(RESERVED), "contexts under %s belong to the protocol", RESERVED);
    return name;
  }
}
