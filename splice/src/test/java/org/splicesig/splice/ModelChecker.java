package org.splicesig.splice;

import static org.jetbrains.lincheck.datastructures.ManagedStrategyGuaranteeKt.forClasses;

import java.util.concurrent.atomic.AtomicReference;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;

/**
 * Runs a scenario under Lincheck, which switches between its threads at their locks and shared
 * fields, in another order each time. An order in which it throws, or in which every thread waits,
 * fails with a trace. Time stands still there, so no timeout can hide a lost wake-up.
 */
public final class ModelChecker {
  /** How many orders to try. {@code -Dsplicesig.schedules} asks for more. */
  private static final int SCHEDULES = Integer.getInteger("splicesig.schedules", 40);

  /** Code that neither locks nor signals, and calls none that does, so it need not be followed. */
  private static final String[] IGNORED = {
    "java.security.",
    "org.splicesig.Outgoing",
    "org.splicesig.TrustedKeys",
    "com.google.common.util.concurrent.ThreadFactoryBuilder",
    "org.splicesig.internal.format.",
    "org.splicesig.internal.run.Schedule",
    "org.splicesig.internal.run.StackRoom",
    "org.splicesig.internal.sign.OpenBatch",
    "org.splicesig.internal.sign.Salts",
    "org.splicesig.internal.sign.SignedTree",
    "org.splicesig.internal.tree.",
    "org.splicesig.internal.value.",
    "org.splicesig.internal.verify.EagerSettler",
    "org.splicesig.internal.verify.Key",
    "org.splicesig.internal.verify.Outbox",
    "org.splicesig.internal.verify.RootCheck",
    "org.splicesig.internal.verify.SettlingRound",
    "org.splicesig.internal.verify.VerifyEngine",
    "org.splicesig.spi.Chain"
  };

  /**
   * Code in which a thread is switched only if it must wait. A switch under the lock would be a
   * wasted try, and outside such code a parked thread wakes by itself, so sleepers would spin.
   */
  private static final String[] MUTED = {
    "java.util.",
    "org.splicesig.internal.run.Waiter",
    "org.splicesig.internal.sign.SignEngine",
    "org.splicesig.internal.sign.SignState",
    "org.splicesig.internal.verify.Entry",
    "org.splicesig.internal.verify.VerifyState",
    "org.splicesig.internal.verify.WaitingLines"
  };

  /** Lincheck makes instances of this class itself. */
  private static Runnable scenario;

  /** What a scenario must do, as Lincheck sees it: return. */
  public static final class Specification {
    public void run() {}
  }

  @Operation
  public void run() {
    scenario.run();
  }

  static synchronized void check(Runnable toCheck) {
    scenario = toCheck;
    // Loading a class or linking a lambda is very slow under Lincheck, so it is done beforehand.
    toCheck.run();
    new ModelCheckingOptions()
        .iterations(1)
        .invocationsPerIteration(SCHEDULES)
        .threads(1)
        .actorsPerThread(1)
        .actorsBefore(0)
        .actorsAfter(0)
        .minimizeFailedScenario(false)
        // Code that the JDK runs once, such as linking a lambda, would pass for a livelock.
        .loopBound(10_000)
        .recursionBound(1_000)
        // Its default of seconds fails on a busy machine. A deadlock is found without a clock.
        .invocationTimeout$lincheck(240_000)
        .sequentialSpecification(Specification.class)
        .addGuarantee(
            forClasses((String name) -> startsWithAny(name, IGNORED)).allMethods().ignore())
        .addGuarantee(
            forClasses((String name) -> startsWithAny(name, MUTED)).allMethods().mute$lincheck())
        .check(ModelChecker.class);
  }

  /** Asked at every call, where a stream, which Lincheck has instrumented too, would be slow. */
  private static boolean startsWithAny(String name, String[] prefixes) {
    for (String prefix : prefixes) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return false;
  }

  /**
   * Makes a queue's thread. Lincheck instruments a class as it sees the code reach it, and with the
   * task passed straight to the thread it misses some, and reports hangs that it cannot repeat.
   */
  static Thread newThread(Runnable task) {
    return new Thread(() -> task.run());
  }

  /** Runs each task on a thread of its own, waits for them all, and throws what one threw. */
  static void race(Runnable... tasks) {
    AtomicReference<Throwable> thrown = new AtomicReference<>();
    Thread[] threads = new Thread[tasks.length];
    for (int i = 0; i < tasks.length; i++) {
      Runnable task = tasks[i];
      threads[i] =
          new Thread(
              () -> {
                try {
                  task.run();
                } catch (RuntimeException | AssertionError e) {
                  thrown.set(e);
                }
              });
      threads[i].start();
    }
    for (Thread thread : threads) {
      try {
        thread.join();
      } catch (InterruptedException e) {
        throw new AssertionError(e);
      }
    }
    if (thrown.get() != null) {
      throw new AssertionError(thrown.get());
    }
  }
}
