package org.splicesig.cli.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.cli.Run;
import org.splicesig.federation.Node;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Published;
import org.splicesig.gateway.server.Gateway;
import org.splicesig.gateway.server.GatewayDirectory;

/** Replays against a real gateway, whose one peer is away. */
@Tag("slow")
class GatewayReplayTest {
  @TempDir static Path directory;

  /** Holds a port at which nobody listens. */
  private static Socket away;

  private static Gateway gateway;
  private static String token;

  @BeforeAll
  static void start() throws IOException {
    away = new Socket();
    away.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
    SigningKey key = SigningKey.generate(Algorithm.ED25519);
    var files = GatewayDirectory.create(directory.resolve("gw"), "a.example", "127.0.0.1:0", key);
    var peerKeys = List.of(SigningKey.generate(Algorithm.ED25519).verifyingKey());
    var peer = new Peer("b.example", awayUrl(), List.of(), peerKeys);
    files.trust().changePeers(none -> new PeerList(List.of(peer), List.of()));
    write("rooms", files.addToken(new GatewayDirectory.TokenEntry("r", List.of("send"), "room-")));
    write("reader", files.addToken(new GatewayDirectory.TokenEntry("o", List.of("read"), "")));
    write("wrong", "not-a-token");
    write("prose", "two words");
    write("t.csv", "time_ms,user,room,bytes\n0,ann,plans,5\n100,bob,hiring,0\n150,ann,plans,7\n");
    write("huge.csv", "time_ms,user,bytes\n0,ann,5\n1,ann,2000000\n");
    token = Files.readString(files.firstTokenFile());
    gateway = Gateway.start(directory.resolve("gw"));
  }

  @AfterAll
  static void stop() throws IOException {
    gateway.close();
    away.close();
  }

  private static String awayUrl() {
    return "http://127.0.0.1:" + away.getLocalPort();
  }

  private static void write(String name, CharSequence text) throws IOException {
    Files.writeString(directory.resolve(name), text);
  }

  /** A word that starts with @ names a file in the test's directory. */
  private static Run sim(String words, String tokenVariable) {
    Object[] args =
        Splitter.on(' ')
            .splitToStream(
                "sim " + words.replace("URL", gateway.uri().toString()).replace("AWAY", awayUrl()))
            .map(
                word ->
                    word.startsWith("@") ? directory.resolve(word.substring(1)).toString() : word)
            .toArray();
    var environment =
        Map.of("XDG_CACHE_HOME", directory.toString(), "SPLICESIG_TOKEN", tokenVariable);
    return Run.in(environment, InputStream.nullInputStream(), args);
  }

  private static JsonNode json(Run run) throws IOException {
    assertThat(run.status()).as(run.err()).isZero();
    return new ObjectMapper().readTree(run.out());
  }

  @Test
  void saysWhatItWritesAndWritesThatWithinTheTokensPrefix() throws IOException {
    Run run = sim("replay @t.csv --gateway URL --token-file @rooms --json - --html @r.html", "");

    JsonNode report = json(run).get("gateway");
    String prefix = report.get("prefix").asText();
    assertThat(prefix).startsWith("room-sim-");
    assertThat(run.err()).contains("writing 3 real, signed messages as a.example", prefix);
    assertThat(report.get("root_signatures").asInt()).isBetween(2, 3);
    assertThat(report.at("/sending/latency_ms/count").asInt()).isEqualTo(2);
    List<Published> stored =
        GatewayClient.of(gateway.uri(), token)
            .readUnder(prefix, PageRequest.first())
            .toCompletableFuture()
            .join()
            .items();
    assertThat(stored)
        .map(each -> each.signed().message())
        .map(message -> message.context() + " " + message.bytes().orElseThrow().length)
        .containsExactlyInAnyOrder(prefix + "00000 5", prefix + "00001 0", prefix + "00000 7");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          --gateway URL                               | give --token-file, or set SPLICESIG_TOKEN
          --gateway URL --token-file @absent          | no such file
          --gateway URL --token-file @gw              | is a directory
          --gateway URL --token-file @prose           | does not hold a token
          --gateway URL --token-file @wrong           | HTTP 401
          --gateway URL --token-file @reader          | lacks the scope send
          --gateway URL/x --token-file @rooms         | HTTP 404
          --gateway AWAY --token-file @rooms          | cannot be reached
          --gateway URL/% --token-file @rooms         | not a URL
          --gateway URL --max-roots 10                | --max-roots is for a simulated server
          --gateway URL --token-file @rooms --speed 0.000001 | more than a day
          --to b.example                              | need --gateway
          """)
  void badUseIsOneLineAndWritesNothing(String words, String cause) {
    assertThat(sim("replay @t.csv " + words, "").failedWith(cause).out()).isEmpty();
  }

  @Test
  void aRefusalEndsTheRunWithItsCause() {
    Run stranger = sim("replay @t.csv --gateway URL --to c.example", token);
    Run huge = sim("replay @huge.csv --gateway URL", token);

    assertThat(stranger.err()).contains("HTTP 400", "peer");
    assertThat(huge.err()).contains("HTTP 413", "it had taken 1 of the messages");
    assertThat(List.of(stranger.status(), huge.status())).containsOnly(2);
  }

  /** Fails when the store's tables change and the planner's picture of them does not. */
  @Test
  void thePlannerKnowsWhatTheStoreKeeps() throws Exception {
    // Each message has a conversation of its own, so what is kept does not depend on the batches.
    StringBuilder csv = new StringBuilder("time_ms,user,room,bytes\n");
    for (int i = 0; i < 1500; i++) {
      csv.append(i).append(",ann,").append(i).append(",100\n");
    }
    write("wide.csv", csv);
    long before = sealedBytes("before.db");

    json(sim("replay @wide.csv --gateway URL --to b.example --json -", token));
    long kept = sealedBytes("after.db") - before;

    JsonNode plan =
        json(
            sim(
                "plan @wide.csv --mode spliced --costs paper --algorithm dsa-2048 --roots digest --json -",
                ""));
    assertThat(plan.at("/gateway/0/whole_trace/kept_bytes").asLong())
        .isCloseTo(kept, withinPercentage(15));
  }

  /** Returns the size of a backup, once all is sealed and its signatures have been dropped. */
  private static long sealedBytes(String name)
      throws IOException, SQLException, InterruptedException {
    GatewayClient.of(gateway.uri(), token).seal().toCompletableFuture().join();
    Path store = directory.resolve("gw/store.db");
    while (hasBlocksToTidy(store)) {
      Thread.sleep(50);
    }
    Node.backUp(store, directory.resolve(name));
    return Files.size(directory.resolve(name));
  }

  private static boolean hasBlocksToTidy(Path store) throws SQLException {
    try (Connection database = DriverManager.getConnection("jdbc:sqlite:" + store);
        Statement statement = database.createStatement();
        ResultSet due = statement.executeQuery("SELECT 1 FROM due")) {
      return due.next();
    }
  }
}
