package org.splicesig.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.net.Proxy;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.SigningKey;
import org.splicesig.gateway.server.Gateway;

/** The commands that take a key document, given one that a real gateway served. */
class KeyDocumentCommandsTest {
  @TempDir static Path shared;

  /** The gateway's keys are revoked, retired and current, in this order. */
  private static final List<String> IDS = new ArrayList<>();

  private static Path document;
  private static Path signed;

  @TempDir Path dir;
  private Path other;

  @BeforeAll
  static void rotateTwiceAndRevoke() throws IOException {
    Path gateway = shared.resolve("a");
    Run.of("init", gateway, "--origin", "a.example", "--listen", "127.0.0.1:0").succeeded();
    var lines = new StringBuilder();
    for (int i = 0; i < 3; i++) {
      if (i > 0) {
        Run.of("key", "rotate", gateway).succeeded();
      }
      Path key = gateway.resolve("signing.key");
      SigningKey.read(key).verifyingKey().write(pub(i));
      IDS.add(SigningKey.read(key).verifyingKey().id().toString());
      lines.append(Run.withInput("x", "sign", "--key", key, "--origin", "a.example").out());
    }
    Run.of("key", "revoke", gateway, IDS.get(0)).succeeded();
    signed = Files.writeString(shared.resolve("signed"), lines);
    document = shared.resolve("a.json");
    try (Gateway running = Gateway.start(gateway);
        InputStream served =
            running
                .uri()
                .resolve("/.well-known/splicesig/keys")
                .toURL()
                .openConnection(Proxy.NO_PROXY)
                .getInputStream()) {
      Files.copy(served, document);
    }
  }

  private static Path pub(int key) {
    return shared.resolve(key + ".pub");
  }

  @BeforeEach
  void init() {
    other = dir.resolve("b");
    Run.of("init", other, "--origin", "b.example").succeeded();
  }

  private static List<String> verdicts(Object... options) {
    return Run.of("verify", options, signed).column("verdict");
  }

  private Run addPeer(Path key) {
    return Run.of("peer", "add", other, "--origin", "a.example", "--key", key);
  }

  /** Returns how each of the three keys stands with the other gateway. */
  private List<String> standings() {
    List<String> rows = Run.of("peer", "list", other).succeeded().lines();
    return IDS.stream()
        .map(id -> rows.stream().filter(row -> row.contains(id)).findFirst())
        .map(row -> row.map(it -> it.split("\t", -1)[3]).orElse("absent"))
        .toList();
  }

  @Test
  void verifyHeedsItsRevocations() throws IOException {
    Path wide =
        Files.writeString(
            dir.resolve("wide"), Files.readString(document), Charset.forName("x-UTF-16LE-BOM"));
    String named = "a.example=" + document;
    String revoked = "a.example=" + pub(0);
    assertThat(
            List.of(
                verdicts("--key", document),
                verdicts("--key", wide),
                verdicts("--key", named),
                verdicts("--key", document, "--origin", "A.example"),
                verdicts("--key", named, "--key", revoked),
                verdicts("--key", revoked, "--key", named)))
        .containsOnly(List.of("revoked", "valid", "valid"));
  }

  @Test
  void inspectHeedsItsRevocations() {
    Run run = Run.of("inspect", "--checkpoint", "--key", document, signed);
    assertThat(run.lines()).filteredOn(line -> line.startsWith("a.example/")).hasSize(2);
    assertThat(run.err()).hasLineCount(1).contains("line 1: revoked");
    assertThat(run.status()).isEqualTo(1);
  }

  @Test
  void itCountsForItsOwnOriginAlone() {
    String[] mismatch = {"a.json", "is for a.example, not for c.example"};
    Run.of("verify", "--key", "c.example=" + document, signed).failedWith(mismatch);
    Run.of("verify", "--key", document, "--origin", "c.example", signed).failedWith(mismatch);
    Run.of("peer", "add", other, "--origin", "c.example", "--key", document).failedWith(mismatch);
    Run.of("verify", "--key", document, "--key", document, signed).failedWith("needs an origin");

    Path current = shared.resolve("a/signing.key");
    String asOther = Run.withInput("x", "sign", "--key", current, "--origin", "c.example").out();
    assertThat(Run.withInput(asOther, "verify", "--key", document).column("verdict"))
        .containsExactly("unknown-key");
  }

  @Test
  void peerAddKeepsHowEachKeyStands() {
    for (int again = 0; again < 2; again++) {
      addPeer(document).succeeded();
      assertThat(standings()).containsExactly("revoked", "retired", "trusted");
    }
    addPeer(pub(0)).failedWith("has been revoked");
  }

  @Test
  void peerAddRevokesAKeyThatWasPinned() {
    addPeer(pub(0)).succeeded();
    addPeer(document).succeeded();
    assertThat(standings()).containsExactly("revoked", "retired", "trusted");
  }

  @Test
  void peerAddUndoesNoRevocation() {
    addPeer(pub(2)).succeeded();
    Run.of("peer", "revoke", other, "--origin", "a.example").succeeded();
    addPeer(document).failedWith(IDS.get(2), "has been revoked");
  }

  @Test
  void aRetiredKeyWithNoSuccessorIsNotPinned() throws IOException {
    String json = Files.readString(document).replace("\"endorsements\"", "\"other\"");
    Run run = addPeer(Files.writeString(dir.resolve("by-hand.json"), json));
    assertThat(run.status()).isZero();
    assertThat(run.err()).hasLineCount(1).contains(IDS.get(1), "not pinned");
    assertThat(standings()).containsExactly("revoked", "absent", "trusted");
  }
}
