package org.splicesig.cli.verify;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import java.io.BufferedOutputStream;
import java.io.Flushable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.Optional;
import org.splicesig.KeyId;
import org.splicesig.Verdict;
import org.splicesig.VerifyStats;
import org.splicesig.cli.Text;

/** Writes a line of JSON for each verdict, and counts them. */
final class VerdictWriter implements OrderedVerifier.Sink, Flushable {
  private final JsonFactory factory = new JsonFactory().setRootValueSeparator(null);
  private final JsonGenerator json;
  private final boolean withEvidence;
  private long messages;
  private long notValid;
  private String firstNotValid = "";

  VerdictWriter(OutputStream out, boolean withEvidence) throws IOException {
    json = factory.createGenerator(new BufferedOutputStream(out, 1 << 16));
    this.withEvidence = withEvidence;
  }

  @Override
  public void accept(long line, Verdict verdict) throws IOException {
    messages++;
    json.writeStartObject();
    json.writeNumberField("line", line);
    json.writeStringField("verdict", verdict.name());
    if (verdict instanceof Verdict.Valid valid) {
      writeSigner(valid.origin(), valid.keyId());
      if (withEvidence) {
        byte[] evidence = valid.evidence().signature();
        json.writeStringField("evidence", Base64.getEncoder().encodeToString(evidence));
      }
    } else {
      writeRejection(verdict);
      if (notValid++ == 0) {
        firstNotValid = "line " + line + ": " + verdict.name() + ": " + verdict.reason();
      }
    }
    json.writeEndObject();
    json.writeRaw('\n');
  }

  private void writeRejection(Verdict verdict) throws IOException {
    if (verdict instanceof Verdict.Invalid invalid) {
      writeSigner(invalid.origin(), invalid.keyId());
    } else if (verdict instanceof Verdict.Revoked revoked) {
      writeSigner(revoked.origin(), revoked.keyId());
    } else if (verdict instanceof Verdict.UnknownKey unknown) {
      writeSigner(unknown.origin(), unknown.keyId());
    }
    json.writeStringField("reason", verdict.reason());
  }

  private void writeSigner(String origin, KeyId keyId) throws IOException {
    json.writeStringField("origin", origin);
    json.writeStringField("key_id", keyId.toString());
  }

  @Override
  public void flush() throws IOException {
    json.flush();
  }

  /** Returns the first line that was not valid and how many were, or nothing if all were valid. */
  Optional<String> complaint() {
    if (notValid == 0) {
      return Optional.empty();
    }
    return Optional.of(
        Text.format(
            "%s (not valid: %,d of %s)", firstNotValid, notValid, Text.count(messages, "message")));
  }

  /** Writes the totals, as one line. */
  void writeReport(VerifyStats stats, OutputStream out) throws IOException {
    try (JsonGenerator report = factory.createGenerator(out)) {
      report.writeStartObject();
      report.writeNumberField("messages", messages);
      report.writeNumberField("valid", messages - notValid);
      report.writeNumberField("invalid", notValid);
      report.writeNumberField("root_checks", stats.rootChecks());
      report.writeNumberField("forks", stats.forks());
      report.writeEndObject();
      report.writeRaw('\n');
    }
  }
}
