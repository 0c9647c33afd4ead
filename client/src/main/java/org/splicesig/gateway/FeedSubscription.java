package org.splicesig.gateway;

import com.google.common.math.LongMath;
import com.google.common.util.concurrent.MoreExecutors;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One subscriber's place in a {@link MessageFeed}. All that it does is a step on one sequential
 * executor, so it needs no lock, and the subscriber's calls never overlap or nest.
 */
final class FeedSubscription<T> implements Flow.Subscription {
  private final Function<PageRequest, CompletableFuture<Page<T>>> pages;
  private final PageRequest start;
  private final Predicate<T> check;
  private final Flow.Subscriber<? super T> subscriber;
  private final Executor steps;
  private final Retries retries;
  private final Queue<T> unread = new ArrayDeque<>();

  /** Set outside the steps too, so that a cancel takes effect in the middle of a page. */
  private volatile boolean ended;

  private long demand;
  private PageRequest next;

  /** The read that is open, or that has failed and will be made again. */
  private @Nullable CompletableFuture<?> reading;

  FeedSubscription(
      Function<PageRequest, CompletableFuture<Page<T>>> pages,
      PageRequest start,
      Predicate<T> check,
      Flow.Subscriber<? super T> subscriber,
      Executor executor) {
    this.pages = pages;
    this.start = start;
    this.check = check;
    this.subscriber = subscriber;
    steps = MoreExecutors.newSequentialExecutor(executor);
    retries = new Retries("a subscription's read", this::step);
    // "The last N" moves with time, so the first read gets a cursor for it at once.
    next = start.waitUpTo(Duration.ZERO);
  }

  void start() {
    step(
        () -> {
          subscriber.onSubscribe(this);
          read();
        });
  }

  @Override
  public void request(long count) {
    step(
        () -> {
          if (count <= 0) {
            throw new IllegalArgumentException("a request must be positive, not " + count);
          }
          demand = LongMath.saturatedAdd(demand, count);
          deliver();
        });
  }

  @Override
  public void cancel() {
    ended = true;
    steps.execute(this::release);
  }

  private void step(Runnable step) {
    steps.execute(
        () -> {
          try {
            if (!ended) {
              step.run();
            }
          } catch (RuntimeException | Error e) {
            fail(e);
          }
        });
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The step has the outcome.
  private void read() {
    CompletableFuture<Page<T>> read = pages.apply(next);
    reading = read;
    read.whenComplete(
        (page, failure) ->
            step(failure == null ? () -> take(page) : () -> recover(Retries.cause(failure))));
  }

  private void take(Page<T> page) {
    reading = null;
    retries.reset();
    next = start.after(page.next());
    unread.addAll(page.items());
    deliver();
  }

  private void recover(Throwable failure) {
    if (Retries.mayPass(failure)) {
      retries.later(failure, this::read);
    } else {
      fail(failure);
    }
  }

  private void deliver() {
    while (!ended && demand > 0 && !unread.isEmpty()) {
      T message = unread.remove();
      if (check.test(message)) {
        demand--;
        subscriber.onNext(message);
      }
    }
    if (!ended && demand > 0 && reading == null) {
      read();
    }
  }

  private void fail(Throwable failure) {
    if (!ended) {
      ended = true;
      release();
      subscriber.onError(failure);
    }
  }

  private void release() {
    unread.clear();
    if (reading != null) {
      reading.cancel(true);
    }
  }
}
