package org.splicesig.cli.sim;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.cli.Run;

class SimCommandTest {
  private static final String PAPER_DSA = " --costs paper --algorithm dsa-2048 --roots digest";

  @TempDir Path directory;

  /** Runs {@code splicesig sim}. A word that starts with @ names a file in the test's directory. */
  private Run sim(String words) {
    Object[] args =
        Splitter.on(' ')
            .splitToStream("sim " + words)
            .map(
                word ->
                    word.startsWith("@") ? directory.resolve(word.substring(1)).toString() : word)
            .toArray();
    Map<String, String> environment = Map.of("XDG_CACHE_HOME", directory.toString());
    return Run.in(environment, InputStream.nullInputStream(), args);
  }

  private JsonNode json(String words) throws IOException {
    return new ObjectMapper().readTree(sim(words + " --json -").succeeded().out());
  }

  @BeforeEach
  void generate() {
    Run run = sim("generate --users 100 --minutes 5 --seed 3 --out @wave.csv.gz");
    assertThat(run.status()).isZero();
    assertThat(run.err()).contains("synthetic messages");
  }

  @Test
  void statsHasItsMembers() throws IOException {
    JsonNode stats = json("stats @wave.csv.gz");

    assertThat(stats.fieldNames())
        .toIterable()
        .contains("messages", "users", "conversations", "duration_ms");
    assertThat(stats.get("users").asInt()).isEqualTo(100);
    assertThat(stats.get("gaps").fieldNames())
        .toIterable()
        .containsExactly("0.2", "0.5", "1", "2", "5", "10", "20");
  }

  @Test
  void takesAResearchSchemeOnlyWithItsFlag() throws IOException {
    // Kept costs, so that none are measured here.
    Files.writeString(
        Files.createDirectory(directory.resolve("splicesig"))
            .resolve(
                "costs-rabin-2048-%s-java%d.json"
                    .formatted(System.getProperty("os.arch"), Runtime.version().feature())),
        """
        {"source":"a test's","algorithm":"rabin-2048","rootSignatureBytes":256,
         "signRoot":1000000,"checkRoot":5000,"rejectRoot":5000,"perByte":1,
         "signMessage":{"simple":900,"merkle":900,"spliced":900},
         "verifyMessage":{"simple":900,"merkle":900,"spliced":900}}
        """);
    String rabin = " @wave.csv.gz --algorithm RABIN-2048 --mode spliced --signers 2";
    sim("replay" + rabin).failedWith("rabin-2048", "--research");
    sim("plan" + rabin).failedWith("rabin-2048", "--research");

    JsonNode run = json("replay" + rabin + " --research --roots real --seconds 60").at("/runs/0");
    assertThat(run.get("root_checks").asInt()).isPositive();
    assertThat(run.get("verified").asInt()).isEqualTo(run.get("messages").asInt());
  }

  @Test
  void replayWritesATableJsonAndAPage() throws IOException {
    Run replay =
        sim(
            "replay @wave.csv.gz --mode merkle --mode SPLICED --json @r.json --html @r.html"
                + PAPER_DSA);

    assertThat(replay.succeeded().out()).contains("(synthetic)", "root checks", "a hash stands in");
    assertThat(directory.resolve("r.html")).content(UTF_8).startsWith("<!doctype html>");
    JsonNode runs = new ObjectMapper().readTree(directory.resolve("r.json").toFile()).get("runs");
    assertThat(runs).map(run -> run.get("mode").asText()).containsExactly("merkle", "spliced");
    for (JsonNode run : runs) {
      assertThat(run.fieldNames())
          .toIterable()
          .contains("messages", "verified", "forced", "root_checks", "overloaded");
      assertThat(run.get("latency_ms").fieldNames()).toIterable().contains("mean", "p50", "p99");
    }
  }

  @Test
  void everyOptionReachesTheModel() throws IOException {
    JsonNode replay =
        json(
            "replay @wave.csv.gz --mode spliced --seed 9 --copies 2 --speed 3 --fold --seconds 4"
                + " --servers 5 --signers 6 --fan-out everything --online 7 --no-login-force"
                + " --batch-ms 8 --other-traffic 10 --hint conversation --loss 0.1 --reorder 0.2"
                + " --reorder-ms 11 --forgeries 0.3 --idle-ms 12 --no-root-cache --tree-size 13"
                + " --sign-ms 14 --verify-ms 15"
                + PAPER_DSA);

    assertThat(replay.get("model"))
        .isEqualTo(
            new ObjectMapper()
                .readTree(
                    """
                    {"seed": 9, "copies": 2, "speed": 3.0, "fold": true, "duration_s": 4.0,
                     "servers": 5, "signers": 6, "fan_out": "everything", "online_s": 7.0,
                     "login_force": false, "batch_ms": 8.0, "other_traffic": 10,
                     "hint": "conversation", "loss": 0.1, "reorder": 0.2, "reorder_ms": 11.0,
                     "forgeries": 0.3, "idle_ms": 12.0, "root_cache": false, "tree_size": 13}"""));
    assertThat(replay.at("/costs_ns/sign_root").asLong()).isEqualTo(14_000_000);
    assertThat(replay.at("/costs_ns/check_root").asLong()).isEqualTo(15_000_000);
  }

  @Test
  void theTimeFormatAndTheTickCanBeGiven() throws IOException {
    Files.writeString(
        directory.resolve("t.csv"), "date,user\n1/2/26 0:00,a\n1/2/26 0:00,b\n2/2/26 0:01,a\n");
    String replay = "replay @t.csv --mode merkle --servers 1 --time-format dmy" + PAPER_DSA;

    sim("stats @t.csv").failedWith("'date'", "--time-format dmy or mdy");
    assertThat(json(replay).at("/trace/duration_ms").asLong()).isEqualTo(86_460_000);
    assertThat(sim(replay).succeeded().out()).contains("ticks every 60 s");
    assertThat(json(replay + " --tick-ms 0").get("spread").asBoolean()).isFalse();
  }

  @Test
  void planRecommendsAModeOrNone() throws IOException {
    String plan = "plan @wave.csv.gz --mode simple --price 0.5 --sign-ms 10" + PAPER_DSA;
    JsonNode roomy = json(plan);
    JsonNode metered = json(plan + " --max-roots 1");

    assertThat(roomy.get("recommended").asText()).isEqualTo("simple");
    assertThat(roomy.at("/modes/0/cost_per_day").asDouble())
        .isPositive()
        .isEqualTo(roomy.at("/modes/0/root_signatures_per_day").asDouble() / 2);
    assertThat(metered.get("recommended").isNull()).isTrue();
    assertThat(metered.get("reason").asText()).contains("quota");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          stats @absent.csv                              | no such file
          stats @wave.csv.gz --columns user=author       | lacks 'author'
          stats @wave.csv.gz --time-format epoch         | choose s, ms, us
          stats @wave.csv.gz --json @wave.csv.gz         | would be overwritten
          replay @wave.csv.gz --html @absent/r.html      | no such directory
          replay @wave.csv.gz --copies 0                 | --copies is 0; it must be from 1
          replay @wave.csv.gz --loss 5                   | --loss is 5; it must be from 0 to 1
          replay @wave.csv.gz --speed NaN                | --speed is NaN
          replay @wave.csv.gz --costs paper              | choose rsa-2048 or dsa-2048
          replay @wave.csv.gz --clock real --speed 0.001 | more than a day
          plan @wave.csv.gz --max-roots 0                | --max-roots is 0
          generate --users 0 --out @none.csv             | --users is 0
          paper --minutes 61                             | --minutes is 61
          """)
  void badUseIsOneLine(String words, String cause) {
    assertThat(sim(words).failedWith(cause).out()).isEmpty();
  }
}
