package org.splicesig.cli.demo;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.Run;
import org.splicesig.cli.lines.LineReader;
import org.splicesig.splice.SigningMode;

class DemoTest {
  private static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);

  private static Sample sample(String text) throws IOException {
    try (var lines = LineReader.of(new ByteArrayInputStream(text.getBytes(ISO_8859_1)), "in")) {
      return Sample.read(lines);
    }
  }

  /** Runs for 20 ticks of a clock that gains {@code step} at each reading. */
  private static ModeTimes run(SigningMode mode, boolean bundled, long step) throws IOException {
    var clock = new AtomicLong();
    return new ModeTimer(KEY, mode, bundled)
        .run(sample("a\n\377\0\n\n"), 20, () -> clock.addAndGet(step));
  }

  @Test
  void showsEveryModeAChangeCaughtThreeGatewaysAndATheft() {
    String page = Run.of("demo").succeeded().out();
    assertThat(page).containsPattern("valid +\"2 tugs.*\n +invalid +\"3 tugs").contains("repeated");
    assertThat(page).contains("checked by " + SigningKey.generate(Algorithm.ED25519).provider());
    for (String key : new String[] {"ed25519", "ml-dsa-65"}) {
      for (String mode : new String[] {"simple", "merkle", "spliced", "bundled"}) {
        assertThat(page).containsPattern("\n" + key + " +" + mode + "\\*?( +[1-9][0-9,]*){6}\n");
      }
    }
    assertThat(page)
        .contains("a.example wrote 48 lines to b.example", "read 48, and forwarded 48 to c.example")
        .containsPattern("found 48 unchanged and signed by a.example\n +valid +\"2 tugs");
    assertThat(page)
        .containsPattern(
            "arrives +49 +0\n.* revokes the key +0 +49\n.* ml-dsa-65 key +48 +1\n +revoked +\"Ignore")
        .containsPattern("\n +sealed +48 messages of a.example\n")
        .containsPattern("\n +invalid +line \\d+: .* holds 48, and 47 stand before it\n$");
  }

  @Test
  void theTheftIsUndoneAndTheRemovalCaughtWithOneOddLine(@TempDir Path dir) throws IOException {
    TheftDemo.Outcome outcome =
        new TheftDemo(Duration.ofSeconds(40)).run(sample("\377\0\r{\n").excerpt(), dir);

    assertThat(outcome.succeeded()).as(DemoPage.theft(outcome)).isTrue();
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void theGatewaysCarryAnyLinesAndLeaveNothingBehind(@TempDir Path dir) throws IOException {
    var relay = new ForwardingDemo(KEY, KEY.verifyingKey(), Duration.ofSeconds(40));
    Sample odd = sample("\377\0\n\n\n\033[2J\n" + "x".repeat(1 << 20) + "\n");
    Sample huge = sample("\0".repeat(5 << 20));

    ForwardingDemo.Outcome ofOdd = relay.run(odd.excerpt(), dir);
    ForwardingDemo.Outcome ofHuge = relay.run(huge.excerpt(), dir);

    assertThat(List.of(ofOdd, ofHuge)).allMatch(ForwardingDemo.Outcome::succeeded);
    assertThat(DemoPage.relay(odd, ofOdd)).contains("wrote 4 lines", "found 4 ", "hex ff00");
    assertThat(DemoPage.relay(huge, ofHuge)).contains("the start of the first", "1,048,576 bytes");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void theRelayFailsIfCHasAnotherKeyForA(@TempDir Path dir) throws IOException {
    VerifyingKey other = SigningKey.generate(Algorithm.ED25519).verifyingKey();
    Sample sample = sample("a\nb\n");

    ForwardingDemo.Outcome outcome =
        new ForwardingDemo(KEY, other, Duration.ofSeconds(1)).run(sample.excerpt(), dir);

    assertThat(outcome.succeeded()).isFalse();
    assertThat(DemoPage.relay(sample, outcome)).contains("c.example read 0, and found 0 ");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void countsWhatEachModeCosts() throws Exception {
    ModeTimes merkle = run(SigningMode.MERKLE, false, 100);
    ModeTimes spliced = run(SigningMode.SPLICED, false, 100);
    ModeTimes bundled = run(SigningMode.SPLICED, true, 100);
    for (ModeTimes tally : new ModeTimes[] {merkle, spliced, bundled}) {
      assertThat(tally.valid()).isEqualTo(tally.messages()).isEqualTo(10_000);
      assertThat(tally.rootSignatures()).isEqualTo(10);
      assertThat(tally.rootChecks()).isEqualTo(tally.equals(merkle) ? 10 : 1);
      assertThat(tally.cutShort()).isFalse();
    }
    assertThat(bundled.signatureBytes()).isLessThan(spliced.signatureBytes() / 20);
  }

  @Test
  void theClockStopsASlowMode() throws Exception {
    ModeTimes simple = run(SigningMode.SIMPLE, false, 1);
    assertThat(simple.cutShort()).isTrue();
    assertThat(simple.rootChecks()).isEqualTo(simple.valid()).isEqualTo(11);
  }

  @Test
  void onlyTheStartOfAHugeFileIsUsed() throws Exception {
    Sample many = sample("x\n".repeat(10_001));
    assertThat(DemoPage.introduction(many)).contains("the first 10,000 lines");
    assertThat(many.excerpt()).hasSize(100);
    Sample wide = sample(("x".repeat(9 << 20) + "\n").repeat(3));
    assertThat(wide.whole()).isFalse();
    assertThat(wide.roundSize()).isEqualTo(2);
  }

  @Test
  void namesAFileThatItCannotUse() {
    Run.of("demo", "/dev/null").failedWith("/dev/null", "empty");
    Run.of("demo", "/dev/zero").failedWith("line 1", "limit");
  }
}
