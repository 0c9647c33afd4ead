package org.splicesig.benchmarks.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SignatureException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.splicesig.benchmarks.PeerBenchmark;

/** Times the whole command, with its start, in turns with one native Ed25519 check a message. */
public final class AuditBenchmark {
  private static final int MESSAGES = 1_000_000;
  private static final int TURNS = 3;
  private static final long PEER_NANOS = 3_000_000_000L;

  private AuditBenchmark() {}

  /** Takes the path of the {@code splicesig} launcher. */
  public static void main(String[] arguments) throws Exception {
    Path directory = Files.createTempDirectory("splicesig-audit");
    try {
      measure(arguments[0], GeneratedArchive.write(directory, MESSAGES));
    } finally {
      MoreFiles.deleteRecursively(directory, RecursiveDeleteOption.ALLOW_INSECURE);
    }
  }

  private static void measure(String launcher, GeneratedArchive archive) throws Exception {
    List<String> audit = new ArrayList<>(List.of(launcher, "audit", archive.file().toString()));
    archive.keys().forEach(key -> audit.add("--key=" + key));
    run(List.of(launcher, "--version")); // The launcher builds on first use.
    var peer = new PeerBenchmark();
    List<Double> peerRates = new ArrayList<>();
    List<Double> auditRates = new ArrayList<>();
    for (int turn = 0; turn < TURNS; turn++) {
      peerRates.add(rate(peer));
      long start = System.nanoTime();
      run(audit);
      auditRates.add(MESSAGES * 1e9 / (System.nanoTime() - start));
    }
    double peerRate = Quantiles.median().compute(peerRates);
    double auditRate = Quantiles.median().compute(auditRates);
    System.out.printf(
        Locale.ROOT,
        """
        %,d messages of %.0f bytes on average
        gzipped archive less gzipped bodies  %9.1f bytes a message (target: under 48)
        audit, with a heap of 64 MiB         %,9.0f messages a second
        native Ed25519, a check for each     %,9.0f messages a second
        ratio                                %9.1f (target: 10)
        """,
        MESSAGES,
        (double) archive.bodyBytes() / MESSAGES,
        (double) (Files.size(archive.file()) - archive.zippedBodyBytes()) / MESSAGES,
        auditRate,
        peerRate,
        auditRate / peerRate);
  }

  private static double rate(PeerBenchmark peer) throws SignatureException {
    long start = System.nanoTime();
    long checks = 0;
    do {
      peer.peerVerify();
      checks += PeerBenchmark.CHECKS;
    } while (System.nanoTime() - start < PEER_NANOS);
    return checks * 1e9 / (System.nanoTime() - start);
  }

  /** An audit's status is 0 only for the verdict {@code sealed}. */
  private static void run(List<String> command) throws IOException, InterruptedException {
    var builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT);
    builder.environment().put("JAVA_OPTS", "-Xmx64m");
    Process process = builder.start();
    String output = new String(process.getInputStream().readAllBytes(), UTF_8);
    if (process.waitFor() != 0) {
      throw new IOException(command + " failed: " + output);
    }
  }
}
