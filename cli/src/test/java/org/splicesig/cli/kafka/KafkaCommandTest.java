package org.splicesig.cli.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.KeyStatus;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.Run;
import org.splicesig.kafka.testing.HeldPort;

/** What needs no broker. */
class KafkaCommandTest {
  private final SigningKey key = SigningKey.generate(Algorithm.ED25519);
  private final VerifyingKey next = SigningKey.generate(Algorithm.ED25519).verifyingKey();
  private final List<String> told = new ArrayList<>();
  private Object[] topics;
  private Path pub;
  private HeldPort nobody;

  @TempDir Path dir;

  @BeforeEach
  void writeKeys() throws IOException {
    key.write(dir.resolve("a.key"));
    pub = Files.createDirectory(dir.resolve("keys")).resolve("a.pub");
    key.verifyingKey().write(pub);
    nobody = new HeldPort();
    topics = new Object[] {"--bootstrap", nobody.address(), "--from", "a", "--to", "b"};
  }

  @AfterEach
  void releasePort() throws IOException {
    nobody.close();
  }

  private Run sign(Object... more) {
    return Run.of("kafka", "sign", topics, "--origin", "a", "--key", dir.resolve("a.key"), more);
  }

  private Run verify(Object... more) {
    return Run.of("kafka", "verify", topics, "--rejected", "c", "--context", "a", more);
  }

  @Test
  void badUseIsOneLineThatNamesTheCause() throws IOException {
    Path properties = Files.writeString(dir.resolve("k.properties"), "enable.auto.commit=true");
    sign("--properties", properties).failedWith("k.properties", "enable.auto.commit");
    sign("--properties", dir.resolve("none")).failedWith("none: no such file");
    sign("--context", "splicesig/key").failedWith("belong to the protocol");
    sign("--rejected", "b").failedWith("must all differ");
    sign("--metrics", "99999").failedWith("'99999' is not a port");
    sign("--buffer", "1K").failedWith("64 KiB");
    sign("--group", " ").failedWith("group.id");
    sign("--research").failedWith("--research");
    verify("--key", pub).failedWith("is not ORIGIN=FILE");
    verify("--key", "a=" + pub, "b=" + dir.resolve("b.pub")).failedWith("b.pub");
    verify("--key", "a=" + Files.createDirectory(dir.resolve("empty"))).failedWith("no key");
    verify("--key", "a=" + pub, "--latency", "-1").failedWith("--latency");
  }

  @Test
  void aVerifierNeedsAContextOrTheWordThatAnyWillDo() {
    Run.of("kafka", "verify", topics, "--rejected", "c", "--key", "a=" + pub)
        .failedWith("--context", "--any-context");
    verify("--key", "a=" + pub, "--any-context").failedWith("either --context");
  }

  @Test
  void aMetricsPortThatIsInUseIsNamed() throws IOException {
    try (var taken = new ServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
      int port = taken.getLocalPort();
      sign("--metrics", port).failedWith("cannot serve metrics on 127.0.0.1:" + port);
    }
  }

  private static boolean trusts(WatchedKeyFiles files, VerifyingKey key) {
    return files.keys().status("a", key.id()) instanceof KeyStatus.Trusted;
  }

  @Test
  void aKeyFileKeepsItsKeyUntilItHoldsAnother() throws IOException {
    WatchedKeyFiles files = WatchedKeyFiles.read(List.of("A=" + pub), told::add);

    Files.writeString(pub, "-----BEGIN PUB");
    files.refresh();
    files.refresh();
    assertThat(trusts(files, key.verifyingKey())).isTrue();
    assertThat(told).singleElement().asString().contains("a.pub", "going on as before");

    Files.delete(pub);
    next.write(pub);
    files.refresh();
    assertThat(trusts(files, key.verifyingKey())).isFalse();
    assertThat(trusts(files, next)).isTrue();
  }

  @Test
  void aKeyDocumentRevokesWhatAnotherFileTrusts() throws IOException {
    WatchedKeyFiles files = WatchedKeyFiles.read(List.of("a=" + pub.getParent()), told::add);
    Path document = pub.resolveSibling("a.json");
    String json =
        "{'format':1,'origin':'%s','keys':["
            + listed(key.verifyingKey(), "revoked")
            + ","
            + listed(next, "current")
            + "]}";

    Files.writeString(document, json.formatted("b").replace('\'', '"'));
    files.refresh();
    assertThat(told).singleElement().asString().contains("a.json", "is for b, not for a");
    assertThat(trusts(files, next)).isFalse();

    Files.writeString(document, json.formatted("a").replace('\'', '"'));
    files.refresh();
    assertThat(files.keys().status("a", key.verifyingKey().id())).isEqualTo(KeyStatus.revoked());
    assertThat(trusts(files, next)).isTrue();
    assertThat(told).hasSize(3).last().asString().contains("no longer trusted");
  }

  private static String listed(VerifyingKey key, String status) {
    return "{'key_id':'%s','public_key':'%s','status':'%s'}"
        .formatted(key.id(), Base64.getEncoder().encodeToString(key.encoded()), status);
  }

  @Test
  void aDirectorysKeysComeAndGoWithItsFiles() throws IOException {
    Path keys = pub.getParent();
    Files.writeString(keys.resolve(".a.pub.swp"), "not a key");
    WatchedKeyFiles files = WatchedKeyFiles.read(List.of("a=" + keys), told::add);

    next.write(keys.resolve("next.pub"));
    Files.move(pub, keys.resolve("old.pub"));
    files.refresh();
    assertThat(trusts(files, key.verifyingKey())).isTrue();
    assertThat(trusts(files, next)).isTrue();

    Files.delete(keys.resolve("old.pub"));
    files.refresh();
    assertThat(trusts(files, key.verifyingKey())).isFalse();

    Files.move(keys, dir.resolve("unmounted"));
    files.refresh();
    assertThat(trusts(files, next)).isTrue();
    assertThat(told)
        .startsWith(
            "key " + next.id() + " of a is now trusted",
            "key " + key.verifyingKey().id() + " of a is no longer trusted",
            keys + ": the directory cannot be read; going on as before");
  }
}
