package org.splicesig.cli.demo;

import static java.util.stream.Collectors.joining;

import java.math.BigDecimal;
import java.math.MathContext;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.cli.Text;
import org.splicesig.history.AuditReport;

/** The demo's words and its table. It measures nothing. */
final class DemoPage {
  private static final String ROW = "%-10s %-8s %9s %11s %11s %9s %9s %10s\n";
  private static final String STEP = "  %-55s %7s %8s\n";

  private DemoPage() {}

  static String introduction(Sample sample) {
    return Text.format(
        "Signing %s%s of %s, %,d bytes on average, with new keys.\n\n",
        sample.whole() ? "the " : "the first ",
        Text.count(sample.lines().size(), "line"),
        Text.printable(sample.name()),
        sample.bytes() / sample.lines().size());
  }

  static String change(byte[] signed, Verdict onSigned, byte[] changed, Verdict onChanged) {
    return Text.format(
        """
        A changed message is caught:
          %-8s %s
          %-8s %s

        """,
        onSigned.name(), Text.preview(signed), onChanged.name(), Text.preview(changed));
  }

  static String heading() {
    return Text.format(ROW, "", "", "", "signed", "verified", "roots", "roots", "signature")
        + Text.format(
            ROW, "key", "mode", "messages", "a second", "a second", "signed", "checked", "bytes");
  }

  static String row(ModeTimer trial, ModeTimes tally) {
    return Text.format(
        ROW,
        trial.key().verifyingKey().algorithm(),
        (trial.bundled() ? "bundled" : trial.mode()) + (tally.cutShort() ? "*" : ""),
        Text.format("%,d", tally.messages()),
        rate(tally.messages(), tally.signNanos()),
        rate(tally.messages(), tally.verifyNanos()),
        Text.format("%,d", tally.rootSignatures()),
        Text.format("%,d", tally.rootChecks()),
        Text.format("%,.0f", (double) tally.signatureBytes() / tally.messages()));
  }

  /** So short a run is good for two digits at most. */
  private static String rate(long messages, long nanos) {
    double rate = messages * 1e9 / Math.max(1, nanos);
    return Text.format("%,.0f", BigDecimal.valueOf(rate).round(new MathContext(2)));
  }

  static String notes(Sample sample, ModeTimes total, String provider) {
    return Text.format(
        """

        Valid: %,d of %s.
        Roots were signed and checked by %s.

        Each row ran on one thread for a fraction of a second, after a warm-up, in
        rounds of %s%s and batches of %,d.
        %s\
        Signature bytes are for one message. "bundled" is spliced, with one signature
        for each batch, from which anyone can cut a single message's.
        """,
        total.valid(),
        Text.count(total.messages(), "message"),
        Text.printable(provider),
        Text.count(sample.roundSize(), "message"),
        sample.roundSize() > sample.lines().size() ? " (the lines, repeated)" : "",
        sample.batchSize(),
        total.cutShort() ? "* Stopped by the clock before the end of a round.\n" : "");
  }

  static String relayHeading() {
    return Text.format(
        "\nThree gateways on loopback. %s has %s's key, and no link with it.\n",
        ForwardingDemo.C, ForwardingDemo.A);
  }

  static String relay(Sample sample, ForwardingDemo.Outcome outcome) {
    String steps =
        Text.format(
            """
              %1$s wrote %4$s to %2$s
              %2$s read %5$,d, and forwarded %6$,d to %3$s
              %3$s read %7$,d, and found %8$,d unchanged and signed by %1$s
            """,
            ForwardingDemo.A,
            ForwardingDemo.B,
            ForwardingDemo.C,
            sample.excerptIsCut()
                ? "the start of the first line"
                : Text.count(outcome.written().size(), "line"),
            outcome.readAtB(),
            outcome.forwarded(),
            outcome.readAtC().size(),
            outcome.proven());
    if (outcome.readAtC().isEmpty()) {
      return steps;
    }
    SignedMessage first = outcome.readAtC().get(0);
    return steps
        + Text.format(
            "  %-8s %s\n",
            outcome.verdicts().get(0).verdict(),
            Text.preview(first.message().bytes().orElseThrow()));
  }

  static String theftHeading() {
    return Text.format(
        "\nA stolen key. %s writes to %s, and a thief does too, with its key.\n",
        ForwardingDemo.A, ForwardingDemo.B);
  }

  static String theft(TheftDemo.Outcome outcome) {
    StringBuilder page = new StringBuilder(Text.format(STEP, "", "valid", "revoked"));
    page.append(step("the thief's message arrives", outcome.robbed()))
        .append(step(ForwardingDemo.B + " revokes the key", outcome.revoked()))
        .append(
            step(
                ForwardingDemo.A
                    + " seals its history with a new "
                    + TheftDemo.NEW_ALGORITHM
                    + " key",
                outcome.recovered()));
    outcome.recovered().revoked().stream()
        .findFirst()
        .ifPresent(
            first ->
                page.append(
                    Text.format(
                        "  %-8s %s\n", "revoked", Text.preview(first.bytes().orElseThrow()))));
    return page
        + Text.format(
            """

            An auditor, with only the public keys, checks %1$s's archive:
              %2$s
            %1$s removes a line, and signs the archive again:
              %3$s
            """,
            ForwardingDemo.B, audit(outcome.whole()), audit(outcome.shortened()));
  }

  private static String step(String what, TheftDemo.Standing standing) {
    return Text.format(STEP, what, standing.valid().size(), standing.revoked().size());
  }

  private static String audit(AuditReport report) {
    String detail =
        report instanceof AuditReport.Genuine genuine
            ? genuine.origins().entrySet().stream()
                .map(
                    part ->
                        Text.count(part.getValue().messages(), "message") + " of " + part.getKey())
                .collect(joining(", "))
            : ((AuditReport.Invalid) report).reason();
    return Text.format("%-8s %s", report.verdict(), detail);
  }
}
