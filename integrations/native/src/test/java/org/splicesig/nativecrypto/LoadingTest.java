package org.splicesig.nativecrypto;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.nativecrypto.app.Probe;

/** Loading and failing to load, each in a JVM of its own, whose whole output is compared. */
class LoadingTest {
  private static final String CLEAN = "valid true, registered false, left [], ";
  private static final String NOT_LOADED =
      "\\Q" + CLEAN + "\\E(BouncyCastle \\(Conscrypt did not load: .+\\)), \\1";
  private static final String PROBE = Probe.class.getName();

  @TempDir Path temporary;

  @Test
  void isFoundOnTheModulePathAndLeavesNoTrace() throws Exception {
    BothProviders.requireConscrypt();
    Predicate<String> isTests = entry -> entry.endsWith("test-classes");

    String output =
        java(
            "--module-path",
            path(isTests.negate()),
            "--limit-modules",
            "org.splicesig.nativecrypto",
            "--add-modules",
            "org.splicesig",
            "--enable-native-access=org.conscrypt",
            "-cp",
            path(isTests),
            PROBE,
            "use");

    assertThat(output).isEqualTo(CLEAN + "Conscrypt, Conscrypt");
  }

  @Test
  void readingAKeyLoadsNothing() throws Exception {
    assertThat(onClassPath("-verbose:class", PROBE))
        .contains("org.splicesig.SigningKey")
        .doesNotContain("org.conscrypt");
  }

  @Test
  void anotherPlatformFallsBackInSilence() throws Exception {
    assertThat(onClassPath("-Dos.arch=riscv64", PROBE, "use")).matches(NOT_LOADED);
  }

  @Test
  void aTemporaryDirectoryThatTakesNoFileFallsBackInSilence() throws Exception {
    // Permissions would not stop root.
    Path notADirectory = Files.createFile(temporary.resolve("file"));

    String output = onClassPath("-Djava.io.tmpdir=" + notADirectory, PROBE, "use");

    // Later JDKs say this themselves.
    assertThat(output.replaceFirst("WARNING: java.io.tmpdir.*\\R", "")).matches(NOT_LOADED);
  }

  @Test
  void aMissingConscryptJarFallsBackInSilence() throws Exception {
    assertThat(java("-cp", path(entry -> !entry.contains("conscrypt-openjdk")), PROBE, "use"))
        .matches(NOT_LOADED);
  }

  private String onClassPath(String... arguments) throws IOException, InterruptedException {
    var all =
        new ArrayList<>(List.of("--enable-native-access=ALL-UNNAMED", "-cp", path(e -> true)));
    all.addAll(List.of(arguments));
    return java(all.toArray(String[]::new));
  }

  private String java(String... arguments) throws IOException, InterruptedException {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(List.of("-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + temporary));
    command.addAll(List.of(arguments));
    Process jvm = new ProcessBuilder(command).redirectErrorStream(true).start();
    String output = new String(jvm.getInputStream().readAllBytes(), UTF_8);
    assertThat(jvm.waitFor()).as(output).isZero();
    return output;
  }

  private static String path(Predicate<String> wanted) {
    return Splitter.on(File.pathSeparatorChar)
        .omitEmptyStrings()
        .splitToStream(System.getProperty("java.class.path"))
        .filter(wanted)
        .collect(joining(File.pathSeparator));
  }
}
