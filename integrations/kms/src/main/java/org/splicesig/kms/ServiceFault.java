package org.splicesig.kms;

import java.io.IOException;
import java.time.Duration;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A request that failed, and what may help. Its message is one short line, with no secret. */
final class ServiceFault extends IOException {
  private static final int MAX_MESSAGE = 600;
  private static final Pattern BREAKS = Pattern.compile("[\\p{Z}\\p{Cc}\\p{Cf}]+");

  enum Remedy {
    /** The service is busy or out of reach. */
    WAIT,
    /** The credential was refused, and has been dropped. The next request fetches it anew. */
    NEW_CREDENTIAL,
    NONE
  }

  private final Remedy remedy;
  private final Duration retryAfter;

  ServiceFault(Remedy remedy, String message) {
    this(remedy, message, Duration.ZERO, null);
  }

  ServiceFault(Remedy remedy, String message, Duration retryAfter, @Nullable Throwable cause) {
    super(oneLine(message), cause);
    this.remedy = remedy;
    this.retryAfter = retryAfter;
  }

  Remedy remedy() {
    return remedy;
  }

  /** Returns how long the service asked to be left alone. */
  Duration retryAfter() {
    return retryAfter;
  }

  private static String oneLine(String text) {
    String line = BREAKS.matcher(text).replaceAll(" ").strip();
    return line.length() <= MAX_MESSAGE ? line : line.substring(0, MAX_MESSAGE) + "...";
  }
}
