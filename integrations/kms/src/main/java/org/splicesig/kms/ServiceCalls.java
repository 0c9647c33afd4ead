package org.splicesig.kms;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.DoubleSupplier;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.kms.ServiceFault.Remedy;

/**
 * Decides when a request goes to a service, and whether it is tried again. The quota and the
 * back-off hold across calls and threads, so a queue's next batch does not start afresh.
 */
final class ServiceCalls {
  /** For one request, from connecting to the answer's last byte. */
  static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(10);

  private static final long FIRST_PAUSE = MILLISECONDS.toNanos(100);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(2);
  private static final long LONGEST_RETRY_AFTER = SECONDS.toNanos(60);

  /** Well inside a queue's deadline, so that its batch fails with the service's own reason. */
  private static final long PAUSES_OF_A_CALL = SECONDS.toNanos(3);

  private static final long LENGTH_OF_A_CALL = 2 * REQUEST_TIMEOUT.toNanos();

  interface Attempt<T> {
    T make() throws ServiceFault, InterruptedException;
  }

  interface Sleep {
    void nanos(long nanos) throws InterruptedException;
  }

  private final long period;
  private final LongSupplier clock;
  private final Sleep sleep;
  private final DoubleSupplier random;

  @GuardedBy("this")
  private long quotaAllowsAt;

  @GuardedBy("this")
  private long pausedUntil;

  @GuardedBy("this")
  private long nextPause = FIRST_PAUSE;

  @GuardedBy("this")
  private @Nullable ServiceFault pausedBy;

  ServiceCalls(double perSecond, LongSupplier clock, Sleep sleep, DoubleSupplier random) {
    this.period = (long) Math.ceil(1e9 / perSecond);
    this.clock = clock;
    this.sleep = sleep;
    this.random = random;
    quotaAllowsAt = pausedUntil = clock.getAsLong();
  }

  static ServiceCalls inRealTime(double perSecond) {
    return new ServiceCalls(
        perSecond,
        System::nanoTime,
        NANOSECONDS::sleep,
        () -> ThreadLocalRandom.current().nextDouble());
  }

  static double requireRate(double perSecond) {
    if (!(perSecond >= 1e-6)) {
      throw new IllegalArgumentException("the calls a second must be 0.000001 or more");
    }
    return perSecond;
  }

  /** Returns the first answer, or throws the last fault once trying again is of no use. */
  <T> T call(Attempt<T> attempt) throws ServiceFault, InterruptedException {
    long start = clock.getAsLong();
    long paused = 0;
    boolean renewed = false;
    while (true) {
      long pause = pause(PAUSES_OF_A_CALL - paused);
      paused += pause;
      sleep.nanos(pause);
      for (long wait = takeTurn(); wait > 0; wait = takeTurn()) {
        sleep.nanos(wait);
      }
      try {
        T answer = attempt.make();
        succeeded();
        return answer;
      } catch (ServiceFault fault) {
        if (fault.remedy() == Remedy.NEW_CREDENTIAL && !renewed) {
          renewed = true;
          continue;
        }
        backOff(fault);
        if (fault.remedy() != Remedy.WAIT || clock.getAsLong() - start >= LENGTH_OF_A_CALL) {
          throw fault;
        }
      }
    }
  }

  /** Returns what is left of the back-off, or throws its cause if that is over {@code most}. */
  private synchronized long pause(long most) throws ServiceFault {
    long left = Math.max(0, pausedUntil - clock.getAsLong());
    if (pausedBy != null && left > most) {
      throw new ServiceFault(
          Remedy.WAIT, String.valueOf(pausedBy.getMessage()), Duration.ZERO, pausedBy.getCause());
    }
    return left;
  }

  /** Counts a request and returns 0, or returns the time until the quota allows one. */
  private synchronized long takeTurn() {
    long now = clock.getAsLong();
    if (quotaAllowsAt - now > 0) {
      return quotaAllowsAt - now;
    }
    quotaAllowsAt = now + period;
    return 0;
  }

  private synchronized void succeeded() {
    nextPause = FIRST_PAUSE;
  }

  /** The pause is random, so that servers which share a quota do not come back together. */
  private synchronized void backOff(ServiceFault fault) {
    long own = (long) (nextPause * (1 + random.getAsDouble()) / 2);
    long asked = Math.min(fault.retryAfter().toNanos(), LONGEST_RETRY_AFTER);
    long until = clock.getAsLong() + Math.max(own, asked);
    if (until - pausedUntil > 0) {
      pausedUntil = until;
      pausedBy = fault;
    }
    nextPause = Math.min(2 * nextPause, LONGEST_PAUSE);
  }
}
