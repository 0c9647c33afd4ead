package org.splicesig.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.VerifyingKey;

class KeygenTest {
  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(strings = {"ed25519", "ECDSA-P256", "rsa-2048", "ml-dsa-65"})
  void makesAPairThatSignsAndVerifies(String algorithm) throws Exception {
    Path key = dir.resolve("a.b.key");
    Path pub = dir.resolve("a.b.pub");
    Run made = Run.of("keygen", "--algorithm", algorithm, "--out", dir.resolve("a.b")).succeeded();
    assertThat(VerifyingKey.read(pub).algorithm()).isEqualToIgnoringCase(algorithm);
    assertThat(made.out()).contains(VerifyingKey.read(pub).id().toString());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
    String signed = Run.withInput("hi\n", "sign", "--key", key, "--origin", "a").succeeded().out();
    assertThat(Run.withInput(signed, "verify", "--key", pub).succeeded().column("verdict"))
        .containsExactly("valid");
  }

  @ParameterizedTest
  @ValueSource(strings = {"a.key", "a.pub"})
  void overwritesNothingAndLeavesNoLoneFile(String existing) throws Exception {
    Path mine = Files.writeString(dir.resolve(existing), "mine");
    Run.of("keygen", "--out", dir.resolve("a")).failedWith(existing, "already exists");
    assertThat(mine).hasContent("mine");
    assertThat(dir.toFile().list()).containsExactly(existing);
  }

  @Test
  void namesWhatIsWrong() {
    Run.of("keygen", "--algorithm", "rsa-1024", "--out", dir.resolve("a"))
        .failedWith("rsa-1024", "ml-dsa-65");
    Run.of("keygen", "--out", dir.resolve("no/a")).failedWith("no such file or directory");
    Run.of("keygen", "--out", dir + "/").failedWith("needs a name");
    Run.of("keygen").failedWith("--out");
    assertThat(dir).isEmptyDirectory();
  }
}
