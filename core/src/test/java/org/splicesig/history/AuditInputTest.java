package org.splicesig.history;

import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.splicesig.history.Archives.gzip;

import com.google.common.primitives.Bytes;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.splicesig.Json;

/** The vectors, and one of them saved in other ways. */
class AuditInputTest {
  private final Audit audit =
      new Audit()
          .trust("a.example", Examples.key("a.example"))
          .trust("b.example", Examples.key("b.example"));
  private final byte[] whole = Examples.bytes("whole.jsonl");
  private final String text = new String(whole, UTF_8);

  private String outcome(byte[] archive) {
    return Archives.outcome(audit, archive);
  }

  private String outcome(String archive) {
    return outcome(archive.getBytes(UTF_8));
  }

  /** The command's tests compare the whole reports. */
  @TestFactory
  Stream<DynamicTest> eachVectorHasItsVerdictAndItsOwnCause() throws IOException {
    Map<String, String> reasons =
        Map.ofEntries(
            Map.entry("dropped", "line 9: a message of a.example is missing or was added"),
            Map.entry("doubled", "line 11: a message of a.example is missing or was added"),
            Map.entry("swapped", "line 10: a message of a.example was changed or moved"),
            Map.entry("changed", "line 10: a message of a.example was changed or moved"),
            Map.entry("added", "no seal that counts holds this message"),
            Map.entry("no-seal", "line 2: no seal that counts holds this message"),
            Map.entry("other-key", "does not count: no trusted key of a.example"),
            Map.entry("other-conversation", "the seal is of another conversation"),
            Map.entry("other-audience", "not the exporter"),
            Map.entry("two-audiences", "have two audiences"),
            Map.entry("not-a-seal", "not a seal"),
            Map.entry("signed-elsewhere", "the signed message is of another conversation"),
            Map.entry("false-branch", "it agrees with the sequence"),
            Map.entry("newer-as-branch", "a later and longer seal"),
            Map.entry("cut-short", "the end is missing"),
            Map.entry("other-exporter", "the end is not valid: no trusted key"));
    return Examples.json("cases.json").items().stream()
        .map(each -> dynamicTest(each.get("file").text(), () -> checkVector(each, reasons)));
  }

  private void checkVector(Json vector, Map<String, String> reasons) {
    String file = vector.get("file").text();
    AuditReport report = Archives.check(audit, Examples.bytes(file));
    assertThat(report.verdict()).isEqualTo(vector.get("report").get("verdict").text());
    if (report instanceof AuditReport.Invalid invalid) {
      assertThat(invalid.reason()).contains(reasons.get(file.replace(".jsonl", "")));
    }
  }

  @Test
  void savingItOtherwiseChangesNothing() throws IOException {
    AuditReport expected = Archives.check(audit, whole);
    for (String saved :
        List.of(
            text.strip(),
            "\ufeff" + text,
            text.replace("\n", "\r\n"),
            text.replace("\n", "\r\r\n"),
            "\ufeff\n \t\n" + text.replace("\n", "\n\r\n" + " ".repeat(70_000) + "\n"))) {
      assertThat(Archives.check(audit, saved.getBytes(UTF_8))).isEqualTo(expected);
      assertThat(Archives.check(audit, gzip(saved.getBytes(UTF_8)))).isEqualTo(expected);
    }
  }

  @Test
  void readsEveryMemberOfAGzipFileFromASlowPipe() throws IOException {
    byte[] members =
        Bytes.concat(
            gzip(Arrays.copyOf(whole, 100)), gzip(Arrays.copyOfRange(whole, 100, whole.length)));
    InputStream pipe =
        new ByteArrayInputStream(members) {
          @Override
          public synchronized int read(byte[] into, int at, int length) {
            return super.read(into, at, Math.min(length, 1));
          }

          @Override
          public synchronized int available() {
            return 0;
          }
        };
    assertThat(audit.check(pipe).verdict()).isEqualTo("sealed");
  }

  @Test
  void namesTheCauseOfWhatItCannotRead() throws IOException {
    assertThat(outcome("")).isEqualTo("line 1: the file is empty");
    assertThat(outcome(text.getBytes(UTF_16))).contains("UTF-16");
    assertThat(outcome(text.getBytes(UTF_16LE))).contains("UTF-16");
    assertThat(outcome(text.replace('\n', '\r'))).contains("one JSON object on each line");
    assertThat(outcome(text.replace("\"archive\":1", "\"archive\":2"))).contains("reads only");
    assertThat(outcome(text.replace("\",\"", "\", \""))).contains("line 12", "rewrites JSON");
    assertThat(outcome(text + text)).isEqualTo("line 13: something follows the end of the archive");
    byte[] zipped = gzip(whole);
    assertThat(outcome(Arrays.copyOf(zipped, zipped.length - 1))).contains("gzip data");
  }

  @Test
  void noPartOfAnArchiveIsAnArchive() {
    // The last LF is not needed.
    for (int length = 0; length < whole.length - 1; length++) {
      assertThat(outcome(Arrays.copyOf(whole, length))).startsWith("line ");
    }
  }

  @Test
  void aLineWithNoEndIsRefusedAtTheLimit() throws IOException {
    InputStream endless =
        new InputStream() {
          @Override
          public int read() {
            return ' ';
          }
        };
    assertThat(audit.check(endless))
        .isEqualTo(new AuditReport.Invalid(1, "the line is longer than the limit of 24 MiB"));
  }
}
