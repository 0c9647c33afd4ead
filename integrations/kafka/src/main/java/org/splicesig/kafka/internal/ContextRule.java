package org.splicesig.kafka.internal;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.base.Utf8;

/** The rule for the contexts that a worker signs or passes on. */
public final class ContextRule {
  private ContextRule() {}

  /** Returns {@code context}, or throws {@link IllegalArgumentException}. */
  public static String require(String context) {
    int length = Utf8.encodedLength(context);
    checkArgument(length <= 255, "the context has %s bytes; the limit is 255", length);
    checkArgument(
        !context.startsWith("splicesig/"),
        "contexts that start with splicesig/ belong to the protocol");
    return context;
  }
}
