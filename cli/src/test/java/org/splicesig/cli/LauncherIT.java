package org.splicesig.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/**
 * Runs the launcher in a checkout of its own, whose {@code mvn} copies the jar that this build has
 * made: the real one would rebuild the modules under the running tests.
 */
class LauncherIT extends WithKeys {
  private static final String MAVEN =
      """
      #!/bin/sh
      echo "$*" >> ../builds
      echo chatter
      cat > /dev/null
      [ ! -e ../broken ] || exit 1
      [ ! -e ../slow ] || sleep 1
      cp "$JAR" cli/target/
      cp -R "$(dirname "$JAR")/lib" cli/target/
      """;

  @BeforeEach
  void checkOut() throws Exception {
    Path checkout = dir.resolve("check out");
    Files.createDirectories(checkout.resolve("core/src/main"));
    Files.copy(Path.of("../splicesig"), checkout.resolve("splicesig"));
    Path shared = Files.createDirectories(checkout.resolve("src/assembly")).resolve("launch.sh");
    Files.copy(Path.of("../src/assembly/launch.sh"), shared);
    write("mvn", MAVEN);
    Shell.run(
            dir,
            """
            mkdir bin && mv mvn bin && chmod +x bin/mvn 'check out/splicesig'
            ln -s '../check out/splicesig' bin/link && ln -s link bin/splicesig
            """)
        .succeeded();
  }

  private Run run(String script) throws Exception {
    return Shell.run(dir, "PATH=\"$PWD/bin:$PATH\"\n" + script);
  }

  @Test
  void buildsOnceForAWholePipeAndAgainWhenASourceChanges() throws Exception {
    write("slow", "");
    Run first =
        run("echo hi | splicesig sign --key a.key --origin a | splicesig verify --key a.pub");
    assertThat(first.column("verdict")).containsExactly("valid");
    assertThat(first.err()).contains("building", "chatter");
    assertThat(run("splicesig --version").succeeded().out()).matches("splicesig [0-9].*\n");
    assertThat(dir.resolve("builds")).content().hasLineCount(1).contains("-Dquick");

    assertThat(run("touch 'check out/core/src/main/A.java'; splicesig -V").status()).isZero();
    assertThat(dir.resolve("builds")).content().hasLineCount(2);

    run("mkdir -p 'check out/integrations/kafka/src/main'").succeeded();
    assertThat(run("splicesig -V").status()).isZero();
    assertThat(dir.resolve("builds")).content().hasLineCount(3);
  }

  @Test
  void aRunningCommandKeepsItsJarsThroughLaterBuilds() throws Exception {
    Shell.require(dir, "ps -A -ww -o args=");
    Run run =
        run(
            """
            set -e
            rebuild() { touch 'check out/core/src/main/A.java'; splicesig -V > /dev/null; }
            copies() { ls -d 'check out'/cli/target/launcher/build.* | wc -l; }
            rebuild
            mkfifo lines
            splicesig sign --key a.key --origin a < lines > signed &
            exec 3> lines
            echo first >&3
            until [ -s signed ]; do kill -0 $!; sleep 0.1; done
            for jar in 'check out'/cli/target/lib/*.jar; do : > "$jar"; done
            rebuild; rebuild; copies
            printf '\\377\\n' >&3
            exec 3>&-
            wait $!
            rebuild; copies
            """);
    assertThat(run.status()).as(run.err()).isZero();
    // The one in use and the newest two; and then only those two.
    assertThat(run.lines()).map(String::strip).containsExactly("3", "2");
    assertThat(verify("", dir.resolve("signed")).column("verdict"))
        .containsExactly("valid", "valid");
  }

  @Test
  void recoversFromABuildThatFailedOrWasKilled() throws Exception {
    Run failed = run("touch broken; splicesig -V");
    assertThat(failed.status()).isEqualTo(2);
    assertThat(failed.err()).contains("the build failed");
    Run next =
        run(
            """
            rm broken
            ln -s "$(sh -c 'echo $$')" 'check out/cli/target/launcher.lock'
            splicesig -V
            """);
    assertThat(next.out()).startsWith("splicesig ");
  }

  @Test
  void saysWhatIsMissing() throws Exception {
    run("JAVA_HOME=/nowhere splicesig").failedWith("JAVA_HOME is /nowhere");
    run("rm bin/mvn; ln -s \"$(command -v readlink)\" bin").succeeded();
    run("PATH=$PWD/bin; splicesig").failedWith("mvn was not found");
    run("PATH=$PWD/bin; unset JAVA_HOME; splicesig").failedWith("java was not found");
  }

  @Test
  void altersNoArgumentInTheCLocale() throws Exception {
    Run run =
        run(
            """
            export LC_ALL=C
            printf 'é\\n\\377\\n' > 'naïve *'
            splicesig sign --key a.key --origin a --context 'café  😀' 'naïve *'
            """);
    assertThat(run.column("context")).containsExactly("café  😀", "café  😀");
    assertThat(run.column("text")).containsExactly("é", null);
    assertThat(run.column("data")).containsExactly(null, "/w==");
    run("LC_ALL=C splicesig sign --key a.key --origin a --context \"$(printf 'caf\\351')\"")
        .failedWith("argument 7", "UTF-8");
  }

  @Test
  void addsToTheClassPathOnlyWhatIsThere() throws Exception {
    Run run =
        run(
            """
            mkdir 'plug ins' && touch 'plug ins/a.jar' b.jar
            SPLICESIG_CLASSPATH='plug ins/*:b.jar' JAVA_OPTS=-XshowSettings:properties splicesig -V
            """);
    assertThat(run.out()).matches("splicesig [0-9].*\n");
    assertThat(run.err()).contains("plug ins/a.jar", "b.jar");
    run("SPLICESIG_CLASSPATH=b.jar:c.jar splicesig -V").failedWith("names 'c.jar'");
    run("SPLICESIG_CLASSPATH=b.jar: splicesig -V").failedWith("names ''");
  }

  @Test
  void passesOnJavaOptions() throws Exception {
    Run run = run("JAVA_OPTS='-Dmarker=seen -XshowSettings:properties' splicesig -V");
    assertThat(run.err()).contains("marker = seen");
  }
}
