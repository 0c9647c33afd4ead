package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.splice.SplicedSigner;

class VerifyTest extends WithKeys {
  private Path report() {
    return dir.resolve("report.json");
  }

  private Map<String, String> totals() throws Exception {
    return Run.members(Files.readString(report()));
  }

  @ParameterizedTest
  @CsvSource({"spliced,1", "merkle,10", "simple,100"})
  void aRunCostsAsFewChecksAsItsModeAllows(String mode, int checks) throws Exception {
    Path signed = write("signed", sign(numbered(100), "--mode", mode, "--batch", 10).out());
    Run run = verify("", "--report", report(), signed).succeeded();
    assertThat(run.lines().get(0))
        .isEqualTo(
            "{\"line\":1,\"verdict\":\"valid\",\"origin\":\"a.example\",\"key_id\":\"%s\"}",
            VerifyingKey.read(pub).id());
    assertThat(run.column("line"))
        .isEqualTo(IntStream.rangeClosed(1, 100).mapToObj(String::valueOf).toList());
    assertThat(report())
        .hasContent(
            "{\"messages\":100,\"valid\":100,\"invalid\":0,\"root_checks\":%d,\"forks\":0}"
                .formatted(checks));
  }

  @Test
  void everyLineIsJudgedInOrder() throws Exception {
    List<String> good = sign(numbered(3), "--batch", 1).lines();
    String input =
        String.join(
            "\r\n",
            "\uFEFF" + good.get(0),
            "",
            "not json",
            good.get(1).replace("message 2", "message 9"),
            " \t",
            Run.withInput("x", "sign", "--key", dir.resolve("b.key"), "--origin", "b")
                .out()
                .strip(),
            "{\"origin\":\"a\",\"text\":\"\",\"signature\":\"\"}",
            "\uFEFF" + good.get(2));
    Run run = verify(input, "--report", report());
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.column("line")).containsExactly("1", "3", "4", "6", "7", "8");
    assertThat(run.column("verdict"))
        .containsExactly("valid", "malformed", "invalid", "unknown-key", "malformed", "valid");
    assertThat(run.column("reason").subList(1, 5)).doesNotContainNull();
    assertThat(run.err())
        .hasLineCount(1)
        .contains("standard input, line 3: malformed: not JSON", "4 of 6");
    assertThat(totals())
        .containsAllEntriesOf(Map.of("messages", "6", "valid", "2", "invalid", "4"));
  }

  @Test
  void linesAfterAnOverlongOneAreJudged() {
    String good = sign("12345\n1234\n").out();
    String padded = good.lines().toList().get(1) + " ".repeat(9 << 20);
    Run run = verify(padded + "\n" + good, "--max-message", 4);
    assertThat(run.column("verdict")).containsExactly("malformed", "malformed", "valid");
    assertThat(run.column("reason").get(0)).contains("limit of 8388632 bytes");
    assertThat(run.column("reason").get(1)).contains("the limit is 4");
  }

  @Test
  void evidenceStandsAloneThoughTheLinesOwnRootSignatureIsDamaged() throws Exception {
    List<SignedMessage> signed = sign(numbered(2), "--batch", 1).signed();
    Message message = signed.get(0).message();
    byte[] signature = signed.get(0).signature();
    signature[signature.length - 5] ^= 1;
    SignedMessage damaged = SignedMessage.of("a.example", message, signature);
    Run run =
        verify(
            MessageJson.toJson(damaged) + "\n" + MessageJson.toJson(signed.get(1)), "--evidence");
    byte[] evidence = Base64.getDecoder().decode(run.succeeded().column("evidence").get(0));
    Verifier standalone = Verifier.of(TrustedKeys.of("a.example", VerifyingKey.read(pub)));
    assertThat(standalone.verify(damaged).isValid()).isFalse();
    assertThat(standalone.verify(SignedMessage.of("a.example", message, evidence)).isValid())
        .isTrue();
  }

  @Test
  void aKeyIsTrustedForItsOriginAlone() throws Exception {
    Path other = dir.resolve("b.pub");
    String input =
        sign("x").out()
            + Run.withInput("x", "sign", "--key", key, "--origin", "b.example").out()
            + Run.withInput("x", "sign", "--key", dir.resolve("b.key"), "--origin", "b.example")
                .out();
    Path file = write("day=1.jsonl", input);
    assertThat(verdicts("--key", pub, file)).containsExactly("valid", "valid", "unknown-key");
    assertThat(verdicts("--origin", "A.example", "--key", pub, file))
        .containsExactly("valid", "unknown-key", "unknown-key");
    assertThat(verdicts("--key", pub, "--key", other, "--origin", "b.example", file))
        .containsExactly("unknown-key", "valid", "valid");
    assertThat(verdicts("--key", "a.example=" + pub, "--key", "B.example=" + other, file))
        .containsExactly("valid", "unknown-key", "valid");
    assertThat(verdicts("--key", "a.example=" + pub, "b.example=" + other, file))
        .containsExactly("valid", "unknown-key", "valid");
  }

  private static List<String> verdicts(Object... options) {
    return Run.of("verify", options).column("verdict");
  }

  @Test
  void ambiguousArgumentsAreRefused() throws Exception {
    Path other = dir.resolve("b.pub");
    Path signed = write("signed", sign("x").out());
    verify("", "--key", other).failedWith("each needs an origin");
    verify("", "--key", "b=" + other).failedWith("each needs an origin");
    verify("", other, signed, "--origin", "a").failedWith("a key needs --key");
    Run.of("verify", "--key", "a=" + pub, "--origin", "b").failedWith("no key is for --origin b");
    Run.of("verify", "--key", "a=").failedWith("names no file");
    Run.of("verify", "--key", key).failedWith("a.key", "private");
    verify("", "--report", dir.resolve("no/report")).failedWith("no such file or directory");
    verify("", "--report", signed, signed).failedWith("would overwrite");
    verify("", "--report", pub, signed).failedWith("would overwrite");
    verify("", signed).succeeded();
  }

  @Test
  void aFloodOfOriginsCostsNoMessageItsVerdict() {
    String good = sign("x").out();
    StringBuilder input = new StringBuilder(good);
    for (int i = 0; i < 4200; i++) {
      input.append("{\"origin\":\"o").append(i).append("\",\"text\":\"\",\"signature\":\"\"}\n");
    }
    assertThat(verify(input + good).column("verdict"))
        .hasSize(4202)
        .startsWith("valid", "malformed")
        .endsWith("malformed", "valid");
  }

  @Test
  void aForkIsToldAndCountedAndFailsTheRun() throws Exception {
    Run run = verify(signAsClone("pay Ann") + signAsClone("pay Bob"), "--report", report());
    assertThat(run.column("verdict")).containsExactly("valid", "valid");
    assertThat(run.err()).hasLineCount(1).contains("fork: a.example", "size 1");
    assertThat(totals()).containsEntry("forks", "1");
    assertThat(run.status()).isEqualTo(1);
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1 << 18})
  void aLineThatItsGatewayMarkedIsRevoked(int padding) throws Exception {
    List<String> good = sign(numbered(4)).lines();
    String mark = "{\"revoked\":true," + " ".repeat(padding);
    String input =
        String.join(
            "\n",
            good.get(0).replace("{", mark),
            good.get(1).replace("{", "{\"revoked\":false,"),
            good.get(2).replace("{", mark).replace("message 3", "message 9"),
            good.get(3));
    Run run = verify(input, "--evidence", "--report", report());
    assertThat(run.column("verdict")).containsExactly("revoked", "valid", "invalid", "valid");
    assertThat(run.column("key_id")).containsOnly(VerifyingKey.read(pub).id().toString());
    assertThat(run.column("evidence").get(0)).isNull();
    assertThat(totals()).containsEntry("valid", "2");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void inspectHeedsTheMarkToo() {
    String marked = sign("x").out().replace("{", "{\"revoked\":true,");
    Run note = Run.withInput(marked, "inspect", "--checkpoint", "--key", pub);
    assertThat(note.out()).isEmpty();
    assertThat(
            List.of(
                note,
                Run.withInput(marked, "inspect", "--key", pub),
                Run.withInput(marked, "inspect")))
        .allSatisfy(run -> assertThat(run.err()).contains("line 1: revoked"))
        .allSatisfy(run -> assertThat(run.status()).isEqualTo(1));
  }

  @ParameterizedTest
  @ValueSource(strings = {"x-UTF-16LE-BOM", "UTF-16", "UTF-16LE", "UTF-16BE"})
  void utf16IsNamed(String charset) throws Exception {
    Path wide = Files.writeString(dir.resolve("wide"), sign("x").out(), Charset.forName(charset));
    assertThat(verify("", wide).failedWith("wide: this is UTF-16", "iconv").out()).isEmpty();
    Run.of("inspect", wide).failedWith("this is UTF-16");
    sign("", "--input", "jsonl", wide).failedWith("this is UTF-16");

    Run asBytes = sign("", wide);
    assertThat(asBytes.status()).isZero();
    assertThat(asBytes.err()).hasLineCount(1).contains("looks like UTF-16");
    assertThat(Files.readAllBytes(wide))
        .startsWith(asBytes.signed().get(0).message().bytes().orElseThrow());
  }

  /** The same seed gives the same tree id. */
  private String signAsClone(String text) throws Exception {
    SecureRandom seeded = SecureRandom.getInstance("SHA1PRNG");
    seeded.setSeed(1);
    try (SignQueue signer =
        SplicedSigner.builder("a.example", SigningKey.read(key)).random(seeded).start()) {
      var signed = signer.submit(Message.of(text.getBytes(UTF_8))).toCompletableFuture();
      return MessageJson.toJson(signed.get()) + "\n";
    }
  }
}
