package org.splicesig.gateway;

import static java.util.Objects.requireNonNullElse;

import java.math.BigDecimal;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Where a {@link Page} starts, how long it may be, and how long to wait for it. Immutable: each
 * method returns a new request, which keeps the rest of this one.
 */
public final class PageRequest {
  private static final Duration MAX_WAIT = Duration.ofMinutes(5);
  private static final int MAX_LAST = 10_000;
  private static final int FEED_LIMIT = 1_000;
  private static final Duration FEED_WAIT = Duration.ofSeconds(30);

  /** The query's parameter for the start, with its ampersand; empty for the oldest. */
  private final String start;

  private final @Nullable Integer limit;
  private final Duration wait;

  private PageRequest(String start, @Nullable Integer limit, Duration wait) {
    this.start = start;
    this.limit = limit;
    this.wait = wait;
  }

  /** Starts at the oldest that is kept, with the gateway's own limit and no wait. */
  public static PageRequest first() {
    return new PageRequest("", null, Duration.ZERO);
  }

  /**
   * Starts with the newest {@code count}, still oldest first, or with 0 at whatever comes next. Go
   * on with {@link #after}, as from any other page, and nothing later is missed. Behind a long
   * backlog that is not yet verified, the page starts earlier, even with 0.
   *
   * @throws IllegalArgumentException unless the count is from 0 to 10,000
   */
  public static PageRequest last(int count) {
    if (count < 0 || count > MAX_LAST) {
      throw new IllegalArgumentException("the count must be from 0 to " + MAX_LAST);
    }
    return new PageRequest("&last=" + count, null, Duration.ZERO);
  }

  /**
   * Starts after a {@link Page#next} or {@link Published#cursor} of the same conversation, prefix
   * or list.
   *
   * @throws IllegalArgumentException if the cursor is empty, which would read everything again
   */
  public PageRequest after(String cursor) {
    return from("after", cursor);
  }

  /**
   * Ends just before a {@link Page#previous} or {@link Published#cursor} of the same conversation
   * or prefix. The page is still oldest first, and is never waited for.
   *
   * @throws IllegalArgumentException if the cursor is empty
   */
  public PageRequest before(String cursor) {
    return from("before", cursor);
  }

  private PageRequest from(String side, String cursor) {
    if (cursor.isEmpty()) {
      throw new IllegalArgumentException("the cursor is empty");
    }
    return new PageRequest("&" + Requests.parameter(side, cursor), limit, wait);
  }

  /**
   * Asks for at most so many; above 10,000 counts as that. A page may be shorter without being the
   * last.
   *
   * @throws IllegalArgumentException unless the limit is positive
   */
  public PageRequest limit(int limit) {
    if (limit < 1) {
      throw new IllegalArgumentException("the limit must be positive");
    }
    return new PageRequest(start, limit, wait);
  }

  /**
   * Has an empty page held back until there is news, for this long or 300 s, whichever is less. The
   * client adds the wait to its timeout.
   *
   * @throws IllegalArgumentException if the wait is negative
   */
  public PageRequest waitUpTo(Duration wait) {
    if (wait.isNegative()) {
      throw new IllegalArgumentException("the wait must not be negative");
    }
    return new PageRequest(start, limit, wait.compareTo(MAX_WAIT) < 0 ? wait : MAX_WAIT);
  }

  /** Returns this with a feed's limit and wait where it has none. */
  PageRequest forFeed() {
    if (isBackwards()) {
      throw new IllegalArgumentException("a feed goes forwards, so it cannot start with before");
    }
    return new PageRequest(
        start, requireNonNullElse(limit, FEED_LIMIT), wait.toMillis() == 0 ? FEED_WAIT : wait);
  }

  private boolean isBackwards() {
    return start.startsWith("&before=");
  }

  Duration patience() {
    return isBackwards() ? Duration.ZERO : wait;
  }

  String query() {
    return "wait="
        + BigDecimal.valueOf(patience().toMillis(), 3).toPlainString()
        + (limit == null ? "" : "&limit=" + limit)
        + start;
  }

  @Override
  public String toString() {
    return "PageRequest[" + query() + "]";
  }
}
