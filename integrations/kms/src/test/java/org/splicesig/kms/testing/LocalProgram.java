package org.splicesig.kms.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** An outside server on loopback. A missing one skips the test, or fails it when CI is "true". */
public final class LocalProgram implements AutoCloseable {
  private final Process process;

  /** Starts it with nothing of the user's settings, and waits for its log to hold {@code ready}. */
  public LocalProgram(Path dir, String ready, String program, String... arguments)
      throws IOException, InterruptedException {
    require(program);
    List<String> command = new ArrayList<>(List.of(program));
    command.addAll(List.of(arguments));
    Path log = Files.createTempFile(dir, program, ".log");
    var builder = new ProcessBuilder(command).directory(dir.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(VAULT|AWS|MOTO)_.*"));
    builder.environment().put("AWS_EC2_METADATA_DISABLED", "true");
    process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      while (!Files.readString(log).contains(ready)) {
        if (!process.isAlive()) {
          throw new IOException(program + " has ended:\n" + Files.readString(log));
        }
        Thread.sleep(20);
      }
    } catch (IOException | InterruptedException e) {
      close();
      throw e;
    }
  }

  public static void require(String program) {
    assumeTrue(
        "true".equals(System.getenv("CI"))
            || Stream.of(System.getenv("PATH").split(File.pathSeparator, -1))
                .anyMatch(dir -> Files.isExecutable(Path.of(dir, program))),
        program + " is not installed");
  }

  public static int freePort() throws IOException {
    try (var socket = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      return socket.getLocalPort();
    }
  }

  @Override
  public void close() {
    process.descendants().forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
