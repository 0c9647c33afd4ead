package org.splicesig.gateway.internal.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Message;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.server.Gateway;

/** Directories whose files are kept elsewhere, by a link or by a setting. */
class LinksTest {
  @TempDir Path dir;
  private Site site;
  private Path elsewhere;
  private Path copy;

  @BeforeEach
  void makeGateway() throws IOException {
    site = new Site(dir);
    elsewhere = Files.createDirectory(dir.resolve("elsewhere"));
    copy = dir.resolve("backups/monday");
  }

  private void link(String... names) throws IOException {
    for (String name : names) {
      Files.move(site.path.resolve(name), elsewhere.resolve(name));
      Files.createSymbolicLink(site.path.resolve(name), Path.of("../elsewhere", name));
    }
  }

  private void addPeer() throws IOException {
    var peer = new Peer("b.example", null, List.of(), List.of(site.key.verifyingKey()));
    site.directory.changePeers(peers -> peers.with(peer));
  }

  @Test
  void everyWriteGoesThroughItsLink() throws IOException {
    String[] names = {"peers.json", "tokens.json", "keys.json", "signing.pub"};
    link(names);
    Files.setPosixFilePermissions(
        elsewhere.resolve("peers.json"), PosixFilePermissions.fromString("rw-r-----"));

    addPeer();
    site.directory.addToken("app", Set.of(Scope.SIGN), "");
    String next = site.directory.ownKeys().rotate(Optional.empty()).toPem();

    for (String name : names) {
      assertThat(site.path.resolve(name)).isSymbolicLink();
    }
    assertThat(elsewhere.resolve("peers.json")).content().contains("b.example");
    assertThat(elsewhere.resolve("tokens.json")).content().contains("\"app\"");
    assertThat(elsewhere.resolve("signing.pub")).hasContent(next);
    assertThat(
            PosixFilePermissions.toString(
                Files.getPosixFilePermissions(elsewhere.resolve("peers.json"))))
        .isEqualTo("rw-r-----");
    assertThat(MoreFiles.listFiles(elsewhere)).hasSameSizeAs(names);
  }

  @Test
  void rootFollowsALesserUsersLinkOnlyWhereThatUserCouldGo() throws IOException {
    assumeTrue(Files.getOwner(dir).getName().equals("root"), "only root can give files away");
    link("peers.json");
    Files.setPosixFilePermissions(dir, PosixFilePermissions.fromString("rwx--x--x"));
    Files.setAttribute(site.path, "unix:uid", 4242);

    assertThatThrownBy(this::addPeer).hasMessageContaining("root does not write there");
    assertThatThrownBy(() -> site.directory.backUp(copy))
        .hasMessageContaining("root does not copy it");
    assertThat(site.directory.peers().peers()).isEmpty();

    Files.setAttribute(elsewhere, "unix:uid", 4242);
    addPeer();
    assertThat(site.path.resolve("peers.json")).isSymbolicLink().content().contains("b.example");
    assertThat(Files.getAttribute(elsewhere.resolve("peers.json"), "unix:uid")).isEqualTo(4242);
    site.directory.backUp(copy);
    assertThat(copy.resolve("peers.json")).content().contains("b.example");
  }

  @Test
  void aBackupHoldsWhatLinksLeadTo() throws IOException {
    site.start().stop();
    link("signing.key", "peers.json", "splicesig.toml", "store.db");

    assertThat(site.directory.backUp(copy)).isEmpty();

    assertServesAlone();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "pages = '../elsewhere'\r\n[key]\r\n  file = '%s/signing.key' # kept apart",
        "# 😀\nkey = { type = 'file', \"file\" = \"%s/signing.key\" }\npages = '''../elsewhere'''",
        "key.file = \"\"\"../elsewhere/signing.key\"\"\"\npages = '%s'"
      })
  void aBackupHoldsWhatTheSettingsName(String lines) throws IOException {
    Files.move(site.path.resolve("signing.key"), elsewhere.resolve("signing.key"));
    Files.writeString(elsewhere.resolve("index.html"), "<p>hi");
    site.configure(lines.replace("%s", elsewhere.toString()));

    assertThat(site.directory.backUp(copy))
        .hasSize(2)
        .anyMatch(note -> note.contains("outside/key.file"));

    assertThat(copy.resolve("outside/pages/index.html")).hasContent("<p>hi");
    assertServesAlone();
  }

  @Test
  void aFullPathIntoTheDirectoryLeadsIntoTheCopy() throws IOException {
    site.configure("key.file = '" + site.path.resolve("signing.key") + "'").directory.backUp(copy);

    assertServesAlone();
  }

  private void assertServesAlone() throws IOException {
    MoreFiles.deleteRecursively(elsewhere, RecursiveDeleteOption.ALLOW_INSECURE);
    MoreFiles.deleteRecursively(site.path, RecursiveDeleteOption.ALLOW_INSECURE);
    try (Gateway restored = Gateway.start(copy)) {
      site.assertValid(
          GatewayClient.of(restored.uri(), site.token)
              .sign(Message.of(new byte[1]))
              .toCompletableFuture()
              .join());
    }
  }

  @ParameterizedTest
  @CsvSource({
    "store.db, gone, leads nowhere",
    "notes, gone, leads nowhere",
    "loop, ., holds it",
    "old, ../backups, holds it"
  })
  void aBackupThatCannotBeWholeFailsAndLeavesNothing(String name, String to, String cause)
      throws IOException {
    Files.createSymbolicLink(site.path.resolve(name), Path.of(to));

    assertThatThrownBy(() -> site.directory.backUp(copy)).hasMessageContainingAll(name, cause);
    assertThat(copy.getParent()).isEmptyDirectory();
  }

  @Test
  void aBackupWithoutTheKeyFailsOrSaysSo() throws IOException {
    Files.delete(site.path.resolve("signing.key"));
    assertThatThrownBy(() -> site.directory.backUp(copy))
        .hasMessageContaining("signing.key: cannot be copied");

    site.configure("key.type = 'command'", "key.command = ['sign']");
    assertThat(site.directory.backUp(copy))
        .singleElement()
        .asString()
        .contains("key is not in the copy");
  }
}
