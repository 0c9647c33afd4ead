package org.splicesig.internal.run;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.splicesig.Driven;
import org.splicesig.QueueClosedException;
import org.splicesig.WorkQueue;

/**
 * The runner of both queues, and the only class of theirs that locks. It keeps the promises of
 * {@link WorkQueue} around a state {@code S}, which it lends to its subclass under the lock.
 *
 * <p>A <em>step</em> is one piece of the queue's work, and steps never overlap. The thread that has
 * waited longest is the <em>driver</em>, which does each step as it falls due. A started queue is a
 * manual one with a thread that waits from the start for the end, and so always drives.
 *
 * <p>The lock is a monitor, since leaving one takes no call and so cannot overflow the stack. It is
 * never held during a root operation, a callback or a sleep.
 */
public abstract class AbstractQueue<S extends QueueState> implements WorkQueue, Driven {
  /** Means that no work comes by time alone. */
  public static final long NEVER = Long.MAX_VALUE;

  /** A thread that overflows can record its failure, but may have no stack to wake the driver. */
  private static final long DRIVER_MAX_SLEEP = 1_000_000_000;

  protected final LongSupplier clock;
  protected final Callbacks callbacks;

  private final Object lock = new Object();
  private final Runnable wakeOwner;
  private final CompletableFuture<Void> terminated = new CompletableFuture<>();

  @GuardedBy("lock")
  private final S state;

  @GuardedBy("lock")
  private final Schedule schedule = new Schedule();

  @GuardedBy("lock")
  private final Waiters waiters = new Waiters();

  /** The thread of a started queue. */
  @GuardedBy("lock")
  private @Nullable Waiter runner;

  @GuardedBy("lock")
  private @Nullable Thread stepping;

  /** Whether a manual queue's owner may hold a due time from before the current step. */
  @GuardedBy("lock")
  private boolean ownerMissedAStep;

  /** What cut the queue's work short. The state may be half changed, so it changes no more. */
  @GuardedBy("lock")
  private @Nullable Throwable failure;

  /** What the stages fail with, once the queue has given up on them. */
  @GuardedBy("lock")
  private @Nullable QueueClosedException abandoned;

  /** The thread that is in {@link #end}. */
  @GuardedBy("lock")
  private @Nullable Thread ending;

  @GuardedBy("lock")
  private boolean ended;

  @SuppressWarnings("this-escape") // No callback runs before the first step.
  protected AbstractQueue(RunOptions<?> options, S state, Runnable wakeOwner) {
    this.state = state;
    this.wakeOwner = wakeOwner;
    clock = options.nanoTime();
    callbacks = new Callbacks(options.callbackExecutor, this::fail);
  }

  /** Does the work of one step, without the lock, and returns how much there was. */
  protected abstract int work();

  /** Returns the time until there is more work, or {@link #NEVER}. Called as a step ends. */
  protected abstract long untilDue(S state, long now);

  /** Returns what fails all that is held, to be run without the lock. May be asked again. */
  protected abstract Runnable abandon(S state, QueueClosedException cause);

  /** Releases other threads, as the queue's own thread exits. */
  protected void onStop() {}

  // Lending the state.

  /** Changes the state for new work, or throws {@link QueueClosedException}. */
  protected final <T extends @Nullable Object> T accept(Function<S, T> action) {
    synchronized (lock) {
      checkOpen();
      return apply(action);
    }
  }

  /** Changes the state, or returns {@code ifStopped} if the queue has failed or given up. */
  protected final <T extends @Nullable Object> T change(Function<S, T> action, T ifStopped) {
    synchronized (lock) {
      return isSound() ? apply(action) : ifStopped;
    }
  }

  /** Changes the state, unless the queue has failed or given up; returns whether it did. */
  protected final boolean change(Consumer<S> action) {
    return change(
        state -> {
          action.accept(state);
          return true;
        },
        false);
  }

  /** Reads or corrects the state's counters, which stay in use after the end. */
  protected final <T> T counters(Function<S, T> action) {
    synchronized (lock) {
      return action.apply(state);
    }
  }

  @GuardedBy("lock")
  private <T extends @Nullable Object> T apply(Function<S, T> action) {
    boolean stepWasWanted = state.stepWanted;
    try {
      T result = action.apply(state);
      state.stepWanted |= state.isFinished();
      if (state.stepWanted && !stepWasWanted) {
        wake();
      }
      return result;
    } catch (Throwable e) {
      failure = e; // Before any call, for which there may be no stack.
      fail(e);
      throw e;
    }
  }

  /** Has the next step end the queue. The calling thread runs no callback. */
  protected final void fail(Throwable cause) {
    synchronized (lock) {
      if (failure == null) {
        failure = cause;
      }
      wake();
    }
  }

  /** Says that a step is due. If one is under way, its end wakes the driver. */
  @GuardedBy("lock")
  private void wake() {
    if (stepping == null) {
      waiters.signalDriver();
    }
    if (!ended) {
      wakeOwner.run();
    }
  }

  @GuardedBy("lock")
  private boolean isSound() {
    return failure == null && abandoned == null;
  }

  @GuardedBy("lock")
  private void checkOpen() {
    if (state.closed || failure != null) {
      throw closedException();
    }
  }

  /** Returns why a queue that is not open takes no more work. */
  protected final QueueClosedException closedException() {
    synchronized (lock) {
      return failure == null
          ? new QueueClosedException("the queue is closed", abandoned)
          : new QueueClosedException("the queue stopped on " + failure, failure);
    }
  }

  /** Returns whether this thread is inside a step or a callback, and so must not wait for one. */
  protected final boolean isOwnThread() {
    Thread current = Thread.currentThread();
    synchronized (lock) {
      return current.equals(stepping) || current.equals(ending) || callbacks.isRunningOn(current);
    }
  }

  // Steps.

  @Override
  public final int process() {
    StackRoom.require();
    return step(/* byOwner= */ true);
  }

  private int step(boolean byOwner) {
    Thread current = Thread.currentThread();
    boolean over;
    synchronized (lock) {
      ownerMissedAStep |= !byOwner || stepping != null;
      if (stepping != null) {
        return 0;
      }
      over = isOver();
      stepping = current;
      state.stepWanted = false;
    }
    try {
      return over ? 0 : workAndSchedule();
    } catch (Throwable e) {
      fail(e);
      throw e;
    } finally {
      synchronized (lock) {
        stepping = null;
        over = isOver();
        waiters.signalDriver();
      }
      if (over) {
        end();
      } else {
        remindOwner();
      }
    }
  }

  private int workAndSchedule() {
    int work = work() + (RoomRequests.answerAll(this) ? 1 : 0);
    synchronized (lock) {
      if (isSound()) {
        long now = clock.getAsLong();
        schedule.set(now, untilDue(state, now));
      }
    }
    return work;
  }

  private void remindOwner() {
    synchronized (lock) {
      if (runner == null && ownerMissedAStep && nanosUntilDue() != NEVER) {
        wakeOwner.run();
      }
      ownerMissedAStep &= stepping != null;
    }
  }

  @Override
  public final long nanosUntilDue() {
    synchronized (lock) {
      if (ended || ending != null) {
        return NEVER;
      }
      return state.stepWanted || !isSound() ? 0 : schedule.untilDue(clock);
    }
  }

  // Waiting.

  /** Gives the queue a thread of its own. */
  public final void startOn(ThreadFactory threads) {
    Waiter waiter = new Waiter(threads.newThread(this::run), /* wantsRoom= */ false);
    synchronized (lock) {
      runner = waiter;
      waiters.add(waiter);
    }
    waiter.thread.start();
  }

  private void run() {
    Waiter self;
    synchronized (lock) {
      self = requireNonNull(runner);
    }
    try {
      awaitEnd(self, NEVER);
    } catch (Throwable e) {
      fail(e);
      try {
        end();
      } catch (Error again) {
        completeTerminated(); // No thread is left to try again, so the application must be told.
        throw again;
      }
      throw e;
    } finally {
      onStop();
    }
  }

  /**
   * Waits until whoever frees room has accepted this thread's submission for it.
   *
   * @param joinLine puts the submission in line, and returns what takes it out again
   */
  protected final void awaitAdmission(BiFunction<S, Waiter, Runnable> joinLine) {
    StackRoom.require();
    Waiter self = new Waiter(Thread.currentThread(), /* wantsRoom= */ true);
    Runnable leaveLine;
    synchronized (lock) {
      checkOpen();
      if (isOwnThread()) {
        throw new RejectedExecutionException("the queue is full, and its callbacks cannot wait");
      }
      leaveLine = apply(state -> joinLine.apply(state, self));
      waiters.add(self);
    }
    try {
      while (driveOrSleep(self, NEVER)) {
        // Each turn is one step or one sleep.
      }
    } finally {
      synchronized (lock) {
        waiters.remove(self);
        if (!self.isAdmitted()) {
          change(state -> leaveLine.run());
        }
      }
    }
    if (!self.isAdmitted()) {
      synchronized (lock) {
        checkOpen();
      }
      throw new RejectedExecutionException(
          "interrupted while waiting for room in the queue", new InterruptedException());
    }
  }

  private void awaitEnd(Waiter self, long nanos) {
    long start = System.nanoTime();
    boolean interrupted = false;
    try {
      long left;
      do {
        interrupted |= Thread.interrupted();
        left = nanos == NEVER ? NEVER : nanos - (System.nanoTime() - start);
      } while (left > 0 && driveOrSleep(self, left));
    } finally {
      synchronized (lock) {
        waiters.remove(self);
      }
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** Does a step if that falls to {@code self}, or else sleeps. Returns whether to go on. */
  private boolean driveOrSleep(Waiter self, long nanos) {
    synchronized (lock) {
      if (self.wantsRoom ? isDoneWaitingForRoom(self) : ended) {
        return false;
      }
      self.clearSignal();
      if (waiters.isDriver(self)) {
        long untilStep = stepping == null ? nanosUntilDue() : NEVER;
        nanos = Math.min(nanos, Math.min(untilStep, DRIVER_MAX_SLEEP));
      }
    }
    if (nanos == 0) {
      step(/* byOwner= */ false);
    } else {
      self.sleep(nanos);
    }
    return true;
  }

  /** An interrupted thread does no step, where its interrupt would fail other threads' messages. */
  @GuardedBy("lock")
  private boolean isDoneWaitingForRoom(Waiter self) {
    return self.isAdmitted() || state.closed || failure != null || self.thread.isInterrupted();
  }

  /** Returns a stage that completes once {@code hasRoom} holds, and fails if the queue closes. */
  protected final CompletionStage<Void> requestRoom(Predicate<S> hasRoom) {
    return RoomRequests.make(this, hasRoom);
  }

  // Closing and ending.

  @Override
  public final void close() {
    closeWithin(NEVER);
  }

  @Override
  public final void close(Duration patience) {
    closeWithin(RunOptions.nanos("patience", patience, 0));
  }

  private void closeWithin(long nanos) {
    StackRoom.require();
    Waiter self = new Waiter(Thread.currentThread(), /* wantsRoom= */ false);
    synchronized (lock) {
      change(state -> state.close(/* finish= */ nanos > 0));
      waiters.signalAll();
      if (nanos > 0 && isOwnThread()) {
        schedule.giveUpWithin(nanos);
        return;
      }
      waiters.add(self);
    }
    awaitEnd(self, nanos);
    end();
    Waiter exiting;
    synchronized (lock) {
      if (!ended) {
        return;
      }
      // After a failure, that thread may be in System.exit, and this one in a shutdown hook.
      exiting = isSound() ? runner : null;
    }
    if (exiting != null && !exiting.thread.equals(self.thread)) {
      exiting.awaitExit(nanos);
    }
    completeTerminated();
  }

  @GuardedBy("lock")
  private boolean isOver() {
    return !isSound() || state.isFinished() || schedule.untilGivingUp() == 0;
  }

  /** Fails whatever is still held. If an error cuts this short, the next step or close does it. */
  private void end() {
    Thread current = Thread.currentThread();
    synchronized (lock) {
      if (ended || ending != null) {
        return;
      }
      ending = current;
    }
    boolean done = false;
    try {
      failWhatIsHeld();
      done = true;
    } catch (Throwable e) {
      fail(e);
      throw e;
    } finally {
      synchronized (lock) {
        ending = null;
        ended = done;
        waiters.signalAll();
      }
    }
    completeTerminated();
  }

  private void failWhatIsHeld() {
    QueueClosedException cause;
    Runnable failResults;
    List<CompletableFuture<Void>> requests;
    synchronized (lock) {
      if (isSound() && state.isFinished()) {
        return;
      }
      if (abandoned == null) {
        abandoned =
            failure == null
                ? new QueueClosedException("the queue was closed before this was done", null)
                : closedException();
      }
      cause = abandoned;
      failResults = abandon(state, cause);
      requests = List.copyOf(state.roomRequests.keySet());
      waiters.signalAll();
    }
    failResults.run();
    requests.forEach(request -> request.completeExceptionally(cause));
  }

  private void completeTerminated() {
    Throwable cause;
    synchronized (lock) {
      cause = failure;
    }
    if (!terminated.isDone()) {
      var unused =
          cause == null ? terminated.complete(null) : terminated.completeExceptionally(cause);
    }
  }

  @Override
  public final CompletionStage<Void> terminated() {
    return terminated.copy();
  }
}
