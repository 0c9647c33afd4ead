package org.splicesig.federation.model;

import java.util.HexFormat;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A reader's place. It outlives a restart: store its {@link #toString} with the results of what you
 * have read, and each message is handled once.
 *
 * @param position counts up through the whole store
 * @param epoch names the opening of the store that issued the position. A store that is restored
 *     from a backup issues some positions again, and this tells the two apart
 * @param stream a hash of what was being read, so that no other stream takes the cursor; with 0,
 *     any does
 */
public record Cursor(long position, long epoch, int stream) {
  private static final Pattern FORM =
      Pattern.compile("([0-9]{1,18})-([0-9a-f]{16})(?:-([0-9a-f]{8}))?");

  /** Reads what {@link #toString} wrote; nothing for any other text. */
  public static Optional<Cursor> parse(String text) {
    Matcher parts = FORM.matcher(text);
    if (!parts.matches()) {
      return Optional.empty();
    }
    return Optional.of(
        new Cursor(
            Long.parseLong(parts.group(1)),
            HexFormat.fromHexDigitsToLong(parts.group(2)),
            parts.group(3) == null ? 0 : HexFormat.fromHexDigits(parts.group(3))));
  }

  @Override
  public String toString() {
    HexFormat hex = HexFormat.of();
    return position
        + "-"
        + hex.toHexDigits(epoch)
        + (stream == 0 ? "" : "-" + hex.toHexDigits(stream));
  }
}
