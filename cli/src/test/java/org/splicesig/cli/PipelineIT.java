package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The packaged command in real pipes, on a real terminal, and in a small heap. */
@Timeout(value = 240, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@Tag("slow")
class PipelineIT extends WithKeys {
  private static final String COMMANDS =
      """
      splicesig() { "$JAVA_HOME/bin/java" -Xmx"${HEAP:-192m}" -jar "$JAR" "$@"; }
      sign() { splicesig sign --key "${KEY:-a}.key" --origin a "$@"; }
      verify() { splicesig verify --key "${KEY:-a}.pub" --report report.json "$@"; }
      lines() { awk "BEGIN { for (i = 0; i < $1; i++) print i }"; }
      long() { head -c 16777216 /dev/zero | tr '\\0' "$1"; echo; }
      """;

  private Run run(String script) throws Exception {
    return Shell.run(dir, COMMANDS + script);
  }

  private Map<String, String> totals() throws IOException {
    return Run.members(Files.readString(dir.resolve("report.json")));
  }

  @Test
  void aPipeThatPausesGetsItsAnswersEvenInTheMiddleOfALine() throws Exception {
    Process pipe = Shell.script(dir, COMMANDS + "sign | verify").start();
    try (BufferedReader verdicts = pipe.inputReader(UTF_8)) {
      try (Writer lines = pipe.outputWriter(UTF_8)) {
        for (int line = 1; line <= 3; line++) {
          lines.write("ends here\nbegins and ");
          lines.flush();
          assertThat(verdicts.readLine())
              .startsWith("{\"line\":" + line + ",\"verdict\":\"valid\"");
        }
      }
      assertThat(verdicts.lines()).hasSize(1);
      assertThat(pipe.waitFor()).isZero();
    } finally {
      Shell.stop(pipe);
    }
  }

  @Test
  void anExactBatchWaitsThroughAPauseButTheOneBeforeItDoesNot() throws Exception {
    Process sign = Shell.script(dir, COMMANDS + "sign --batch 2").start();
    try (BufferedReader signed = sign.inputReader(UTF_8)) {
      try (Writer lines = sign.outputWriter(UTF_8)) {
        lines.write("1\n2\n3\n");
        lines.flush();
        assertThat(signed.readLine() + signed.readLine()).contains("\"1\"", "\"2\"");
        lines.write("4\n");
      }
      assertThat(new Run(0, signed.readLine(), "").signed().get(0).inspect().treeSize())
          .isEqualTo(4);
    } finally {
      Shell.stop(sign);
    }
  }

  @Test
  void aFileOnStandardInputIsReadAhead() throws Exception {
    write("signed", sign(numbered(5000), "--batch", 10).out());
    run("verify < signed").succeeded();
    assertThat(totals()).containsEntry("valid", "5000").containsEntry("root_checks", "1");
  }

  @Test
  void aClosedOutputEndsTheRunQuietly() throws Exception {
    Run run = run("yes 2>/dev/null | { sign; echo $? > status; } | head -n 1").succeeded();
    assertThat(run.column("text")).containsExactly("y");
    assertThat(dir.resolve("status")).hasContent("141");
  }

  @Test
  void manyLinesFitASmallHeap() throws Exception {
    run("HEAP=32m; lines 150000 | sign | verify > /dev/null").succeeded();
    assertThat(totals()).containsEntry("valid", "150000");
  }

  @Test
  void largeSignaturesFitASmallHeap() throws Exception {
    Run.of("keygen", "--algorithm", "ml-dsa-65", "--out", dir.resolve("pq")).succeeded();
    run("HEAP=32m KEY=pq; lines 20000 | sign --batch 20000 | verify > /dev/null").succeeded();
    assertThat(totals()).containsEntry("valid", "20000");
  }

  @Test
  void badLinesBehindAWaitingOneFitASmallHeap() throws Exception {
    write("signed", sign("x").out() + "{}\n".repeat(400_000));
    assertThat(run("HEAP=32m; verify signed > /dev/null").status()).isEqualTo(1);
    assertThat(totals()).containsEntry("valid", "1").containsEntry("invalid", "400000");
  }

  @Test
  void theLongestMessagesFitAsTextEscapesAndData() throws Exception {
    run("export LC_ALL=C; for c in '\\1' '\\377' a '\\377'; do long $c; done | sign | verify")
        .succeeded();
    assertThat(totals()).containsEntry("valid", "4");
  }

  @Test
  void anExactBatchThatCannotFitIsRefused() throws Exception {
    run("HEAP=32m; yes 2>/dev/null | sign --batch 4000000 > /dev/null")
        .failedWith("--batch 4000000 does not fit");
  }

  @Test
  void thePasswordIsAskedOnTheTerminalWhileInputIsAPipe() throws Exception {
    Shell.require(dir, "script -qec true /dev/null");
    Shell.encrypt(key, "sesame");
    write("session.sh", COMMANDS + "KEY=locked; echo hi | sign > signed");
    Process terminal = Shell.script(dir, "script -qec 'sh session.sh' /dev/null").start();
    try (BufferedReader screen = terminal.inputReader(UTF_8);
        Writer keyboard = terminal.outputWriter(UTF_8)) {
      for (char expected : "Password for locked.key: ".toCharArray()) {
        assertThat((char) screen.read()).isEqualTo(expected);
      }
      keyboard.write("sesame\n");
      keyboard.flush();
      assertThat(screen.lines()).containsExactly("");
      assertThat(terminal.waitFor()).isZero();
    } finally {
      Shell.stop(terminal);
    }
    assertThat(verify("", dir.resolve("signed")).succeeded().lines()).hasSize(1);
  }
}
