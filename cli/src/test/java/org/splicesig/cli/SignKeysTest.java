package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The options of {@code sign} for keys that are kept elsewhere, with real OpenSSL. */
class SignKeysTest extends WithKeys {
  private static final String OPENSSL = "openssl pkeyutl -sign -rawin -in /dev/stdin -inkey ";

  private static Run signWith(Object... options) {
    return Run.withInput(numbered(3), "sign", "--origin", "a.example", options);
  }

  private Run signThrough(String command, Object... options) {
    return signWith("--key-command", command, "--public-key", pub, options);
  }

  @Test
  void signsThroughACommand() throws Exception {
    Shell.require(dir, "openssl version");
    Path spaced = Files.move(key, dir.resolve("my key"));

    Run signed = signThrough(OPENSSL + "'" + spaced + "'", "--batch", 2).succeeded();

    assertThat(verify(signed.out()).succeeded().column("verdict"))
        .containsExactly("valid", "valid", "valid");
  }

  @Test
  void namesWhatIsWrongWithACommand() throws Exception {
    Shell.require(dir, "openssl version");

    signThrough(OPENSSL + "'" + dir.resolve("b.key") + "'").failedWith("do not match");
    signThrough(OPENSSL + "missing.key").failedWith("openssl ended with status 1", "missing.key");
    signThrough("sleep 600", "--key-deadline", 1).failedWith("no signature within 1000 ms");
    signThrough(" ").failedWith("names no program");
  }

  @Test
  void keepsWhatWasSignedBeforeTheKeyFailed() throws Exception {
    Shell.require(dir, "openssl version");
    Path script =
        write(
            "twice.sh",
            """
            cd "$(dirname "$0")"
            echo >> calls
            [ "$(wc -l < calls)" -le 2 ] || { echo quota exceeded >&2; exit 3; }
            exec %s a.key
            """
                .formatted(OPENSSL));

    Run signed = signThrough("sh '" + script + "'", "--batch", 2);

    signed.failedWith("status 3: quota exceeded");
    assertThat(verify(signed.out()).succeeded().column("verdict")).hasSize(2);
  }

  @Test
  void holdsAKeyToItsRate() {
    long start = System.nanoTime();
    sign(numbered(5), "--batch", 1, "--max-signatures-per-second", "10").succeeded();

    // A lower bound, which no slow machine can break: six calls have five gaps.
    assertThat(System.nanoTime() - start).isGreaterThanOrEqualTo(500_000_000L);
  }

  @Test
  void refusesOptionsThatDoNotGoTogether() {
    signWith().failedWith("exactly one of --key, --pkcs11 and --key-command");
    sign("", "--key-command", "kms").failedWith("exactly one of");
    sign("", "--slot", 1).failedWith("only with --pkcs11");
    sign("", "--public-key", pub).failedWith("--public-key goes only with");
    signWith("--key-command", "kms").failedWith("--key-command needs --public-key");
    signWith("--pkcs11", "a.so", "--public-key", pub).failedWith("needs --key-label");
    signWith("--pkcs11", "a.so", "--slot", "token").failedWith("'token' is not a slot's id");
    signWith("--pkcs11", "a.so", "--slot", "0x80000000").failedWith("is not a slot's id");
    for (String rate : new String[] {"0", "0,5", "NaN", "-1"}) {
      sign("", "--max-signatures-per-second=" + rate).failedWith("'" + rate + "' is not a number");
    }
  }

  @Test
  void namesWhatATokenLacksBeforeItIsReached() throws Exception {
    Run.of("keygen", "--algorithm", "ecdsa-p256", "--out", dir.resolve("ec")).succeeded();
    Object[] ec = {"--key-label", "a", "--public-key", dir.resolve("ec.pub")};
    Path library = write("a.so", "");

    signWith("--pkcs11", library, "--key-label", "a", "--public-key", pub)
        .failedWith("not with ed25519");
    signWith("--pkcs11", library, ec).failedWith("no terminal", "SPLICESIG_KEY_PIN");
    Run.in(
            Map.of("SPLICESIG_KEY_PIN", "1234"),
            new ByteArrayInputStream("hi".getBytes(UTF_8)),
            "sign",
            "--origin=a",
            "--pkcs11=" + dir.resolve("missing.so"),
            ec)
        .failedWith("no PKCS #11 library at", "missing.so");
  }
}
