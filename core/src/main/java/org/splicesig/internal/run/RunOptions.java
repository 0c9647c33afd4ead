package org.splicesig.internal.run;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.splicesig.WorkQueue;

/** The options that both builders have, and the checks that their setters use. */
public abstract class RunOptions<B> implements WorkQueue.Builder<B> {
  /** About 73 years: far enough to mean never, and near enough that clock arithmetic is safe. */
  static final long MAX_NANOS = Long.MAX_VALUE / 4;

  Executor callbackExecutor = Runnable::run;
  private ThreadFactory threads;
  private LongSupplier clock = System::nanoTime;

  protected RunOptions(String threadName) {
    threads = new ThreadFactoryBuilder().setDaemon(true).setNameFormat(threadName + "-%d").build();
  }

  protected abstract B self();

  @Override
  public final B callbackExecutor(Executor executor) {
    callbackExecutor = requireNonNull(executor);
    return self();
  }

  @Override
  public final B threadFactory(ThreadFactory threads) {
    this.threads = requireNonNull(threads);
    return self();
  }

  @Override
  public final B clock(LongSupplier nanoTime) {
    clock = requireNonNull(nanoTime);
    return self();
  }

  public final ThreadFactory threads() {
    return threads;
  }

  protected final LongSupplier nanoTime() {
    return clock;
  }

  protected static long inRange(String option, long value, long least, long most) {
    if (value < least || value > most) {
      String range = most == Long.MAX_VALUE ? "at least " + least : least + " to " + most;
      throw new IllegalArgumentException(option + " is " + value + "; it must be " + range);
    }
    return value;
  }

  /** Returns the duration's nanoseconds, which must be at least {@code least}. */
  protected static long nanos(String option, Duration duration, long least) {
    long nanos = TimeUnit.NANOSECONDS.convert(duration);
    if (nanos < least) {
      throw new IllegalArgumentException(
          option + " is " + duration + "; it must be " + (least > 0 ? "positive" : "0 or more"));
    }
    return Math.min(nanos, MAX_NANOS);
  }
}
