package org.splicesig.cli.flow;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import org.splicesig.cli.ExitStatus;

/** Reports exactly once as a command ends: on closing, or on SIGINT or SIGTERM. */
final class FinalReport implements AutoCloseable {
  /** How long a signal waits for the command, whose output may be blocked for good. */
  private static final Duration GRACE = Duration.ofSeconds(2);

  private final Runnable report;
  private final CountDownLatch reported = new CountDownLatch(1);
  private final Thread hook;

  /** On a signal, {@code stop} asks the command to finish what it has and close this. */
  FinalReport(Runnable stop, Runnable report) {
    this.report = report;
    hook = new Thread(() -> onSignal(stop));
    Runtime.getRuntime().addShutdownHook(hook);
  }

  private void onSignal(Runnable stop) {
    stop.run();
    if (!Uninterruptibles.awaitUninterruptibly(reported, GRACE)) {
      // Standard error may be the same blocked pipe, which must not keep the process alive.
      var reporter = new Thread(this::reportOnce);
      reporter.start();
      Uninterruptibles.joinUninterruptibly(reporter, GRACE);
    }
    // Java would end with 128 plus the signal's number, which supervisors take for a failure.
    Runtime.getRuntime().halt(ExitStatus.OK);
  }

  private synchronized void reportOnce() {
    if (reported.getCount() > 0) {
      report.run();
      reported.countDown();
    }
  }

  @Override
  public void close() {
    reportOnce();
    try {
      Runtime.getRuntime().removeShutdownHook(hook);
    } catch (IllegalStateException signalled) {
      // The hook is running, and ends the process.
    }
  }
}
