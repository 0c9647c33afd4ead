package org.splicesig.federation.internal.verify;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Strings;
import com.google.common.base.Ticker;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.collect.ConcurrentHashMultiset;
import com.google.common.collect.Multiset;
import java.time.Duration;
import java.util.Collections;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.LongSupplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.splicesig.federation.internal.store.Selection;

/**
 * What readers are following: they are waiting for its news, or are between two of many pages. Such
 * messages would be verified as soon as they were in an inbox. It only guides that, so it may
 * forget. Safe for any thread.
 */
public final class Followers {
  /** About the longest that a reader takes between one page and asking for the next. */
  private static final Duration LINGER = Duration.ofSeconds(2);

  /** After so many pages in a row a reader is expected back. */
  static final int STREAK = 16;

  private static final int MAX_LINGERING = 4096;

  private final Multiset<Selection> waiting = ConcurrentHashMultiset.create();

  /** How many pages in a row each has just had. */
  private final Cache<Selection, Integer> streaks;

  public Followers(LongSupplier nanos) {
    var ticker =
        new Ticker() {
          @Override
          public long read() {
            return nanos.getAsLong();
          }
        };
    streaks =
        CacheBuilder.newBuilder()
            .ticker(ticker)
            .expireAfterWrite(LINGER)
            .maximumSize(MAX_LINGERING)
            .build();
  }

  /**
   * Notes a reader who will wait for news, and gives the result of its read once that has ended.
   *
   * @param goesOn whether it reads on from a cursor
   */
  public <T> CompletableFuture<T> during(
      Selection selection, boolean goesOn, CompletableFuture<T> read) {
    var followed = new Selection(selection.name(), selection.isPrefix(), /* hasChanges= */ false);
    waiting.add(followed);
    return read.whenComplete(
        (page, failure) -> {
          streaks.put(followed, goesOn ? Math.min(STREAK, streakOf(followed) + 1) : 0);
          waiting.remove(followed);
        });
  }

  private int streakOf(Selection selection) {
    return requireNonNullElse(streaks.getIfPresent(selection), 0);
  }

  /** Returns one selection that is followed and has all of some conversations, if there is any. */
  Optional<Selection> ofAll(Set<String> conversations) {
    String first = Collections.min(conversations);
    String last = Collections.max(conversations);
    String common = Strings.commonPrefix(first, last);
    Stream<Selection> prefixes =
        IntStream.rangeClosed(0, common.length())
            .mapToObj(length -> Selection.under(common.substring(0, length)));
    return Stream.concat(
            first.equals(last) ? Stream.of(Selection.of(first)) : Stream.of(), prefixes)
        .filter(each -> waiting.contains(each) || streakOf(each) == STREAK)
        .findFirst();
  }
}
