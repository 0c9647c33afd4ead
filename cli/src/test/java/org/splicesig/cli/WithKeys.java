package org.splicesig.cli;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A directory with two Ed25519 key pairs, {@code a} and {@code b}. */
abstract class WithKeys {
  @TempDir Path dir;
  Path key;
  Path pub;

  @BeforeEach
  final void makeKeys() {
    Run.of("keygen", "--out", dir.resolve("a")).succeeded();
    Run.of("keygen", "--out", dir.resolve("b")).succeeded();
    key = dir.resolve("a.key");
    pub = dir.resolve("a.pub");
  }

  Object[] signing(Object... options) {
    return new Object[] {"sign", "--key", key, "--origin", "a.example", options};
  }

  Object[] verifying(Object... options) {
    return new Object[] {"verify", "--key", pub, options};
  }

  Run sign(String input, Object... options) {
    return Run.withInput(input, signing(options));
  }

  Run verify(String input, Object... options) {
    return Run.withInput(input, verifying(options));
  }

  Path write(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text);
  }

  static String numbered(int lines) {
    return IntStream.rangeClosed(1, lines).mapToObj(i -> "message " + i + "\n").collect(joining());
  }
}
