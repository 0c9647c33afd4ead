package org.splicesig.cli.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedReader;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.splicesig.cli.main.Splicesig;

/** The receiver in a process of its own, with a heap of 48 MiB. */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "it has no signals")
class FlowProcessTest extends WithFlowKeys {
  private Process process;
  private BufferedReader err;
  private InetSocketAddress address;

  @BeforeEach
  void start() throws IOException {
    process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-Xmx48m",
                "--enable-native-access=ALL-UNNAMED", // as the jar's manifest does
                "-cp",
                System.getProperty("java.class.path"),
                Splicesig.class.getName(),
                "flow",
                "receive",
                "--key",
                pub.toString(),
                "--origin",
                "a.example",
                "--listen",
                ANY_PORT)
            .start();
    err = process.errorReader(UTF_8);
    address = Listener.addressIn(err.readLine());
  }

  @AfterEach
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  /**
   * Sends SIGTERM. Java treats SIGINT alike, but a build run in the background ignores that one.
   */
  private List<String> terminate() throws InterruptedException {
    process.toHandle().destroy();
    assertThat(process.waitFor()).isZero();
    return err.lines().toList();
  }

  @Test
  void aSignalPrintsTheCountsOnce() throws Exception {
    List<byte[]> block = datagrams("one", "two");
    deliver(address, block.get(0), block.get(0), block.get(1));
    assertThat(process.inputReader(UTF_8).lines().limit(2)).containsExactly("one", "two");
    assertThat(terminate())
        .containsExactly("splicesig: 3 received, 0 rejected, 1 repeated, 2 accepted");
  }

  @Test
  void outputThatIsNeverReadNeitherFillsTheHeapNorHoldsUpASignal() throws Exception {
    // More than a pipe holds, even where pages are large, and then junk of four times the heap.
    for (int i = 0; i < 40; i++) {
      deliver(address, datagrams("x".repeat(60_000)).get(0));
      Listener.until(() -> process.getInputStream().available() > 0);
      Thread.sleep(2);
    }
    byte[] junk = new byte[60_000];
    for (int i = 0; i < 1600; i++) {
      deliver(address, junk, junk);
      Thread.sleep(i % 2);
    }
    assertThat(terminate())
        .singleElement()
        .asString()
        .matches(
            "splicesig: \\d+ received, 0 rejected, 0 repeated, \\d+ accepted, \\d+ dropped .*");
  }
}
