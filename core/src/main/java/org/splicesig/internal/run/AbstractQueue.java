package org.splicesig.internal.run;

import com.google.common.util.concurrent.MoreExecutors;
import com.google.common.util.concurrent.Uninterruptibles;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.Driven;
import org.splicesig.QueueClosedException;
import org.splicesig.WorkQueue;

/**
 * Keeps the promises of {@link WorkQueue} around an engine. A started queue differs from a manual
 * one only in who calls {@link #process}.
 *
 * <p>One lock guards all shared state. It is never held across a root operation or a callback.
 */
public abstract class AbstractQueue implements WorkQueue, Driven {
  /** Means that no work comes by time alone. */
  public static final long NEVER = Long.MAX_VALUE;

  private static final String CLOSED_EARLY = "the queue was closed before this was done";
  private static final String STOPPED = "the queue stopped on ";

  protected final ReentrantLock lock = new PatientLock();
  protected final LongSupplier clock;

  private final Condition workArrived = lock.newCondition();
  private final Condition changed = lock.newCondition();
  private final Executor callbacks;
  private final Runnable onWake;
  private final CompletableFuture<Void> terminated = new CompletableFuture<>();

  private @Nullable Thread runner;
  private @Nullable Thread stepping;
  private volatile @Nullable Thread delivering;
  private boolean ownerMissedAStep;
  private boolean woken;
  private long steppedAt;
  private long dueAfterStep = NEVER;
  private boolean closed;

  /** In real time, set by a timed close that could not wait. */
  private OptionalLong giveUpAt = OptionalLong.empty();

  private @Nullable QueueClosedException abandoned;

  /** The thread that is failing what was abandoned, and so running callbacks. */
  private @Nullable Thread failing;

  /** What cut a {@link #change} short. The next step gives up on it. */
  private @Nullable Throwable damage;

  protected AbstractQueue(RunOptions<?> options, Runnable onWake) {
    this.onWake = onWake;
    clock = options.nanoTime();
    Executor executor = options.callbackExecutor;
    callbacks =
        MoreExecutors.newSequentialExecutor(
            task -> {
              try {
                executor.execute(task);
              } catch (RejectedExecutionException e) {
                task.run();
              }
            });
  }

  /** Does one step, without the lock. Steps never overlap. */
  protected abstract int step();

  /** Returns the time until the next step has work, or {@link #NEVER}. Has the lock. */
  protected abstract long untilDue(long now);

  /** Returns whether all that was accepted has had its callbacks. Has the lock. */
  protected abstract boolean isDrained();

  /** Starts settling all that is held. Has the lock. */
  protected abstract void onClose();

  /** Returns what fails all that is held. Has the lock; the result will not. */
  protected abstract Runnable onAbandon(QueueClosedException cause);

  /** Releases threads, once no step will follow. */
  protected void onStop() {}

  /** Gives the queue a thread of its own. */
  public final void startOn(ThreadFactory threads) {
    Thread thread = threads.newThread(this::run);
    runner = thread;
    thread.start();
  }

  private void run() {
    try {
      while (process() > 0 || awaitWork()) {
        // A callback's interrupt must not turn the wait into a spin.
        Thread.interrupted();
      }
    } catch (Throwable e) {
      resign(e);
      process();
      throw e;
    } finally {
      onStop();
    }
  }

  /**
   * With a full heap the thread can die as it waits, or as it gives up. This allocates nothing, and
   * leaves a manual queue that refuses work and that whoever closes it will drive.
   */
  private void resign(Throwable cause) {
    lock.lock();
    try {
      if (damage == null) {
        damage = cause;
      }
      runner = null;
      woken = true;
      signalChange();
    } finally {
      lock.unlock();
    }
  }

  /** Returns false when there will be no more work. */
  @SuppressWarnings("WaitNotInLoop") // The loop is the caller's.
  private boolean awaitWork() {
    lock.lock();
    try {
      if (isFinished()) {
        return false;
      }
      var unused = workArrived.awaitNanos(nanosUntilDue());
      return true;
    } catch (InterruptedException e) {
      return true;
    } finally {
      lock.unlock();
    }
  }

  private boolean isFinished() {
    return abandoned != null || (closed && isDrained());
  }

  @Override
  public final int process() {
    boolean late;
    Throwable damaged;
    lock.lock();
    try {
      if (stepping != null || abandoned != null) {
        ownerMissedAStep = true;
        return 0;
      }
      stepping = Thread.currentThread();
      woken = false;
      late = untilGivingUp() == 0;
      damaged = damage;
    } finally {
      lock.unlock();
    }
    try {
      if (damaged != null) {
        abandon(STOPPED + damaged, damaged);
        return 0;
      }
      if (late) {
        abandon(CLOSED_EARLY, null);
        return 0;
      }
      return step();
    } catch (Throwable e) {
      abandon(STOPPED + e, e);
      throw e;
    } finally {
      if (endStep()) {
        terminated.complete(null);
      }
    }
  }

  @Override
  public final CompletionStage<Void> terminated() {
    return terminated.copy();
  }

  /** Ends the queue, at its next step, on an error that another thread met. */
  protected final void endOn(Error error) {
    lock.lock();
    try {
      if (damage == null) {
        damage = error;
      }
      wake();
    } finally {
      lock.unlock();
    }
  }

  private boolean endStep() {
    lock.lock();
    try {
      stepping = null;
      steppedAt = clock.getAsLong();
      dueAfterStep = abandoned == null ? Math.min(untilDue(steppedAt), untilGivingUp()) : NEVER;
      if (runner == null) {
        signalChange();
        // What the owner last heard of the due time may be from before this step.
        if (ownerMissedAStep && nanosUntilDue() != NEVER) {
          onWake.run();
        }
        ownerMissedAStep = false;
      }
      return closed && isSound() && isDrained();
    } finally {
      lock.unlock();
    }
  }

  private long untilGivingUp() {
    return giveUpAt.isEmpty() || isDrained()
        ? NEVER
        : Math.max(0, giveUpAt.getAsLong() - System.nanoTime());
  }

  @Override
  public final long nanosUntilDue() {
    lock.lock();
    try {
      if (abandoned != null || (!woken && dueAfterStep == NEVER)) {
        return NEVER;
      }
      return woken ? 0 : Math.max(0, dueAfterStep - (clock.getAsLong() - steppedAt));
    } finally {
      lock.unlock();
    }
  }

  /**
   * Changes shared state under the lock, from a caller's thread. Anything but a refusal, such as a
   * full heap, may leave the change half made, so it stops the queue. The failing is left to the
   * next step, since this thread must run no callback.
   */
  protected final <T extends @Nullable Object> T change(Supplier<T> action) {
    lock.lock();
    try {
      return action.get();
    } catch (RejectedExecutionException refusal) {
      throw refusal;
    } catch (Throwable e) {
      if (damage == null) {
        damage = e;
      }
      wake();
      throw e;
    } finally {
      lock.unlock();
    }
  }

  /** Returns whether results may still be handed out. Needs the lock. */
  protected final boolean isSound() {
    return abandoned == null && damage == null;
  }

  /** Says that a step has work, or that its time has changed. Needs the lock. */
  protected final void wake() {
    if (!woken) {
      woken = true;
      workArrived.signal();
      if (runner == null) {
        signalChange();
        onWake.run();
      }
    }
  }

  /** Says that there may be room, or nothing left. Needs the lock. */
  protected final void signalChange() {
    changed.signalAll();
    if (closed) {
      workArrived.signal();
    }
  }

  /** Returns why the queue gave up, or null if it has not. Needs the lock. */
  protected final @Nullable QueueClosedException abandonment() {
    return abandoned;
  }

  /** Needs the lock. */
  protected final void checkOpen() {
    if (closed) {
      throw new QueueClosedException("the queue is closed", abandoned);
    }
    if (damage != null) {
      throw new QueueClosedException(STOPPED + damage, damage);
    }
  }

  /** Waits until there may be room. Needs the lock, and gives it up meanwhile. */
  protected final void awaitRoom() {
    if (isOwnThread()) {
      throw new RejectedExecutionException("the queue is full, and its callbacks cannot wait");
    }
    try {
      awaitChange(NEVER);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new RejectedExecutionException("interrupted while waiting for room in the queue", e);
    }
  }

  /** Returns whether this thread is inside a step or a callback. Needs the lock. */
  protected final boolean isOwnThread() {
    Thread current = Thread.currentThread();
    return current.equals(stepping) || current.equals(delivering);
  }

  @SuppressWarnings("WaitNotInLoop") // The loops are the callers'.
  private void awaitChange(long nanos) throws InterruptedException {
    if (runner == null && stepping == null) {
      long due = nanosUntilDue();
      if (due == 0) {
        ownerMissedAStep = true;
        lock.unlock();
        try {
          process();
        } finally {
          lock.lock();
        }
        return;
      }
      nanos = Math.min(nanos, due);
    }
    var unused = changed.awaitNanos(nanos);
  }

  /** Runs {@code task} after all earlier ones, where the builder said that callbacks run. */
  protected final void deliver(Runnable task) {
    callbacks.execute(
        () -> {
          delivering = Thread.currentThread();
          try {
            task.run();
          } catch (Throwable e) {
            abandon(STOPPED + e, e);
            throw e;
          } finally {
            delivering = null;
          }
        });
  }

  /**
   * Calls the application's listener, whose failure is its own. Like any of the application's code,
   * it may throw a checked exception: Kotlin and Scala declare none.
   */
  public static <T> void tell(Consumer<T> listener, T event) {
    try {
      listener.accept(event);
    } catch (Exception e) {
      System.getLogger("org.splicesig").log(Level.WARNING, "a queue's listener threw", e);
    }
  }

  @Override
  public final void close() {
    closeWithin(RunOptions.MAX_NANOS);
  }

  @Override
  public final void close(Duration patience) {
    closeWithin(RunOptions.nanos("patience", patience, 0));
  }

  private void closeWithin(long nanos) {
    boolean drained;
    Thread joinable;
    lock.lock();
    try {
      if (!closed) {
        closed = true;
        if (nanos > 0) {
          onClose();
        }
        wake();
        signalChange();
      }
      if (isOwnThread() && nanos > 0) {
        if (nanos < untilGivingUp() && nanos < RunOptions.MAX_NANOS) {
          giveUpAt = OptionalLong.of(System.nanoTime() + nanos);
          wake();
        }
        return;
      }
      awaitFinished(nanos);
      drained = abandoned == null && isDrained();
      joinable = isOwnThread() ? null : runner;
    } finally {
      lock.unlock();
    }
    if (!drained) {
      abandon(CLOSED_EARLY, null);
      return;
    }
    if (joinable != null) {
      Uninterruptibles.joinUninterruptibly(joinable, nanos, TimeUnit.NANOSECONDS);
    }
    terminated.complete(null);
  }

  private void awaitFinished(long nanos) {
    long start = System.nanoTime();
    boolean interrupted = false;
    for (long left = nanos; left > 0 && !isOver(); left = nanos - (System.nanoTime() - start)) {
      try {
        awaitChange(left);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  private boolean isOver() {
    return isFinished() && (failing == null || failing.equals(Thread.currentThread()));
  }

  private void abandon(String why, @Nullable Throwable cause) {
    Runnable failAll;
    lock.lock();
    try {
      if (abandoned != null) {
        return;
      }
      closed = true;
      abandoned = new QueueClosedException(why, cause);
      failAll = onAbandon(abandoned);
      failing = Thread.currentThread();
      signalChange();
    } finally {
      lock.unlock();
    }
    try {
      failAll.run();
      if (cause == null) {
        terminated.complete(null);
      } else {
        terminated.completeExceptionally(cause);
      }
    } finally {
      lock.lock();
      try {
        failing = null;
        signalChange();
      } finally {
        lock.unlock();
      }
    }
  }
}
