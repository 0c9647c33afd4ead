package org.splicesig.sim.internal.report;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;

/** Opens a page from a file in headless Chromium. */
final class Chromium {
  private Chromium() {}

  /** Returns the document as it stands once its scripts have run. */
  static Document render(String html, Path directory) throws IOException, InterruptedException {
    Path page = Files.writeString(directory.resolve("page.html"), html);
    Path dom = directory.resolve("dom.html");
    List<String> command =
        Lists.newArrayList(
            find(),
            "--headless",
            "--disable-gpu",
            "--disable-quic",
            "--no-first-run",
            "--disable-background-networking",
            "--disable-component-update",
            "--disable-sync",
            "--disable-dev-shm-usage",
            "--enable-logging=stderr",
            "--user-data-dir=" + directory.resolve("profile"),
            "--dump-dom",
            page.toUri().toString());
    if (System.getProperty("user.name").equals("root")) {
      command.add(1, "--no-sandbox");
    }
    ProcessBuilder launch = new ProcessBuilder(command).redirectOutput(dom.toFile());
    // Crash reports and caches go under these, whatever the profile, and every run would share
    // them.
    for (String folder : List.of("HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME")) {
      launch.environment().put(folder, directory.toString());
    }

    // Chromium's helper processes outlive it, and may write in the directory while JUnit deletes
    // it. They all hold its standard error, so cat ends only when the last of them has.
    Path log = directory.resolve("chromium.log");
    launch.command().addAll(0, List.of("sh", "-c", "exec 3>&1; \"$@\" 2>&1 >&3 | cat >&2", "sh"));
    Process browser = launch.redirectError(log.toFile()).start();
    try {
      browser.waitFor();
    } finally {
      browser.descendants().forEach(ProcessHandle::destroyForcibly);
      browser.destroyForcibly();
    }

    // A script's error and a load that the page's policy blocks both go to the console.
    assertThat(Files.readString(log, ISO_8859_1)).doesNotContain(":CONSOLE");
    return Jsoup.parse(dom);
  }

  static void assertPlotsDrawn(Document page, int count) {
    assertThat(page.select("[data-plot]"))
        .hasSize(count)
        .allSatisfy(
            plot -> {
              assertThat(plot.select("svg text").text()).contains("spliced");
              // The spliced mode's colour, in the legend and again in the plot.
              assertThat(plot.select("svg path[stroke=#009e73], svg path[fill=#009e73]"))
                  .hasSizeGreaterThan(2);
            });
  }

  private static String find() {
    Optional<String> found =
        Splitter.on(File.pathSeparator)
            .splitToStream(System.getenv("PATH"))
            .flatMap(
                bin ->
                    Stream.of("chromium", "chromium-browser", "google-chrome")
                        .map(name -> Path.of(bin, name)))
            .filter(Files::isExecutable)
            .map(Path::toString)
            .findFirst();
    assumeTrue(
        found.isPresent() || "true".equals(System.getenv("CI")), "Chromium is not installed");
    return found.orElseThrow(
        () -> new AssertionError("Chromium is not installed, and CI needs it"));
  }
}
