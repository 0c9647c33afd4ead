package org.splicesig.gateway.internal.config;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigTest {
  @TempDir Path dir;

  private Config read(String text) throws IOException {
    return Config.read(Files.writeString(dir.resolve("splicesig.toml"), text));
  }

  @Test
  void theTemplateShowsTheDefaults() throws IOException {
    String template = Config.template("A.Example", "[::1]:8470");
    Config config = read(template);

    assertThat(config.origin()).isEqualTo("a.example");
    assertThat(config.listen().getHost()).isEqualTo("::1");
    assertThat(read("origin = 'a'").listen()).hasToString("127.0.0.1:8470");
    String defaults =
        "mode|file|deadline_seconds|check_seconds|message_bytes|request_\\w+|queue_messages|stall_seconds|idle_seconds|shutdown_seconds";
    assertThat(read(template.replaceAll("(?m)^# (" + defaults + ") =", "$1 ="))).isEqualTo(config);
  }

  @ParameterizedTest
  @CsvSource({"format = 0", "format = \"1\""})
  void aSlipInTheFormatStopsOnlyWhatNeedsTheSettings(String line) throws IOException {
    assertThatThrownBy(() -> read(line + "\norigin = 'a'")).hasMessageContaining("a whole number");
    assertThatNoException().isThrownBy(() -> Config.requireFormat(dir.resolve("splicesig.toml")));
  }

  @Test
  void readsAFileAsWindowsSavesIt() throws IOException {
    String template = Config.template("a", "localhost:1");

    assertThat(read("\uFEFF" + template.replace("\n", "\r\n"))).isEqualTo(read(template));
    Path wide =
        Files.writeString(
            dir.resolve("wide.toml"), template, java.nio.charset.StandardCharsets.UTF_16);
    assertThatThrownBy(() -> Config.read(wide)).hasMessageContaining("wide.toml: must be UTF-8");
  }

  @Test
  void namesACommandThatNoSystemCouldRun() {
    assertThatThrownBy(() -> read("origin='a'\n[key]\ntype='command'\ncommand=[\"/\\u0000\"]"))
        .isInstanceOf(IOException.class)
        .hasMessageContaining("key.command");
  }

  @Test
  void readsEachKindOfKeyRelativeToTheFile() throws IOException {
    assertThat(
            read("origin='a'\n[key]\ntype='PKCS11'\nlibrary='m.so'\nslot=7\nlabel='k'")
                .key()
                .source())
        .isEqualTo(
            new KeySource.InToken(dir.resolve("m.so"), OptionalInt.of(7), "k", Optional.empty()));
    assertThat(read("origin='a'\n[key]\ntype='command'\ncommand=['bin/sign','a/b']").key().source())
        .isEqualTo(new KeySource.BehindCommand(List.of(dir.resolve("bin/sign").toString(), "a/b")));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          lisen = 'x'                           | :2: lisen is an unknown setting; allowed here: format, origin, listen,
          [limit]                               | :2: limit is an unknown setting
          limits.Connections = 1                | :2: limits.Connections is an unknown setting; allowed here: message_bytes,
          key.pin = 'hunter2'                   | :2: key.pin is an unknown setting
          listen = 8470                         | :2: listen must be a string: a host and port, such as
          listen = 'hunter2'                    | :2: listen must be a host and port
          listen = 'h:70000'                    | :2: listen must be a host and port
          mode = 'fast'                         | :2: mode must be "spliced", "merkle" or "simple"
          key = 'signing.key'                   | :2: key must be a table
          key.type = 'kms'                      | :2: key.type must be "file", "pkcs11", "command", "aws-kms" or "vault"
          key.region = 'eu-west-1'              | :2: key.region is allowed only with type = "aws-kms"
          key.type = 'aws-kms'                  | : key.key_id is missing
          key = {type='aws-kms', key_id='a b'}  | :2: key.key_id must be a key's id or ARN
          key = {type='aws-kms', key_id='a', region='a.example/'} | :2: key.region must be a region
          key = {type='aws-kms', key_id='a', endpoint='kms'}      | :2: key.endpoint must be a URL
          key = {type='vault', name='a'}        | : key.url is missing
          key = {type='vault', url='https://u:p@v', name='a'}     | :2: key.url must be a URL
          key = {type='vault', url='https://v', name='../a'}      | :2: key.name must be a key's name
          key = {type='vault', url='https://v', name='a', mount='a?b'} | :2: key.mount must be a path
          key.command = ['x']                   | :2: key.command is allowed only with type = "command"
          key.type = 'command'                  | : key.command is missing; it must be a list
          key = {type='command', command='a b'} | :2: key.command must be a list of a program and its arguments
          key = {type='command', command=[]}    | :2: key.command must be a list
          key = {type='pkcs11', library='x'}    | : key.label is missing
          key.file = ''                         | :2: key.file must be a file's path
          key.max_signatures_per_second = 0     | :2: key.max_signatures_per_second must be a number from 0.001 to 1000000000
          key.deadline_seconds = nan            | :2: key.deadline_seconds must be a number from 0.01 to 86400
          limits.message_bytes = '1 MiB'        | :2: limits.message_bytes must be a whole number from 1 to 268435456
          limits.connections = 1.5              | :2: limits.connections must be a whole number
          tls.key = 'k'                         | : tls.certificate is missing
          format = 2                            | :2: format must be 1; a later release wrote this file
          origin = 'b'                          | :2: not TOML
          mode = simple                         | :2: not TOML
          """)
  void namesTheFileTheSettingAndWhatIsAllowed(String line, String fault) {
    assertThatThrownBy(() -> read("origin = 'a'\n" + line))
        .isInstanceOf(IOException.class)
        .hasMessageStartingWith(dir.resolve("splicesig.toml") + fault)
        .hasMessageNotContaining("hunter2");
  }

  @Test
  void needsAnOrigin() {
    assertThatThrownBy(() -> read(""))
        .hasMessageContaining("origin is missing; it must be 1 to 255");
    assertThatThrownBy(() -> read("origin = 'a b'"))
        .hasMessageContaining("origin must be 1 to 255");
  }
}
