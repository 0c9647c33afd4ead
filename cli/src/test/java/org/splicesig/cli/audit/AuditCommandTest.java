package org.splicesig.cli.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.MerkleSigner;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.Run;
import org.splicesig.history.ArchiveWriter;

class AuditCommandTest {
  private static final Path VECTORS = Path.of("../core/src/test/resources/history-v1");
  private static final Path WHOLE = VECTORS.resolve("whole.jsonl");
  private static final String KEY_A = "a.example=" + VECTORS.resolve("a.example.pub");
  private static final String KEY_B = "b.example=" + VECTORS.resolve("b.example.pub");

  @TempDir Path dir;

  private static Run audit(Object... more) {
    return Run.of("audit", "--key", KEY_A, "--key", KEY_B, more);
  }

  @TestFactory
  Stream<DynamicTest> eachVectorGivesItsReportAndStatus() throws IOException {
    List<MatchResult> cases =
        Pattern.compile("\"file\": \"(.*?)\".*\"report\": (.*)}")
            .matcher(Files.readString(VECTORS.resolve("cases.json")))
            .results()
            .toList();
    assertThat(cases).hasSize(24);
    return cases.stream()
        .map(each -> dynamicTest(each.group(1), () -> check(each.group(1), each.group(2))));
  }

  private static void check(String name, String report) {
    Path file = VECTORS.resolve(name);
    Run run = audit(file);
    assertThat(run.out().replaceFirst(",\"reason\":\"line \\d+: .*\"", ""))
        .isEqualTo(report.replace(" ", "") + "\n");
    boolean sealed = report.contains("\"verdict\": \"sealed\"");
    assertThat(run.status()).isEqualTo(sealed ? 0 : 1);
    assertThat(run.err().lines()).hasSize(sealed ? 0 : 1);
    assertThat(audit("--allow-unsealed", file).status())
        .isEqualTo(report.contains("invalid") ? 1 : 0);
  }

  @Test
  void takesStandardInputAndSeveralKeysAfterOneOption() throws IOException {
    String expected = audit(WHOLE).succeeded().out();
    assertThat(Run.of("audit", "--key", KEY_A, KEY_B, WHOLE).succeeded().out()).isEqualTo(expected);
    Run piped = Run.in(Map.of(), Files.newInputStream(WHOLE), "audit", "--key", KEY_A, KEY_B);
    assertThat(piped.succeeded().out()).isEqualTo(expected);
  }

  @Test
  void badUseIsNamed() {
    audit(WHOLE, WHOLE).failedWith("audit reads one");
    audit(dir.resolve("none")).failedWith("none: no such file");
    audit(dir).failedWith("this is a directory");
    audit("--key", "a.pub", WHOLE).failedWith("--key ORIGIN=a.pub");
    audit("--tsa", "tsa.pem", WHOLE).failedWith("each need the other");
    audit("--trust-before", "a050837d85070582=2026-01-31T09:30:00Z", WHOLE)
        .failedWith("each need the other");
    audit("--tsa", "tsa.pem", "--trust-before", "a050837d85070582=2026-01-31", WHOLE)
        .failedWith("a time with its zone");
  }

  @Test
  void aKeyWithADeadlineNeedsATimestamp() throws IOException {
    Path tsa = Path.of("src/test/resources/authority.pem");
    String id = VerifyingKey.read(VECTORS.resolve("a.example.pub")).id().toString();
    Run run = audit("--tsa", tsa, "--trust-before", id + "=2026-02-01T01:00:00+01:00", WHOLE);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.out()).contains("only before 2026-02-01T00:00:00Z", "has no timestamp");
    audit("--tsa", tsa, "--trust-before", "0123456789abcdef=2026-02-01T00:00:00Z", WHOLE)
        .failedWith("with --key too");
  }

  private String page(String vector) throws IOException {
    Path page = dir.resolve("report.html");
    audit("--html", page, VECTORS.resolve(vector + ".jsonl"));
    return Files.readString(page);
  }

  @Test
  void thePageSaysWhatWasFound() throws IOException {
    assertThat(page("whole"))
        .contains("Sealed: genuine and complete", "room-7", "31 January 2026, 09:30:00 UTC")
        .doesNotContain("Points to note", "<script", "href", "src=");
    assertThat(page("erased"))
        .contains("some content is missing", "The content of 1 message from a.example is not here");
    assertThat(page("own-audience")).contains("covers only what it sent to b.example");
    assertThat(page("signed")).contains("Unsealed", "No seal covers 1 message from a.example");
    assertThat(page("branch")).contains("Unsealed", "a.example also signed 1 seal that");
    assertThat(page("longer-branch")).contains("for more messages").doesNotContain("contradicts");
    assertThat(page("dropped"))
        .contains("do not rely on this archive", "At line 9 of the file")
        .doesNotContain("room-7", "genuine");
  }

  @Test
  void aConversationsNameStaysText() throws IOException {
    String name = "</dd><script>alert(1)</script>&\u202e";
    Run.of("keygen", "--out", dir.resolve("c")).succeeded();
    Path file = dir.resolve("archive");
    try (SignQueue queue =
            MerkleSigner.builder("c", SigningKey.read(dir.resolve("c.key"))).start();
        OutputStream out = Files.newOutputStream(file)) {
      var archive = new ArchiveWriter(out, name, "c");
      archive.signed(
          queue.submit(Message.of("hi".getBytes(UTF_8), name)).toCompletableFuture().join());
      archive.end(lines -> queue.submit(lines).toCompletableFuture().join());
    }
    Path page = dir.resolve("report.html");
    Run run = audit("--key", "c=" + dir.resolve("c.pub"), "--allow-unsealed", "--html", page, file);
    assertThat(run.succeeded().out())
        .contains("&\\u202E", "\"unsealed\":1,\"audience\":null,\"sealed_at\":null");
    assertThat(Files.readString(page))
        .contains("&lt;/dd&gt;&lt;script&gt;alert(1)&lt;/script&gt;&amp;\\u{202e}")
        .contains("The archive has no messages from a.example.")
        .doesNotContain("<script");
  }

  @Test
  void theReportReplacesAnEarlierOneAndNeverAnArchive() throws IOException {
    Path copy = Files.copy(WHOLE, dir.resolve("room.jsonl"));
    audit("--html", copy, copy).failedWith("would overwrite a file that is read");
    audit("--html", copy).failedWith("would overwrite a file that is not HTML");
    assertThat(copy).hasSameBinaryContentAs(WHOLE);

    assertThat(page("whole")).contains("Sealed");
    audit("--html", dir.resolve("report.html"), dir.resolve("none")).failedWith("no such file");
    assertThat(dir.resolve("report.html")).isEmptyFile();
  }
}
