package org.splicesig.schemes.measure;

import static org.splicesig.schemes.internal.progressive.ProgressiveScheme.DEFAULT_ERROR_BITS;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleConsumer;

/** The microseconds that a scheme's plain and progressive checks take, to accept and to reject. */
public record CheckTimes(
    Facts facts, double plain, double plainInvalid, double valid, double invalid) {

  /**
   * A scheme at the default bound.
   *
   * @param errorBoundLog2 negative infinity if the check is exact
   * @param plainSignatureBytes the length of the signature that the plain check needs
   */
  public record Facts(
      String name, int steps, double errorBoundLog2, int signatureBytes, int plainSignatureBytes) {
    public boolean exact() {
      return Double.isInfinite(errorBoundLog2);
    }

    /** Returns a bound that JSON can hold. An exact check meets the one that was asked for. */
    public double finiteBoundLog2() {
      // Rounded up, so that it stays a bound.
      return exact() ? -DEFAULT_ERROR_BITS : Math.ceil(100 * errorBoundLog2) / 100;
    }
  }

  /** Times the four checks in turns, for about {@code each} each. */
  public static CheckTimes of(SampleSignatures samples, Duration each, DoubleConsumer progress) {
    Facts facts = samples.facts();
    InterleavedTimer timer = InterleavedTimer.onThisThread();
    InterleavedTimer.Operation plain = timer.add(facts.name() + " plain", samples::plainAccepts);
    InterleavedTimer.Operation plainInvalid =
        timer.add(facts.name() + " plain invalid", samples::plainRejects);
    InterleavedTimer.Operation valid = timer.add(facts.name() + " valid", samples::accepts);
    InterleavedTimer.Operation invalid = timer.add(facts.name() + " invalid", samples::rejects);
    timer.run(each, progress);
    return new CheckTimes(
        facts, plain.micros(), plainInvalid.micros(), valid.micros(), invalid.micros());
  }

  /** Returns a table for a terminal. */
  public static String table(List<CheckTimes> timings) {
    StringBuilder text =
        new StringBuilder(
            """
                                              plain, µs    progressive, µs    times as fast
                                           valid  invalid    valid  invalid   valid invalid steps     error   bytes
            """);
    timings.forEach(timing -> text.append(timing.row()));
    return text.append(
            """

            An invalid signature is the forgery that takes longest to reject. Both ratios are to the
            plain check of a valid signature.
            """)
        .toString();
  }

  private String row() {
    return String.format(
        Locale.ROOT,
        "%-27s %,8.1f %,8.1f %,8.1f %,8.1f %7.1f %7.1f %5d %9s %,7d\n",
        facts.name(),
        plain,
        plainInvalid,
        valid,
        invalid,
        plain / valid,
        plain / invalid,
        facts.steps(),
        facts.exact() ? "none" : "2^" + facts.finiteBoundLog2(),
        facts.signatureBytes());
  }
}
