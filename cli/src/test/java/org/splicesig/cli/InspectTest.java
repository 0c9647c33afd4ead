package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.security.KeyFactory;
import java.security.MessageDigest;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.splicesig.Inspection;
import org.splicesig.VerifyingKey;

class InspectTest extends WithKeys {
  @Test
  void explainsEachSignature() throws Exception {
    Run signed = sign(numbered(3), "--batch", 2, "--context", "room");
    Inspection last = signed.signed().get(2).inspect();
    String page = Run.withInput(signed.out(), "inspect").succeeded().out();
    assertThat(page.substring(page.indexOf("line 3")))
        .contains("not checked", "a.example", "\"room\"", "\"message 3\" (9 bytes)", "spliced")
        .contains(last.treeId(), last.keyId().toString(), "index 2 in a tree of size 3")
        .contains(Base64.getEncoder().encodeToString(last.root(2)) + " at size 2");
  }

  @Test
  void textStaysText() {
    String signed = sign("\033[2J\u009b\r" + "😀".repeat(99), "--context", "a\nb\007").out();
    assertThat(Run.withInput(signed, "inspect").succeeded().out())
        .contains("\"a\\nb\\u{7}\"", "\"\\u{1b}[2J\\u{9b}\\r" + "😀".repeat(42) + "\"...")
        .doesNotContainPattern("[\\p{Cc}&&[^\n]]");
  }

  @Test
  void goesOnAfterABadLine() {
    String good = sign("hello").out();
    Run run =
        Run.withInput("{}\n" + good.replace("hello", "jello") + good, "inspect", "--key", pub);
    assertThat(run.status()).isEqualTo(1);
    assertThat(run.err()).contains("line 1: malformed", "line 2: invalid").hasLineCount(2);
    assertThat(run.out()).containsSubsequence("line 2", " invalid", "line 3", " valid");
  }

  @Test
  void theCheckpointIsASignedNote() throws Exception {
    Run signed = sign(numbered(3));
    String checkpoint = signed.signed().get(0).inspect().checkpoint();
    Run note = Run.withInput(signed.out(), "inspect", "--checkpoint", "--key", pub).succeeded();
    List<String> lines = note.lines();
    String prefix = "— " + lines.get(0) + " ";
    assertThat(note.out()).startsWith(checkpoint + "\n" + prefix).endsWith("=\n").hasLineCount(5);

    byte[] stamp = Base64.getDecoder().decode(lines.get(4).substring(prefix.length()));
    byte[] info = VerifyingKey.read(pub).encoded();
    MessageDigest keyHash = MessageDigest.getInstance("SHA-256");
    keyHash.update((lines.get(0) + "\n\1").getBytes(UTF_8));
    keyHash.update(info, 12, 32);
    assertThat(stamp).hasSize(68).startsWith(Arrays.copyOf(keyHash.digest(), 4));
    Signature jdk = Signature.getInstance("Ed25519");
    jdk.initVerify(KeyFactory.getInstance("Ed25519").generatePublic(new X509EncodedKeySpec(info)));
    jdk.update(checkpoint.getBytes(UTF_8));
    assertThat(jdk.verify(stamp, 4, 64)).isTrue();
  }

  @Test
  void noNoteIsPrintedUnlessItVerifies() {
    String changed = sign("hello").out().replace("hello", "jello");
    Run run = Run.withInput(changed, "inspect", "--checkpoint", "--key", pub);
    assertThat(run.out()).isEmpty();
    assertThat(run.status()).isEqualTo(1);
    Run.of("inspect", "--checkpoint").failedWith("needs --key");
    Run.of("keygen", "--algorithm", "ecdsa-p256", "--out", dir.resolve("ec")).succeeded();
    Run.of("inspect", "--checkpoint", "--key", dir.resolve("ec.pub")).failedWith("Ed25519");
  }
}
