package org.splicesig.cli.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Outside programs. A missing one skips the test, or fails it when CI is "true". */
final class Tools {
  private Tools() {}

  static void require(boolean installed, String what) {
    assumeTrue(installed || "true".equals(System.getenv("CI")), what + " is not installed");
    assertThat(installed).as("CI requires %s", what).isTrue();
  }

  static String run(Path dir, Map<String, String> environment, String program, String arguments)
      throws IOException {
    List<String> command = new ArrayList<>(List.of(program));
    command.addAll(Splitter.on(' ').splitToList(arguments));
    var builder = new ProcessBuilder(command).directory(dir.toFile()).redirectErrorStream(true);
    builder.environment().putAll(environment);
    Process process;
    try {
      process = builder.start();
    } catch (IOException missing) {
      require(false, program);
      throw missing;
    }
    process.getOutputStream().close();
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as(said).isZero();
    return said;
  }
}
