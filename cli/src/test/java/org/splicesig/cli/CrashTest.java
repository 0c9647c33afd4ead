package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.splicesig.cli.main.Splicesig;

class CrashTest {
  /** Runs a command that waits for input, while another thread dies and a hook never ends. */
  public static final class Main {
    public static void main(String[] args) {
      Runtime.getRuntime().addShutdownHook(new Thread(new Semaphore(0)::acquireUninterruptibly));
      new Thread(
              () -> {
                while (Thread.getDefaultUncaughtExceptionHandler() == null) {
                  LockSupport.parkNanos(10_000_000);
                }
                throw new StackOverflowError("of this test");
              })
          .start();
      Splicesig.main(new String[] {"inspect"});
    }
  }

  @Test
  void anErrorOnAnyThreadEndsTheProcess() throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName())
            .start();
    try {
      assertThat(process.waitFor(2, TimeUnit.MINUTES)).isTrue();
      assertThat(process.exitValue()).isEqualTo(70);
      assertThat(new String(process.getErrorStream().readAllBytes(), UTF_8))
          .contains("splicesig: internal error: java.lang.StackOverflowError: of this test");
    } finally {
      process.destroyForcibly();
    }
  }
}
