package org.splicesig.benchmarks.providers;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import org.splicesig.Algorithm;

/** What a new JVM pays to make an Ed25519 key, sign once and verify once. */
public final class FirstUse {
  private static final int RUNS = 5;

  private FirstUse() {}

  /** Prints the milliseconds that the named contender takes. */
  public static void main(String[] args) throws GeneralSecurityException {
    byte[] data = {1};
    long start = System.nanoTime();
    RootProvider.Key key = RootProvider.valueOf(args[0]).generate(Algorithm.ED25519).orElseThrow();
    if (!key.verify(data, key.sign(data))) {
      throw new IllegalStateException("a wrong verdict");
    }
    System.out.println((System.nanoTime() - start) / 1e6);
  }

  static double medianMillis(RootProvider contender) throws IOException {
    double[] millis = new double[RUNS];
    for (int run = 0; run < RUNS; run++) {
      Process jvm =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "--enable-native-access=ALL-UNNAMED",
                  "-cp",
                  System.getProperty("java.class.path"),
                  FirstUse.class.getName(),
                  contender.name())
              .redirectError(ProcessBuilder.Redirect.INHERIT)
              .start();
      millis[run] = Double.parseDouble(new String(jvm.getInputStream().readAllBytes(), UTF_8));
    }
    return Quantiles.median().compute(millis);
  }
}
