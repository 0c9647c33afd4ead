package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.federation.LinkedGateways.RECEIVER;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Closer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.VerifyingKey;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.Node;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.Letter;

/** A gateway with a slow key, which {@code splicesig sim} plans for and then replays a trace on. */
final class PlannedGateway {
  static final Duration SIGNING = Duration.ofMillis(30);
  private static final int CALLS_PER_SECOND = 10;
  private static final int WARM_UP_REQUESTS = 50;
  private static final int HALF_A_TREE = 50_000;

  /** The pages of a store, less what each table's last page has yet to fill. */
  private static final String USED_BYTES =
      """
      SELECT (SELECT sum(pgsize) FROM dbstat) - (SELECT sum(unused) FROM
        (SELECT unused, max(path) FROM dbstat WHERE pagetype = 'leaf' GROUP BY name))
      """;

  /** What the gateway has done so far. {@code live} is its own file, and {@code kept} a backup. */
  record Totals(long roots, long link, long kept, long live) {
    Totals minus(Totals other) {
      return new Totals(
          roots - other.roots, link - other.link, kept - other.kept, live - other.live);
    }
  }

  private final SlowVault vault;
  private final LinkProxy link;
  private final GatewayProcess gateway;
  private final Path folder;
  private final List<String> trace;

  /** Starts it. Its files go in {@code folder}, and {@code parts} is given what must be closed. */
  PlannedGateway(
      String origin,
      SlowVault vault,
      VerifyingKey receiver,
      TraceWindow window,
      Path folder,
      Closer parts)
      throws IOException {
    this.vault = vault;
    this.folder = folder;
    window.write(folder.resolve("trace.csv"));
    trace = List.of(folder.resolve("trace.csv").toString(), "--speed=" + window.speed());
    link = parts.register(new LinkProxy());
    var peer = new Peer(RECEIVER, link.url(), List.of(), List.of(receiver));
    String settings = vault.settings(CALLS_PER_SECOND, folder);
    gateway =
        parts.register(
            new GatewayProcess(origin, vault.key, settings, List.of(peer), PlannerCheck.SMALL_JVM));
  }

  /**
   * Opens its link, half fills its signer's tree as on an average day, and has it send a little.
   */
  void warmUp(GatewayProcess receiver) throws IOException, InterruptedException {
    link.open(receiver.address());
    GatewayClient client = gateway.client();
    Outgoing filler = Outgoing.of(Message.of(new byte[0], "warm-up"));
    for (int signed = 0; signed < HALF_A_TREE; signed += HALF_A_TREE / 10) {
      client.signAll(Collections.nCopies(HALF_A_TREE / 10, filler)).toCompletableFuture().join();
    }
    for (int i = 0; i < WARM_UP_REQUESTS; i++) {
      List<Letter> letters = new ArrayList<>();
      while (letters.size() <= i % 10) {
        letters.add(Letter.of(Message.of(new byte[100], "warm-up"), List.of(RECEIVER)));
      }
      client.sendAll(letters).toCompletableFuture().join();
    }
  }

  /** Seals what it has, waits until that is delivered and tidied, and returns the totals. */
  Totals settle() throws IOException, InterruptedException, SQLException {
    gateway.send("/v1/seal", "{}");
    Path store = gateway.directory().resolve("store.db");
    LinkedGateways.await(
        "the outbox to drain", () -> gateway.status().contains("\"outbox_messages\":0,"));
    // A gateway drops the signatures of sealed messages in the background.
    do {
      Thread.sleep(1000);
    } while (query(store, "SELECT count(*) FROM due") > 0);
    Path backup = folder.resolve("backup.db");
    Files.deleteIfExists(backup);
    Node.backUp(store, backup);
    return new Totals(
        vault.signatures(), link.bytes(), query(backup, USED_BYTES), query(store, USED_BYTES));
  }

  private static long query(Path store, String query) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + store);
        Statement statement = database.createStatement();
        ResultSet result = statement.executeQuery(query)) {
      result.next();
      return result.getLong(1);
    }
  }

  /** Replays the trace, and returns the report's part about the gateway. */
  JsonNode replay() throws IOException, InterruptedException {
    Path token = gateway.directory().resolve("token");
    return sim("replay", "--gateway=" + gateway.uri(), "--token-file=" + token, "--to=" + RECEIVER)
        .requiredAt("/gateway");
  }

  /** Plans for the trace, and returns what the plan expects of all of it. */
  JsonNode plan() throws IOException, InterruptedException {
    return sim(
            "plan",
            "--mode=spliced",
            "--roots=digest",
            "--sign-ms=" + SIGNING.toMillis(),
            "--max-roots=" + CALLS_PER_SECOND)
        .requiredAt("/gateway/0/whole_trace");
  }

  private JsonNode sim(String command, String... options) throws IOException, InterruptedException {
    List<String> words = new ArrayList<>();
    words.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    words.add("-XX:+UseSerialGC");
    if (command.equals("replay")) {
      Collections.addAll(words, PlannerCheck.SMALL_JVM);
    }
    Collections.addAll(words, "-jar", System.getProperty("command"), "sim", command, "--json=-");
    words.addAll(trace);
    Collections.addAll(words, options);
    Process process =
        new ProcessBuilder(words).redirectError(ProcessBuilder.Redirect.INHERIT).start();
    byte[] report = process.getInputStream().readAllBytes();
    if (process.waitFor() != 0) {
      throw new IOException("sim " + command + " ended with status " + process.exitValue());
    }
    return new ObjectMapper().readTree(report);
  }
}
