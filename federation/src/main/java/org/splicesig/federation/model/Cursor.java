package org.splicesig.federation.model;

import java.util.HexFormat;
import java.util.Optional;

/**
 * A reader's place. It outlives a restart: store its {@link #toString} with the results of what you
 * have read, and each message is handled once.
 *
 * @param position counts up through the whole store
 * @param epoch names the opening of the store that issued the position. A store that is restored
 *     from a backup issues some positions again, and this tells the two apart
 */
public record Cursor(long position, long epoch) {
  /** Reads what {@link #toString} wrote; nothing for any other text. */
  public static Optional<Cursor> parse(String text) {
    if (!text.matches("[0-9]{1,18}-[0-9a-f]{16}")) {
      return Optional.empty();
    }
    int dash = text.indexOf('-');
    return Optional.of(
        new Cursor(
            Long.parseLong(text, 0, dash, 10),
            HexFormat.fromHexDigitsToLong(text, dash + 1, text.length())));
  }

  @Override
  public String toString() {
    return position + "-" + HexFormat.of().toHexDigits(epoch);
  }
}
