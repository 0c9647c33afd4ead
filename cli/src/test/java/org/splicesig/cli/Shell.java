package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;

/** Runs scripts in real processes. */
final class Shell {
  private Shell() {}

  /** Prepares a script, in which {@code $JAVA_HOME} is this JDK and {@code $JAR} the product. */
  static ProcessBuilder script(Path dir, String script) throws IOException {
    // In a file, its bytes do not depend on this JVM's locale.
    Path file = Files.writeString(Files.createTempFile(dir, "script", ".sh"), script);
    var builder = new ProcessBuilder("/bin/sh", file.toString()).directory(dir.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("_?(JAVA|JDK|SPLICESIG)_.*"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAR", Path.of("target/splicesig.jar").toAbsolutePath().toString());
    return builder;
  }

  static Run run(Path dir, String script) throws IOException, InterruptedException {
    Path out = Files.createTempFile(dir, "out", "");
    Path err = Files.createTempFile(dir, "err", "");
    Process process =
        script(dir, script).redirectOutput(out.toFile()).redirectError(err.toFile()).start();
    try {
      process.getOutputStream().close();
      assertThat(process.waitFor(4, TimeUnit.MINUTES)).as("the script ends").isTrue();
    } finally {
      stop(process);
    }
    return new Run(
        process.exitValue(),
        new String(Files.readAllBytes(out), UTF_8),
        new String(Files.readAllBytes(err), UTF_8));
  }

  static void stop(Process process) {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly();
  }

  /** Skips the test unless {@code probe} succeeds, or fails it if CI is "true". */
  static void require(Path dir, String probe) throws IOException, InterruptedException {
    boolean works = run(dir, probe).status() == 0;
    if ("true".equals(System.getenv("CI"))) {
      assertThat(works).as("CI requires that '%s' works", probe).isTrue();
    }
    assumeTrue(works, "'" + probe + "' does not work here");
  }

  /** Returns a copy of a private key that OpenSSL has encrypted. */
  static Path encrypt(Path key, String password) throws IOException, InterruptedException {
    Path dir = key.getParent();
    require(dir, "openssl version");
    run(
            dir,
            "openssl pkcs8 -topk8 -in %s -out locked.key -passout pass:%s"
                .formatted(key.getFileName(), password))
        .succeeded();
    return dir.resolve("locked.key");
  }
}
