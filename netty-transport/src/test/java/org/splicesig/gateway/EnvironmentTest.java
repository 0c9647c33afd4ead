package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.directory.Directory;
import org.splicesig.gateway.internal.directory.OwnKeys;
import org.splicesig.gateway.internal.server.Surroundings;

/** Settings from variables. */
class EnvironmentTest {
  @TempDir Path dir;

  private Config read(String text, Map<String, String> environment) throws IOException {
    return Config.read(Files.writeString(dir.resolve("splicesig.toml"), text), environment);
  }

  /**
   * Each setting that the template shows, for each type of key, moves from the file to a variable.
   */
  @ParameterizedTest
  @CsvSource({
    "file, file password_file",
    "pkcs11, library slot label pin_file",
    "command, command",
    "aws-kms, key_id region profile endpoint",
    "vault, url name mount namespace token_file trust allow_plain_http"
  })
  void everySettingMeansTheSameInAVariable(String type, String ofType) throws IOException {
    var file = new StringBuilder();
    Map<String, String> variables = new HashMap<>();
    String table = "";
    String template =
        Config.template("a.example", "[::1]:1")
            .replace("type = \"file\"", "type = \"" + type + '"');
    Matcher line = Pattern.compile("(?m)^(?:\\[(\\w+)]|(?:# )?(\\w+) = (.*))$").matcher(template);
    while (line.find()) {
      String name = line.group(2);
      if (name == null) {
        table = line.group(1) + ".";
      } else if (!name.matches("format|password_env")
          && (!table.equals("key.")
              || name.matches("type|.*second.*|" + ofType.replace(' ', '|')))) {
        file.append(table).append(name).append(" = ").append(line.group(3)).append('\n');
        variables.put(
            "SPLICESIG_" + (table + name).toUpperCase(Locale.ROOT).replace('.', '_'),
            line.group(3).replaceAll("^\"|\"$", ""));
      }
    }

    Config fromVariables = read("", variables);

    assertThat(fromVariables.fromEnvironment())
        .hasSameSizeAs(variables.keySet())
        .hasSizeGreaterThan(40);
    assertThat(fromVariables.misspeltVariable()).isEmpty();
    Config fromFile = read(file.toString(), Map.of());
    assertThat(fromVariables.key()).isEqualTo(fromFile.key());
    assertThat(fromVariables)
        .usingRecursiveComparison()
        .withEqualsForType(Path::equals, Path.class)
        .ignoringFields("fromEnvironment", "key")
        .isEqualTo(fromFile);
  }

  @Test
  void aVariableGoesBeforeTheFileUnlessItIsEmpty() throws IOException {
    Config config =
        read(
            "origin = 'a'\nlisten = 'x:1'\nhosts = ['c']\ntls.by_proxy = true",
            Map.of(
                "SPLICESIG_ORIGIN", "123",
                "SPLICESIG_LISTEN", "",
                "SPLICESIG_HOSTS", "a.example, B.example",
                "SPLICESIG_TLS_BY_PROXY", "false"));

    assertThat(config.origin()).isEqualTo("123");
    assertThat(config.listen()).hasToString("x:1");
    assertThat(config.hosts()).containsExactly("a.example", "b.example");
    assertThat(config.tlsByProxy()).isFalse();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          SPLICESIG_LIMITS_CONNECTIONS | s3cret | limits.connections must be a whole number
          SPLICESIG_LIMITS_CONNECTIONS | 0 | limits.connections must be a whole number
          SPLICESIG_TLS_BY_PROXY | s3cret | tls.by_proxy must be true or false
          SPLICESIG_HOSTS | [s3cret | hosts must be a list
          SPLICESIG_KEY_LABEL | s3cret | key.label is allowed only with type
          SPLICESIG_PROXY_URL | socks5://u:s3cret@p | proxy.url must be a URL
          SPLICESIG_PROXY_EXCEPT | s3cret/8 | proxy.except must be a list
          SPLICESIG_CORS_ORIGINS | * | cors.origins must be a list
          SPLICESIG_CORS_ORIGINS | null | cors.origins must be a list
          SPLICESIG_CORS_ORIGINS | https://a.example/s3cret | cors.origins must be a list
          """)
  void aBadValueNamesItsVariableAndIsNotQuoted(String variable, String value, String cause) {
    assertThatThrownBy(() -> read("origin = 'a'", Map.of(variable, value)))
        .isInstanceOf(IOException.class)
        .hasMessageStartingWith(variable + ": " + cause)
        .hasMessageNotContaining("s3cret");
  }

  @ParameterizedTest
  @CsvSource({
    "SPLICESIG_LISTN, did you mean SPLICESIG_LISTEN?",
    "SPLICESIG_LIMIT_CONNECTIONS, did you mean SPLICESIG_LIMITS_CONNECTIONS?",
    "SPLICESIG_KEY_PASWORD, did you mean SPLICESIG_KEY_PASSWORD?",
    "SPLICESIG_PORT, is no setting",
    "SPLICESIG_FORMAT, is no setting",
    "SPLICESIG_WHATEVER_YOU_LIKE, if it is your own"
  })
  void aMisspeltVariableStopsTheStartButNoRevocation(String variable, String advice)
      throws IOException {
    Map<String, String> environment = Map.of(variable, "1");
    try (var site = new Site(dir)) {
      assertThatThrownBy(() -> site.start(Surroundings.real(environment)))
          .isInstanceOf(IOException.class)
          .hasMessageContainingAll(variable, advice);
      OwnKeys keys = Directory.open(site.path, environment).ownKeys();
      keys.rotate(Optional.empty());
      keys.revoke(site.key.verifyingKey().id(), environment);
    }
  }

  @Test
  void aGatewayStartsAmongTheVariablesOfKubernetesAndOfTheCommand() throws IOException {
    Map<String, String> environment =
        new HashMap<>(
            Splitter.on(Pattern.compile("\\s"))
                .omitEmptyStrings()
                .withKeyValueSeparator('=')
                .split(
                    """
                    SPLICESIG_SERVICE_HOST=10.0.0.11 SPLICESIG_SERVICE_PORT=8470
                    SPLICESIG_SERVICE_PORT_HTTP_API=8470 SPLICESIG_PORT=tcp://10.0.0.11:8470
                    SPLICESIG_PORT_8470_TCP=tcp://10.0.0.11:8470 SPLICESIG_PORT_8470_TCP_PROTO=tcp
                    SPLICESIG_PORT_8470_TCP_PORT=8470 SPLICESIG_PORT_8470_TCP_ADDR=10.0.0.11
                    SPLICESIG_DB_SERVICE_HOST=10.0.0.12 SPLICESIG_DB_PORT=tcp://10.0.0.12:5432
                    SPLICESIG_CLASSPATH=x SPLICESIG_DEBUG=1 SPLICESIG_KEY_PASSWORD=x SPLICESIG_KEY_PIN=1
                    SPLICESIG_STORE_PASSWORD=x SPLICESIG_STORE_PASSWORD_ENV=SPLICESIG_MINE SPLICESIG_MINE=x
                    SPLICESIG_LIMITS_MESSAGE_BYTES=4 SPLICESIG_TOKEN=x
                    """));
    try (Site site = new Site(dir).start(Surroundings.real(environment))) {
      site.assertValid(site.sign("four"));
      site.send(site.signRequest("five!")).assertProblem(413, "4");
    }
  }

  @Test
  void aBackupHoldsAKeyThatOnlyAVariableNames() throws IOException {
    try (var site = new Site(dir)) {
      Path key = Files.move(site.path.resolve("signing.key"), dir.resolve("secret"));

      List<String> notes =
          Directory.open(site.path, Map.of("SPLICESIG_KEY_FILE", key.toString()))
              .backUp(dir.resolve("copy"));

      assertThat(notes)
          .anyMatch(it -> it.contains("set SPLICESIG_KEY_FILE to \"outside/key.file\""));
      assertThat(dir.resolve("copy/outside/key.file")).hasSameBinaryContentAs(key);
    }
  }
}
