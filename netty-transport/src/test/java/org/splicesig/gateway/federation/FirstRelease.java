package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/**
 * The {@code splicesig} command of the first release. Under {@code CI=true} it is built from git's
 * history, once, into {@code target/first-release}. Elsewhere a test that asks for it is skipped,
 * unless {@code -Dsplicesig.firstRelease=FOLDER} names a checkout of that commit which is built.
 */
final class FirstRelease {
  private static final String COMMIT = "f947c205661bee00cdd43e19d73f19b5ae20394f";
  private static final Path ROOT = Path.of(System.getProperty("splicesig.root"));
  private static final String JAR = "cli/target/splicesig.jar";

  private FirstRelease() {}

  /** Returns the words that stand for {@code splicesig}, with its temporary files in a folder. */
  static List<String> command(Path scratch) throws IOException {
    return List.of(
        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
        "-XX:TieredStopAtLevel=1",
        "-XX:+UseSerialGC",
        "-XX:-UsePerfData",
        "-Djava.io.tmpdir=" + scratch,
        "-jar",
        checkout().resolve(JAR).toString());
  }

  /** Returns a checkout that is built, or skips the test. */
  static synchronized Path checkout() throws IOException {
    String given = System.getProperty("splicesig.firstRelease");
    if (given != null) {
      assertThat(ROOT.resolve(given).resolve(JAR)).as("the build in %s", given).isRegularFile();
      return ROOT.resolve(given);
    }
    assumeTrue("true".equals(System.getenv("CI")), "the first release is built only under CI=true");
    Path checkout = ROOT.resolve("target/first-release");
    Path built = checkout.resolve("built");
    if (!Files.exists(built)) {
      assumeTrue(isInHistory(), "this clone does not have the first release, commit " + COMMIT);
      Files.createDirectories(checkout);
      run(ROOT, List.of("git", "archive", "-o", checkout.resolve("source.tar").toString(), COMMIT));
      run(checkout, List.of("tar", "-xf", "source.tar"));
      run(checkout, List.of("mvn", "-B", "-q", "-Dquick", "-pl", "cli", "-am", "package"));
      Files.createFile(built);
    }
    return checkout;
  }

  private static boolean isInHistory() throws IOException {
    Process git = start(ROOT, List.of("git", "cat-file", "-e", COMMIT + "^{commit}"));
    return git.onExit().join().exitValue() == 0;
  }

  /** Runs a program that must succeed, and returns what it printed. */
  static String run(Path directory, List<String> command) throws IOException {
    Process process = start(directory, command);
    String said = new String(process.getInputStream().readAllBytes(), UTF_8);
    assertThat(process.onExit().join().exitValue()).as("%s said: %s", command, said).isZero();
    return said;
  }

  private static Process start(Path directory, List<String> command) throws IOException {
    var builder = new ProcessBuilder(command).directory(directory.toFile());
    Process process = builder.redirectErrorStream(true).start();
    process.getOutputStream().close();
    return process;
  }
}
