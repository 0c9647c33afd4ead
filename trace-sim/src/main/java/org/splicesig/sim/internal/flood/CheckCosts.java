package org.splicesig.sim.internal.flood;

import java.time.Duration;
import java.util.List;
import java.util.function.DoubleConsumer;
import org.splicesig.schemes.measure.CheckTimes;
import org.splicesig.schemes.measure.SampleSignatures;
import org.splicesig.sim.internal.cost.CostMeter;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.splice.SigningMode;

/**
 * One way to check a scheme's roots, and what it costs in microseconds.
 *
 * @param queueUs what the verifier spends on any message beside its root check
 */
public record CheckCosts(
    String check, int signatureBytes, double acceptUs, double rejectUs, double queueUs) {

  /**
   * Measures three on this machine: the plain check; the progressive one, as if a forgery took as
   * many steps as a genuine root; and the progressive one as it is. The last two differ by early
   * rejection alone.
   */
  public static List<CheckCosts> measure(String scheme, Duration each, DoubleConsumer progress) {
    CheckTimes timing = CheckTimes.of(SampleSignatures.generate(scheme), each, progress);
    int plainBytes = timing.facts().plainSignatureBytes();
    int bytes = timing.facts().signatureBytes();
    double queue = queueUs(bytes, each);
    double plainQueue = plainBytes == bytes ? queue : queueUs(plainBytes, each);
    return List.of(
        new CheckCosts("plain", plainBytes, timing.plain(), timing.plainInvalid(), plainQueue),
        new CheckCosts("every step", bytes, timing.valid(), timing.valid(), queue),
        new CheckCosts("progressive", bytes, timing.valid(), timing.invalid(), queue));
  }

  private static double queueUs(int signatureBytes, Duration each) {
    return CostMeter.verifying(SigningMode.SIMPLE, signatureBytes, each.dividedBy(4)) / 1e3;
  }

  /** Returns the roots a second that fill a core, with this many forged for each genuine one. */
  double capacity(double forgeries) {
    return 1e6 / (queueUs + (acceptUs + forgeries * rejectUs) / (1 + forgeries));
  }

  /** Signing is the peers' work, and costs the verifier nothing. */
  Costs costs() {
    long queue = Math.round(1e3 * queueUs);
    var message = new Costs.ByMode(queue, queue, queue);
    long accept = Math.round(1e3 * acceptUs);
    long reject = Math.round(1e3 * rejectUs);
    return new Costs("a flood's", check, signatureBytes, 0, accept, reject, 0, message, message);
  }
}
