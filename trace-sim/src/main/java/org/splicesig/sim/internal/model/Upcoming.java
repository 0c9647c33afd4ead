package org.splicesig.sim.internal.model;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Iterators;
import com.google.common.collect.PeekingIterator;
import java.util.Iterator;
import java.util.function.ToLongFunction;

/** A stream in order of time, which tells when its next item is due without giving it up. */
public final class Upcoming<T> {
  /** The time of the next item when there is none. */
  public static final long NEVER = Long.MAX_VALUE;

  private final PeekingIterator<T> items;
  private final ToLongFunction<T> time;

  public Upcoming(Iterator<? extends T> items, ToLongFunction<T> time) {
    this.items = Iterators.peekingIterator(items);
    this.time = time;
  }

  public long time() {
    return items.hasNext() ? time.applyAsLong(requireNonNull(items.peek())) : NEVER;
  }

  public T take() {
    return requireNonNull(items.next());
  }
}
