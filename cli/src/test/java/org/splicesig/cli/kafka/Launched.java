package org.splicesig.cli.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.HttpURLConnection;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.splicesig.kafka.testing.Await;

/** The packaged command, running a worker in a process of its own. */
final class Launched {
  private final Path out;
  private final Path err;
  private final Process process;

  /** Takes arguments that are separated by spaces, and relative to {@code dir}. */
  Launched(Path dir, Map<String, String> environment, String arguments) throws IOException {
    out = Files.createTempFile(dir, "out", "");
    err = Files.createTempFile(dir, "err", "");
    var builder =
        new ProcessBuilder(
            "/bin/sh",
            "-euc",
            ". \"$0\"; launch \"$@\"",
            Path.of("../src/assembly/launch.sh").toAbsolutePath().toString(),
            Path.of("target/splicesig.jar").toAbsolutePath().toString(),
            "kafka");
    builder.command().addAll(List.of(arguments.split(" ")));
    builder.environment().keySet().removeIf(name -> name.matches("_?(JAVA|JDK|SPLICESIG)_.*"));
    builder.environment().put("JAVA_HOME", System.getProperty("java.home"));
    builder.environment().put("JAVA_OPTS", "-Xmx192m -XX:+UseSerialGC -XX:TieredStopAtLevel=1");
    builder.environment().putAll(environment);
    process =
        builder
            .directory(dir.toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile())
            .start();
    // Even if the tests are cut short, no worker outlives them.
    Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
  }

  URI url() {
    Await.until("the worker has started", () -> assertAlive() && read(out).endsWith("\n"));
    return URI.create(read(out).strip());
  }

  int status(String path) throws IOException {
    return ((HttpURLConnection) url().resolve(path).toURL().openConnection()).getResponseCode();
  }

  /** Returns the metric {@code splicesig_<name>}. */
  double metric(String name) throws IOException {
    String start = "splicesig_" + name + " ";
    try (InputStream in = url().toURL().openStream()) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> line.startsWith(start))
          .mapToDouble(line -> Double.parseDouble(line.substring(start.length())))
          .findAny()
          .orElseThrow(() -> new AssertionError("there is no metric " + name));
    }
  }

  void awaitMetric(String name, double atLeast) {
    Await.until(name + " reaches " + atLeast, () -> metric(name) >= atLeast);
  }

  String err() {
    return read(err);
  }

  /** Sends SIGTERM, and returns the exit status. */
  int terminate() {
    assertAlive();
    process.destroy();
    return exitStatus();
  }

  int exitStatus() {
    Await.until("the worker ends", () -> !process.isAlive());
    return process.exitValue();
  }

  /** Sends SIGKILL, as kill -9 does. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  /** Sends a signal that Java cannot, such as STOP. */
  void signal(String name) throws IOException {
    Process kill =
        new ProcessBuilder("/bin/sh", "-c", "kill -" + name + " " + process.pid()).start();
    assertThat(kill.onExit().join().exitValue()).isZero();
  }

  private boolean assertAlive() {
    assertThat(process.isAlive()).as(this::err).isTrue();
    return true;
  }

  private static String read(Path file) {
    try {
      return Files.readString(file);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
