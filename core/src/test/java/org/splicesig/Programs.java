package org.splicesig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Outside programs for tests. A missing one skips the test, or fails it when CI is "true". */
public final class Programs {
  private Programs() {}

  /** Returns where {@code program} is on the PATH. */
  public static Path find(String program) {
    String path = System.getenv().getOrDefault("PATH", "");
    return first(
        program,
        Splitter.on(File.pathSeparatorChar).splitToStream(path).map(dir -> Path.of(dir, program)));
  }

  /** Returns the first of the places where {@code what} may be installed that has a file. */
  public static Path first(String what, Stream<Path> places) {
    return places
        .filter(Files::isRegularFile)
        .findFirst()
        .orElseGet(
            () -> {
              if ("true".equals(System.getenv("CI"))) {
                throw new AssertionError(what + " is not installed, and CI requires it");
              }
              return abort(what + " is not installed");
            });
  }

  /** Runs a program from the PATH in {@code dir}, requires status 0, and returns its output. */
  public static String run(Path dir, String program, String... arguments) {
    return run(dir, Map.of(), find(program), arguments);
  }

  /** Runs a program with more environment variables. */
  public static String run(
      Path dir, Map<String, String> environment, Path program, String... arguments) {
    List<String> command = new ArrayList<>(List.of(program.toString()));
    command.addAll(List.of(arguments));
    try {
      Path log = Files.createTempFile(dir, "output", ".log");
      var builder = new ProcessBuilder(command).directory(dir.toFile());
      builder.environment().putAll(environment);
      Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
      try {
        process.getOutputStream().close();
        assertThat(process.waitFor(2, TimeUnit.MINUTES)).as("%s ends", command).isTrue();
      } finally {
        process.destroyForcibly();
      }
      String output = new String(Files.readAllBytes(log), UTF_8);
      Files.delete(log);
      assertThat(process.exitValue()).as("status of %s:%n%s", command, output).isZero();
      return output;
    } catch (IOException e) {
      throw new AssertionError("cannot run " + command, e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new AssertionError("interrupted while running " + command, e);
    }
  }
}
