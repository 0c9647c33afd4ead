package org.splicesig.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.KeyId;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.Run;
import org.splicesig.gateway.internal.directory.Directory;

class AdministrationTest {
  @TempDir Path dir;
  private Path gateway;

  @BeforeEach
  void init() {
    gateway = dir.resolve("new/gateway");
    Run.of("init", gateway, "--origin", "A.example", "--algorithm", "ecdsa-p256").succeeded();
  }

  private String list(String what) {
    return Run.of(what, "list", gateway).succeeded().out();
  }

  @Test
  void initWritesAGatewayOnce() {
    assertThat(gateway.resolve("splicesig.toml"))
        .content(UTF_8)
        .contains("origin = \"a.example\"", "listen = \"127.0.0.1:8470\"", "\n# ");
    assertThat(list("token")).isEqualTo("admin\tsign,verify,send,read,monitor,manage\t-\n");

    Run.of("init", gateway, "--origin", "b").failedWith("already exists");
    Run.of("init", dir.resolve("x"), "--origin", "b", "--listen", "h:1\"\nmode")
        .failedWith("host and port");
    Run.in(
            Map.of("SPLICESIG_MODE", "fast"),
            InputStream.nullInputStream(),
            "init",
            dir.resolve("x"),
            "--origin",
            "b")
        .failedWith("SPLICESIG_MODE: mode must be");
    assertThat(dir.resolve("x")).doesNotExist();
    Run.of("token", "list", dir).failedWith("has no splicesig.toml");
    Run.of("serve", dir.resolve("x")).failedWith("has no splicesig.toml");
    Run.of("token").failedWith("subcommand");
  }

  @Test
  void tokens() throws IOException {
    String secret =
        Run.of("token", "add", gateway, "chat", "--scopes", "Verify, sign", "--prefix", "é\t")
            .succeeded()
            .out();

    assertThat(Directory.open(gateway).tokens().find(secret.strip()).orElseThrow().prefix())
        .isEqualTo("é\t");
    assertThat(list("token")).endsWith("chat\tsign,verify\té\\t\n");
    Run.of("token", "add", gateway, "Chat", "--scopes", "sign").failedWith("already");
    Run.of("token", "add", gateway, "x", "--scopes", "root").failedWith("unknown scope", "monitor");
    Run.of("token", "add", gateway, "a b", "--scopes", "sign").failedWith("name");
    Run.of("token", "add", gateway, "x", "--scopes", "sign", "--prefix", "splicesig/")
        .failedWith("protocol");

    Run.of("token", "remove", gateway, "chat").succeeded();
    assertThat(gateway.resolve("token")).exists();
    Run.of("token", "remove", gateway, "admin").succeeded();
    assertThat(gateway.resolve("token")).doesNotExist();
    assertThat(list("token")).isEmpty();
    Run.of("token", "remove", gateway, "admin").failedWith("no token named admin");
  }

  @Test
  void aPurgeIsRecordedWithTheRemovalOrAfterIt() throws IOException {
    publicKey("b.pub");
    peer("add", "--key", dir.resolve("b.pub")).succeeded();

    peer("remove", "--purge").succeeded();
    assertThat(list("peer")).isEmpty();
    Run earlier = Run.of("peer", "remove", gateway, "--origin", "Earlier.example", "--purge");
    assertThat(earlier.status()).isZero();
    assertThat(earlier.err()).contains("earlier.example is not a peer");
    Run.of("peer", "remove", gateway, "--origin", "a.example", "--purge")
        .failedWith("its own messages");

    assertThat(Files.readString(gateway.resolve("purges.json")))
        .isEqualToIgnoringWhitespace(
            "{\"format\":1,\"origins\":[\"b.example\",\"earlier.example\"]}");
  }

  @Test
  void peers() throws IOException {
    KeyId first = publicKey("first.pub");
    KeyId second = publicKey("second.pub");

    peer(
            "add",
            "--key",
            dir.resolve("first.pub"),
            "--url",
            "https://b.example",
            "--prefix",
            "x",
            "--prefix",
            "y")
        .succeeded();
    peer("add", "--key", dir.resolve("second.pub")).succeeded();
    peer("revoke", "--key-id", first).succeeded();

    assertThat(list("peer").lines())
        .containsExactly(
            "b.example\t" + first + "\ted25519\trevoked\thttps://b.example\tx,y",
            "b.example\t" + second + "\ted25519\ttrusted\thttps://b.example\tx,y");
    peer("add", "--key", dir.resolve("first.pub")).failedWith("revoked");
    peer("add", "--key", dir.resolve("second.pub"), "--url", "https://me:pw@b").failedWith("URL");
    peer("revoke", "--key-id", "0".repeat(16)).failedWith("has no key", second.toString());
    peer("revoke", "--key", dir.resolve("second.pub")).succeeded();
    assertThat(list("peer")).doesNotContain("trusted");
    peer("remove").succeeded();
    assertThat(list("peer")).isEmpty();
    peer("remove").failedWith("no peer b.example");
  }

  @Test
  void keys() throws IOException {
    KeyId first = VerifyingKey.read(gateway.resolve("signing.pub")).id();

    String second = Run.of("key", "rotate", gateway).succeeded().out().strip();
    String third =
        Run.of("key", "rotate", gateway, "--algorithm", "ed25519").succeeded().out().strip();
    Run.of("key", "revoke", gateway, first).succeeded();

    assertThat(list("key").lines().map(row -> row.replaceFirst("\t[0-9a-f]{64}\t.*", "")))
        .containsExactly(
            first + "\tecdsa-p256\trevoked",
            second + "\tecdsa-p256\tretired",
            third + "\ted25519\tcurrent");
    Run.of("key", "revoke", gateway, third).failedWith("rotate first");
    Run.of("key", "revoke", gateway, "xyz").failedWith("16 hex digits");
    Run.of("key", "rotate", gateway, "--config", "x").failedWith("go together");
  }

  @Test
  void serveNamesABadSetting() throws IOException {
    Files.writeString(
        gateway.resolve("splicesig.toml"), "origin = 'a'\nlisten = '127.0.0.1:0'\nport = 1\n");

    Run.of("serve", gateway).failedWith("splicesig.toml:3: port is an unknown setting", "listen");
  }

  private Run peer(String action, Object... options) {
    return Run.of("peer", action, gateway, "--origin", "B.example", options);
  }

  private KeyId publicKey(String name) throws IOException {
    VerifyingKey key = SigningKey.generate(Algorithm.ED25519).verifyingKey();
    key.write(dir.resolve(name));
    return key.id();
  }
}
