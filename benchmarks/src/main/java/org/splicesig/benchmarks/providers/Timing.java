package org.splicesig.benchmarks.providers;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.math.Quantiles;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** One key's times, gathered a turn at a time so that keys can take turns. */
final class Timing {
  enum Operation {
    SIGN,
    VERIFY,
    /** Checking a sound signature against other bytes, again and again. */
    REFUSE
  }

  private static final int CHECKPOINT_BYTES = 110;
  private static final long TURN_NANOS = MILLISECONDS.toNanos(50);

  private final RootProvider.Key key;
  private final Operation operation;
  private final Random random = new Random(1);
  private final byte[] data = new byte[CHECKPOINT_BYTES];
  private final byte[] signature;
  private final List<Double> micros = new ArrayList<>();

  Timing(RootProvider.Key key, Operation operation) throws GeneralSecurityException {
    this.key = key;
    this.operation = operation;
    this.signature = key.sign(data);
    if (operation == Operation.REFUSE) {
      data[0] ^= 1;
    }
  }

  void takeTurn(boolean counted) throws GeneralSecurityException {
    long start = System.nanoTime();
    long elapsed;
    int count = 0;
    do {
      once();
      count++;
      elapsed = System.nanoTime() - start;
    } while (elapsed < TURN_NANOS);
    if (counted) {
      micros.add(elapsed / 1e3 / count);
    }
  }

  private void once() throws GeneralSecurityException {
    if (operation == Operation.SIGN) {
      // How many attempts an ML-DSA signature takes depends on what is signed.
      random.nextBytes(data);
      key.sign(data);
    } else if (key.verify(data, signature) != (operation == Operation.VERIFY)) {
      throw new IllegalStateException("a wrong verdict");
    }
  }

  double medianMicros() {
    return Quantiles.median().compute(micros);
  }
}
