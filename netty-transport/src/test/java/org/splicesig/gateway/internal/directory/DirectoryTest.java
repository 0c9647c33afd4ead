package org.splicesig.gateway.internal.directory;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Strings;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.gateway.Site;

class DirectoryTest {
  @TempDir Path dir;

  @Test
  void keepsSecretsFromOthersAndOverwritesNothing() throws IOException {
    Site site = new Site(dir);

    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(site.path)))
        .isEqualTo("rwx------");
    for (String secret : List.of("signing.key", "token", "tokens.json")) {
      assertThat(Files.getPosixFilePermissions(site.path.resolve(secret)))
          .isEqualTo(PosixFilePermissions.fromString("rw-------"));
    }
    Files.delete(site.path.resolve("splicesig.toml"));
    assertThatThrownBy(() -> new Site(dir)).hasMessageContaining("signing.key: already exists");
    assertThat(SigningKey.read(site.path.resolve("signing.key")).verifyingKey())
        .isEqualTo(site.key.verifyingKey());
  }

  @Test
  void whatRootWritesBelongsToTheDirectorysOwner() throws IOException {
    assumeTrue(Files.getOwner(dir).getName().equals("root"), "only root can give files away");
    Path path = Files.createDirectory(dir.resolve("gateway"));
    Files.setAttribute(path, "unix:uid", 4242);

    Site site = new Site(dir);
    site.directory.ownKeys().rotate(Optional.empty());

    for (Path file : MoreFiles.listFiles(path)) {
      assertThat(Files.getAttribute(file, "unix:uid")).as("%s", file).isEqualTo(4242);
    }
  }

  @Test
  void changesAtTheSameTimeAreAllKept() throws Exception {
    Directory directory = new Site(dir).directory;
    List<Callable<String>> adds = new ArrayList<>();
    for (int i = 0; i < 12; i++) {
      String name = "app" + i;
      adds.add(() -> directory.addToken(name, Set.of(Scope.SIGN), ""));
    }
    ExecutorService threads = Executors.newFixedThreadPool(4);
    List<Future<String>> secrets = threads.invokeAll(adds);
    threads.shutdown();

    for (int i = 0; i < 12; i++) {
      assertThat(directory.tokens().find(secrets.get(i).get()).orElseThrow().name())
          .isEqualTo("app" + i);
    }
  }

  @Test
  void aRotationThatCrashesAnywhereHappensWhollyOrNotAtAll() throws IOException {
    List<String> names = List.of("signing.key", "signing.pub", "keys.json");
    // Bit i says that file i had been moved into place; -1 is a crash before the commit.
    for (int moved = -1; moved < 8; moved++) {
      Site site = new Site(dir.resolve("crash" + moved));
      Map<String, byte[]> before = new HashMap<>();
      for (String name : names) {
        before.put(name, Files.readAllBytes(site.path.resolve(name)));
      }
      VerifyingKey next = site.directory.ownKeys().rotate(Optional.empty());
      Path left = Files.createDirectory(site.path.resolve(moved < 0 ? ".staged" : ".committed"));
      for (int i = 0; i < names.size(); i++) {
        if (moved < 0 || (moved >> i & 1) == 0) {
          Files.move(site.path.resolve(names.get(i)), left.resolve(names.get(i)));
          Files.write(site.path.resolve(names.get(i)), before.get(names.get(i)));
        }
      }

      KeyRing ring = Directory.open(site.path).keys();

      assertThat(ring.current()).isEqualTo(moved < 0 ? site.key.verifyingKey() : next);
      assertThat(ring.keys()).hasSize(moved < 0 ? 1 : 2);
      assertThat(SigningKey.read(site.path.resolve("signing.key")).verifyingKey())
          .isEqualTo(ring.current());
      assertThat(left).doesNotExist();
    }
  }

  @Test
  void aFileThatACrashHasFilledWithZerosIsNamed() throws IOException {
    Site site = new Site(dir);
    for (String start : List.of("\0\0\0\0", "\1\0\0\0", "\0\0\1\0", "\0\1\0\0")) {
      Path file = Files.writeString(site.path.resolve("peers.json"), start + "\0\0\0\0{");

      assertThatThrownBy(site.directory::peers).hasMessageStartingWith(file + ": is damaged");
    }
  }

  @Test
  void aSlipInTheSettingsDoesNotStandInTheWayOfRemovingAToken() throws IOException {
    Site site = new Site(dir).configure("mode = ");

    Directory.open(site.path).removeToken("admin");

    assertThat(site.directory.tokens().tokens()).isEmpty();
  }

  @Test
  void theAdminOfFormat1GainsManageOnceAndNoLaterTokenDoes() throws IOException {
    Site site = new Site(dir);
    Files.copy(
        Path.of(System.getProperty("splicesig.root"), "src/samples/format-1/a.example/tokens.json"),
        site.path.resolve("tokens.json"),
        StandardCopyOption.REPLACE_EXISTING);
    Files.delete(site.path.resolve("token"));
    Directory directory = site.directory;
    Set<Scope> all = EnumSet.allOf(Scope.class);
    Set<Scope> older = EnumSet.complementOf(EnumSet.of(Scope.MANAGE));
    assertThat(directory.tokens().tokens())
        .map(Token::scopes)
        .containsExactly(all, Set.of(Scope.READ));

    directory.removeToken("rooms");
    assertThat(directory.tokens().tokens()).map(Token::scopes).containsExactly(all);

    directory.removeToken("admin");
    directory.addToken("admin", older, "");
    assertThat(directory.tokens().tokens()).map(Token::scopes).containsExactly(older);
  }

  @ParameterizedTest
  @CsvSource({
    "admin,,true,true",
    "root,,true,false",
    "admin,room,true,false",
    "admin,,false,false"
  })
  void aTokenOfFormat1ThatInitDidNotMakeGainsNothing(
      String name, String prefix, boolean monitors, boolean afterAnother) throws IOException {
    Site site = new Site(dir);
    if (afterAnother) {
      site.directory.addToken("older", Set.of(Scope.READ), "");
    }
    site.directory.removeToken("admin");
    Set<Scope> scopes = EnumSet.range(Scope.SIGN, monitors ? Scope.MONITOR : Scope.READ);
    site.directory.addToken(name, scopes, Strings.nullToEmpty(prefix));
    Tokens added = site.directory.tokens();
    Path file = site.path.resolve("tokens.json");
    Files.writeString(file, Files.readString(file).replace("\"format\" : 2", "\"format\" : 1"));

    assertThat(file).content().contains("\"format\" : 1");
    assertThat(site.directory.tokens()).isEqualTo(added);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          {"format":3,"later":true}                  | has format 3, and this release reads only 1 to 2
          {"tokens":[]}                              | is damaged: it has no format number
          {"format":1,"tokens":[                     | is damaged near line 1
          {"format":1,"tokens":[],"expires":1}       | is damaged
          {"format":1,"tokens":[{"name":"hunter2"}]} | is damaged at /tokens/0
          {"format":1,"tokens":null}                 | is damaged
          """)
  void refusesAFileThatItCouldNotWriteBackWhole(String json, String cause) throws IOException {
    Site site = new Site(dir);
    Path file = Files.writeString(site.path.resolve("tokens.json"), json);

    assertThatThrownBy(() -> site.directory.addToken("app", Set.of(Scope.SIGN), ""))
        .hasMessageStartingWith(file + ": " + cause)
        .hasMessageNotContaining("hunter2");
    assertThat(file).hasContent(json);
  }
}
