package org.splicesig.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.gateway.server.Gateway;

class ResearchTest {
  @TempDir static Path dir;
  private static Path key;
  private static Path pub;
  private static String signed;

  @BeforeAll
  static void makeKey() {
    Run made =
        Run.of("keygen", "--research", "--algorithm", "Rabin_2048", "--out", dir.resolve("r"));
    assertThat(made.succeeded().out()).startsWith("rabin-2048 key ");
    key = dir.resolve("r.key");
    pub = dir.resolve("r.pub");
    signed =
        Run.withInput("one\ntwo\n", "sign", "--research", "--key", key, "--origin", "a")
            .succeeded()
            .out();
  }

  @Test
  void worksWithTheFlag() throws IOException {
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(key)))
        .isEqualTo("rw-------");
    assertThat(
            Run.withInput(signed.replace("two", "too"), "verify", "--research", "--key", pub)
                .column("verdict"))
        .containsExactly("valid", "invalid");
    assertThat(Run.withInput(signed, "inspect", "--research", "--key", pub).succeeded().out())
        .contains("valid");
    assertThat(Run.of("schemes", "list").succeeded().lines()).contains("rabin-2048");
  }

  @Test
  void namesTheFlagWhereItIsMissing() {
    Run.of("keygen", "--algorithm", "rabin-2048", "--out", dir.resolve("x"))
        .failedWith("rabin-2048", "--research");
    Run.of("sign", "--key", key, "--origin", "a").failedWith("r.key", "--research");
    Run.of("sign", "--key-command", "false", "--public-key", pub, "--origin", "a")
        .failedWith("r.pub", "--research");
    Run.withInput(signed, "verify", "--key", pub).failedWith("r.pub", "--research");
    Run.withInput(signed, "verify", "--key", "a=" + pub).failedWith("r.pub", "--research");
    Run.withInput(signed, "inspect", "--key", pub).failedWith("r.pub", "--research");
  }

  @Test
  void standardKeysWorkBesideResearchKeys() {
    Run.of("keygen", "--research", "--out", dir.resolve("s")).succeeded();
    String more =
        Run.withInput("hi\n", "sign", "--research", "--key", dir.resolve("s.key"), "--origin", "b")
            .succeeded()
            .out();
    Run both =
        Run.withInput(
            signed + more,
            "verify",
            "--research",
            "--key",
            "a=" + pub,
            "b=" + dir.resolve("s.pub"));
    assertThat(both.succeeded().column("verdict")).containsExactly("valid", "valid", "valid");
  }

  @Test
  void aGatewayNeverTakesOne() throws IOException {
    Path gateway = dir.resolve("gateway");
    Object[] init = {"init", gateway, "--origin", "a", "--listen", "127.0.0.1:0"};
    Run.of(init, "--algorithm", "rabin-2048").failedWith("unknown algorithm");
    Run.of(init, "--research").failedWith("Unknown option");
    Run.of(init).succeeded();
    Run.of("key", "rotate", gateway, "--algorithm", "rabin-2048").failedWith("unknown algorithm");

    // As keygen wrote it, and under the label of a standard key.
    for (String label : List.of("SPLICESIG RESEARCH ", "")) {
      Path peer = dir.resolve("peer.pub");
      Files.writeString(peer, Files.readString(pub).replace("SPLICESIG RESEARCH ", label));
      Run.of("peer", "add", gateway, "--origin", "b", "--key", peer).failedWith("peer.pub");

      Files.writeString(
          gateway.resolve("signing.key"),
          Files.readString(key).replace("SPLICESIG RESEARCH ", label));
      assertThatIOException()
          .isThrownBy(() -> Gateway.start(gateway).close())
          .withMessageContaining("signing.key");
    }
    assertThat(Run.of("peer", "list", gateway).succeeded().out()).isEmpty();
  }

  @Test
  void namesWhatIsWrong() {
    Run.of("keygen", "--research", "--algorithm", "rabin", "--out", dir.resolve("x"))
        .failedWith("'rabin'", "ed25519", "rabin-2048");
    Run.of("sign", "--research", "--key", pub, "--origin", "a").failedWith("private key is needed");
    Run.of("verify", "--research", "--key", key).failedWith("public key is needed");
    Run.of("verify", "--research", "--key", dir.resolve("none")).failedWith("no such file");
  }
}
