package org.splicesig.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.history.Archives.gzip;
import static org.splicesig.history.Author.NOON;
import static org.splicesig.history.Author.ROOM;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.splicesig.Json;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

class ArchiveWriterTest {
  private final Author a = Author.named("a.example");

  @Test
  void writesTheLinesOfTheVectors() throws IOException {
    List<String> expected = new String(Examples.bytes("erased.jsonl"), UTF_8).lines().toList();
    List<String> lines = expected.subList(0, expected.size() - 1);
    Archives.Contents same =
        archive -> {
          for (String line : lines.subList(1, lines.size())) {
            Json json = Json.read(new ByteArrayInputStream(line.getBytes(UTF_8)));
            if (json.get("seal") != null) {
              archive.seal(Examples.signed(json.get("seal")), null);
            } else if (json.get("leaf") != null) {
              archive.leaf(json.get("origin").text(), decode(json.get("leaf")));
            } else {
              Message body = Author.text(json.get("text").text());
              archive.message(
                  json.get("origin").text(), SaltedMessage.of(body, decode(json.get("salt"))));
            }
          }
        };
    assertThat(Archives.lines(Author.named("b.example"), same)).isEqualTo(lines);
  }

  private static byte[] decode(Json base64) {
    return Base64.getDecoder().decode(base64.text());
  }

  @Test
  void everyBodyUpToTheLimitPassesTheAudit() throws IOException {
    // As text, the zeros would take six times their size.
    byte[] longest = new byte[ArchiveLimits.MAX_MESSAGE_BYTES];
    List<SaltedMessage> messages =
        List.of(
                Author.text(""),
                Author.text("\r\n\u2028\ufeff\"\\😀\r"),
                Message.of(new byte[] {(byte) 0xff, 0}, ROOM),
                Author.text("kept elsewhere").withoutBytes(),
                Message.of(new byte[ArchiveWriter.MAX_TEXT_BYTES], ROOM),
                Message.of(longest, ROOM))
            .stream()
            .map(message -> SaltedMessage.of(a.sign(message)))
            .toList();
    byte[] written =
        Archives.write(
            a,
            archive -> {
              Archives.writeAll(archive, a, messages);
              archive.seal(a.seal(messages, NOON), null);
              archive.signed(a.sign(Message.of(longest, ROOM)));
            });
    var report = (AuditReport.Genuine) Archives.check(Archives.trusting(a), written);
    assertThat(report.origins().get(a.origin()))
        .extracting(
            AuditReport.Part::messages, AuditReport.Part::erased, AuditReport.Part::unsealed)
        .containsExactly(6L, 1L, 1L);
  }

  @Test
  void aGzippedArchiveCostsUnder48BytesAMessageBesideItsBodies() throws IOException {
    var random = new Random(1);
    List<String> words = new ArrayList<>();
    for (int i = 0; i < 3000; i++) {
      words.add(Long.toString(random.nextLong(1L << (10 + random.nextInt(25))), 36));
    }
    List<Author> authors = List.of(a, Author.named("b.example"), Author.named("c.example"));
    List<List<SaltedMessage>> sent =
        List.of(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
    var bodies = new ByteArrayOutputStream();
    int count = 3000;
    byte[] written =
        Archives.write(
            a,
            archive -> {
              for (int i = 0; i < count; i++) {
                var text = new StringBuilder();
                for (int left = 1 + random.nextInt(30); left > 0; left--) {
                  text.append(words.get((int) Math.pow(words.size(), random.nextDouble()) - 1));
                  text.append(' ');
                }
                byte[] salt = new byte[16];
                random.nextBytes(salt);
                var message = SaltedMessage.of(Author.text(text.toString()), salt);
                int by = random.nextInt(authors.size());
                sent.get(by).add(message);
                archive.message(authors.get(by).origin(), message);
                bodies.write(text.toString().getBytes(UTF_8));
              }
              for (int by = 0; by < authors.size(); by++) {
                archive.seal(authors.get(by).seal(sent.get(by), NOON), null);
              }
            });
    byte[] zipped = gzip(written);
    assertThat(Archives.outcome(Archives.trusting(authors.toArray(Author[]::new)), zipped))
        .isEqualTo("sealed");
    assertThat(zipped.length - gzip(bodies.toByteArray()).length).isLessThan(48 * count);
  }

  @Test
  void refusesWhatCouldBeInNoArchiveOfTheConversation() throws IOException {
    var archive = new ArchiveWriter(OutputStream.nullOutputStream(), "other", "b.example");
    List<SaltedMessage> elsewhere = a.write(1);
    SignedMessage seal = a.seal(elsewhere, NOON);
    assertThatThrownBy(() -> archive.message(a.origin(), elsewhere.get(0)))
        .hasMessageContaining("another conversation");
    assertThatThrownBy(() -> archive.seal(seal, null)).hasMessageContaining("another conversation");
    assertThatThrownBy(() -> archive.signed(seal)).hasMessageContaining("another conversation");
    assertThatThrownBy(() -> archive.keys("{}".getBytes(UTF_8))).hasMessageContaining("document");
    assertThatThrownBy(() -> archive.end(a::sign)).hasMessageContaining("signed by b.example");
    assertThatThrownBy(() -> archive.leaf(a.origin(), new byte[32])).hasMessageContaining("ended");
  }
}
