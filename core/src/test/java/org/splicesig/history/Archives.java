package org.splicesig.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.splicesig.Message;
import org.splicesig.MessageJson;

/** Archives as lists of lines, which an exporter can rearrange and then sign. */
final class Archives {
  interface Contents {
    void write(ArchiveWriter archive) throws IOException;
  }

  private Archives() {}

  static byte[] write(Author exporter, Contents contents) throws IOException {
    var out = new ByteArrayOutputStream();
    var archive = new ArchiveWriter(out, Author.ROOM, exporter.origin());
    contents.write(archive);
    archive.end(exporter::sign);
    return out.toByteArray();
  }

  /** Returns all the lines but the end. */
  static List<String> lines(Author exporter, Contents contents) throws IOException {
    List<String> all = new String(write(exporter, contents), UTF_8).lines().toList();
    return all.subList(0, all.size() - 1);
  }

  /** Signs any lines at all. */
  static byte[] signed(Author exporter, List<String> lines) {
    String text = lines.stream().map(line -> line + "\n").collect(joining());
    Message digest = Message.of(text.getBytes(UTF_8), ArchiveWriter.CONTEXT).withoutBytes();
    return (text + "{\"end\":" + MessageJson.toJson(exporter.sign(digest)) + "}\n").getBytes(UTF_8);
  }

  static void writeAll(ArchiveWriter archive, Author author, List<SaltedMessage> messages)
      throws IOException {
    for (SaltedMessage message : messages) {
      archive.message(author.origin(), message);
    }
  }

  static Audit trusting(Author... authors) {
    var audit = new Audit();
    Stream.of(authors).forEach(each -> audit.trust(each.origin(), each.key().verifyingKey()));
    return audit;
  }

  static AuditReport check(Audit audit, byte[] archive) {
    try {
      return audit.check(new ByteArrayInputStream(archive));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Returns the reason of an invalid archive, and the verdict of any other. */
  static String outcome(Audit audit, byte[] archive) {
    AuditReport report = check(audit, archive);
    return report instanceof AuditReport.Invalid invalid ? invalid.reason() : report.verdict();
  }

  /** Returns the key document of an origin that went from one key to another. */
  static byte[] document(Author old, String oldStatus, Author current) {
    return "{\"format\":1,\n \"origin\":\"%s\",\n \"keys\":[%s,%s]}\n"
        .formatted(old.origin(), listed(old, oldStatus), listed(current, "current"))
        .getBytes(UTF_8);
  }

  private static String listed(Author author, String status) {
    var key = author.key().verifyingKey();
    return "{\"key_id\":\"%s\",\"public_key\":\"%s\",\"status\":\"%s\"}"
        .formatted(key.id(), Base64.getEncoder().encodeToString(key.encoded()), status);
  }

  static byte[] gzip(byte[] plain) throws IOException {
    var out = new ByteArrayOutputStream();
    try (var zipped = new GZIPOutputStream(out)) {
      zipped.write(plain);
    }
    return out.toByteArray();
  }
}
