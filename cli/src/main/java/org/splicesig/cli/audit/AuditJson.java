package org.splicesig.cli.audit;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import java.io.IOException;
import java.io.StringWriter;
import java.util.Map;
import java.util.Optional;
import org.splicesig.history.AuditReport;
import org.splicesig.history.Seal;

/** An audit's report as one JSON object. */
final class AuditJson {
  /** In ASCII, since the conversation's name is anybody's text and may go to a terminal. */
  private static final JsonFactory FACTORY =
      JsonFactory.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();

  private AuditJson() {}

  static String of(AuditReport report) throws IOException {
    var text = new StringWriter();
    try (JsonGenerator json = FACTORY.createGenerator(text)) {
      json.writeStartObject();
      json.writeStringField("verdict", report.verdict());
      if (report instanceof AuditReport.Invalid invalid) {
        json.writeStringField("reason", invalid.reason());
      } else if (report instanceof AuditReport.Genuine genuine) {
        write(genuine, json);
      }
      json.writeEndObject();
    }
    return text.toString();
  }

  private static void write(AuditReport.Genuine report, JsonGenerator json) throws IOException {
    json.writeStringField("conversation", report.conversation());
    json.writeStringField("exporter", report.exporter());
    json.writeNumberField("branches", report.branches());
    json.writeObjectFieldStart("origins");
    for (Map.Entry<String, AuditReport.Part> origin : report.origins().entrySet()) {
      AuditReport.Part part = origin.getValue();
      Optional<Seal> seal = part.sealed().map(AuditReport.Voucher::seal);
      json.writeObjectFieldStart(origin.getKey());
      json.writeNumberField("messages", part.messages());
      json.writeNumberField("erased", part.erased());
      json.writeNumberField("unsealed", part.unsealed());
      json.writeStringField("audience", seal.map(Seal::audience).orElse(null));
      json.writeStringField("sealed_at", seal.map(each -> each.time().toString()).orElse(null));
      if (part.ignoredBranches() > 0) {
        json.writeNumberField("ignored_branches", part.ignoredBranches());
      }
      json.writeEndObject();
    }
    json.writeEndObject();
  }
}
