package org.splicesig.gateway.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class StoreLinesTest {
  private static final String URL = "jdbc:postgresql://db.a.example/chat?user=a&currentSchema=s";

  @TempDir Path dir;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "",
        "[key]\ntype = 'file'",
        "[store] # here\n[tls]\n",
        "[store]\r\npassword_env = 'X'\r\n",
        "store.password_env = 'X'\n[tls]\n"
      })
  void namesADatabaseAndThenNoneHoweverTheTableIsWritten(String rest) throws IOException {
    String shared =
        StoreLines.forPostgres(
            "origin = 'a.example'\n" + rest, StoreUrl.parse(URL + "&password=a%26b"), "secret");

    assertThat(read(shared))
        .isEqualTo(
            new StoreSettings(
                Optional.of(StoreUrl.parse(URL)),
                Optional.empty(),
                Optional.of(dir.resolve("secret"))));
    assertThat(read(StoreLines.forSqlite(shared))).isEqualTo(StoreSettings.SQLITE);
  }

  @Test
  void refusesWhatItCouldNotChangeAlone() {
    assertThatThrownBy(
            () -> StoreLines.forSqlite("store = {url = '" + URL + "', password_env = 'X'}"))
        .hasMessageContaining("a line of its own");
  }

  @Test
  void theDriverGetsNeitherASecretNorTheSchemaInItsUrl() {
    StoreUrl url = StoreUrl.parse(URL + "&password=a%26b&sslpassword=c&sslmode=require");

    assertThat(url.forDriver())
        .isEqualTo("jdbc:postgresql://db.a.example/chat?user=a&sslmode=require")
        .isEqualTo(url.toString());
    assertThat(url.schema()).isEqualTo("s");
    assertThat(url.secrets()).isEqualTo(Map.of("password", "a&b", "sslpassword", "c"));
  }

  private StoreSettings read(String settings) throws IOException {
    return Config.read(Files.writeString(dir.resolve("splicesig.toml"), settings)).store();
  }
}
