package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.requireOneLine;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Set;
import java.util.zip.GZIPOutputStream;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.history.ArchiveWriter;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;
import org.splicesig.history.SaltedMessage;

/**
 * An archive as it is, or with an end that a dishonest exporter signs for whatever lines there are.
 * What passes must show, to Jackson's own reading, just what the origin sealed.
 */
public final class ArchiveTarget implements Target {
  private static final String EXPORTER = "b.example";
  private static final SigningKey EXPORTERS_KEY = Samples.key(2);
  private static final int AS_IT_IS = 0;
  private static final int SIGNED_AGAIN = 1;

  private final SampleHistory history = new SampleHistory(1);
  private final SampleHistory fork = new SampleHistory(2);
  private final ObjectMapper jackson = new ObjectMapper();
  private final Audit audit =
      new Audit()
          .trust(Samples.ORIGIN, Samples.KEY.verifyingKey())
          .trust(EXPORTER, EXPORTERS_KEY.verifyingKey());

  @Override
  public List<byte[]> seeds() throws IOException {
    byte[] sealed = write(/* withExtras= */ false);
    var zipped = new ByteArrayOutputStream();
    try (var out = new GZIPOutputStream(zipped)) {
      out.write(sealed);
    }
    String text = new String(sealed, UTF_8);
    return List.of(
        Input.seed(sealed, AS_IT_IS),
        Input.seed(zipped.toByteArray(), AS_IT_IS),
        Input.seed("\ufeff" + text.replace("\n", "\r\n\r\n"), AS_IT_IS),
        Input.seed(withoutEnd(sealed), SIGNED_AGAIN),
        Input.seed(withoutEnd(write(/* withExtras= */ true)), SIGNED_AGAIN));
  }

  private byte[] write(boolean withExtras) throws IOException {
    var out = new ByteArrayOutputStream();
    var archive = new ArchiveWriter(out, SampleHistory.ROOM, EXPORTER);
    if (withExtras) {
      var key = Samples.KEY.verifyingKey();
      archive.keys(
          """
          {"format":1,"origin":"a.example","n":[1.5e3],
           "keys":[{"key_id":"%s","public_key":"%s","status":"current"}]}
          """
              .formatted(key.id(), Base64.getEncoder().encodeToString(key.encoded()))
              .getBytes(UTF_8));
      archive.signed(fork.signed.get(0));
    }
    archive.leaf(Samples.ORIGIN, history.messages.get(0).leafHash());
    for (int size = 2; size <= 5; size++) {
      archive.message(Samples.ORIGIN, history.messages.get(size - 1));
      if (size == 2 || size == 5) {
        archive.seal(history.seal(size), null);
      }
      if (size == 3 && withExtras) {
        archive.branch(fork.seal(size), null);
      }
    }
    archive.end(ArchiveTarget::signAsExporter);
    return out.toByteArray();
  }

  private static String withoutEnd(byte[] archive) {
    String text = new String(archive, UTF_8);
    return text.substring(0, text.indexOf("{\"end\""));
  }

  private static SignedMessage signAsExporter(Message lines) {
    return SampleHistory.sign(EXPORTER, EXPORTERS_KEY, 0, List.of(Outgoing.of(lines))).cut(0);
  }

  @Override
  public boolean run(Input input) throws IOException {
    boolean signAgain = input.below(2) == SIGNED_AGAIN;
    byte[] lines = input.rest();
    byte[] archive = lines;
    if (signAgain) {
      SignedMessage end = signAsExporter(Message.of(lines, ArchiveWriter.CONTEXT).withoutBytes());
      archive = Bytes.concat(lines, ("{\"end\":" + MessageJson.toJson(end) + "}").getBytes(UTF_8));
    }
    AuditReport report = audit.check(new ByteArrayInputStream(archive));
    if (report instanceof AuditReport.Invalid invalid) {
      requireOneLine(invalid.reason());
      return false;
    }
    var genuine = (AuditReport.Genuine) report;
    require(Set.of(Samples.ORIGIN).containsAll(genuine.origins().keySet()), "one origin wrote");
    if (!genuine.origins().isEmpty()) {
      requireEqual(SampleHistory.ROOM, genuine.conversation(), "it wrote in one conversation");
    }
    if (signAgain) {
      requireAsSealed(new String(lines, UTF_8), genuine);
    }
    return true;
  }

  private void requireAsSealed(String lines, AuditReport.Genuine report) throws IOException {
    List<byte[]> shown = new ArrayList<>();
    for (String line : Splitter.on('\n').omitEmptyStrings().split(lines)) {
      JsonNode json = jackson.readTree(line);
      require(!json.has("signed") || !report.isSealed(), "a loose message is not sealed");
      if (json.has("leaf")) {
        shown.add(json.get("leaf").binaryValue());
      }
      if (json.has("text") || json.has("data")) {
        byte[] body =
            json.has("text")
                ? json.get("text").asText().getBytes(UTF_8)
                : json.get("data").binaryValue();
        Message message = Message.of(body, SampleHistory.ROOM);
        shown.add(SaltedMessage.of(message, json.get("salt").binaryValue()).leafHash());
      }
    }
    if (!shown.isEmpty()) {
      int size = (int) requireNonNull(report.origins().get(Samples.ORIGIN)).messages();
      // The origin sealed two and five messages of one history, and three of the other.
      List<byte[]> sealed = (size == 3 ? fork : history).hashes(size);
      require(Set.of(2, 3, 5).contains(size), "a sequence ends at a seal");
      requireEqual(sealed.toArray(), shown.toArray(), "the messages are those that were sealed");
    }
  }
}
