package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.splice.SigningMode;

class SignTest {
  @TempDir Path dir;

  @ParameterizedTest
  @EnumSource
  void signsEachKindOfMessageInOrder(SigningMode mode) throws IOException {
    try (Site site = new Site(dir).configure("mode = '" + mode + "'").start()) {
      Message kept = Message.of("kept elsewhere".getBytes(UTF_8), "files");
      Answer answer =
          site.post(
              "/v1/sign",
              """
              {"messages":[{"text":"h\\u00e9 😀","context":"room-7","splice_to":["b"]},
                {"data":"/wA="},{"context":"files","digest":"%s"},{"text":""}]}
              """
                  .formatted(Base64.getEncoder().encodeToString(kept.digest())));

      site.assertValid(answer.signed(0, Message.of("hé 😀".getBytes(UTF_8), "room-7")));
      site.assertValid(answer.signed(1, Message.of(new byte[] {-1, 0})));
      site.assertValid(answer.signed(2, kept));
      site.assertValid(answer.signed(3, Message.of(new byte[0])));
      assertThat(site.status().at("/signing/root_signatures").intValue())
          .isEqualTo(mode == SigningMode.SIMPLE ? 4 : 1);
      assertThat(site.post("/v1/sign", "\uFEFF{\"messages\":[]}\r\n").body())
          .isEqualTo("{\"origin\":\"a.example\",\"signatures\":[]}");
    }
  }

  @Test
  void splicesToTheLastBatchOfEachReceiver() throws Exception {
    try (Site site = new Site(dir).start()) {
      List<List<Long>> splices = new ArrayList<>();
      for (String receiver : List.of("b", "c", "c", "b")) {
        String body = Site.messages(1, "{\"text\":\"\",\"splice_to\":[\"" + receiver + "\"]}");
        splices.add(
            site.post("/v1/sign", body).signed(0, Message.of(new byte[0])).inspect().splices());
      }
      assertThat(splices).containsExactly(List.of(), List.of(), List.of(2L), List.of(1L));
    }
  }

  @Test
  void connectionsShareABatchAndNoLoopSigns() throws IOException {
    var key = new FaultyKey();
    try (Site site = new Site(dir).configure("key.deadline_seconds = 60").start(key)) {
      key.set(FaultyKey.Mood.WAITS);
      List<Wire> wires = new ArrayList<>();
      for (int i = 0; i < 50; i++) {
        wires.add(site.connect().write(site.signRequest("m" + i)));
      }
      Site.eventually(() -> site.status().at("/signing/waiting").intValue() == 50);
      key.set(FaultyKey.Mood.WORKS);

      for (int i = 0; i < 50; i++) {
        try (Wire wire = wires.get(i)) {
          site.assertValid(wire.read().signed(0, Message.of(("m" + i).getBytes(UTF_8))));
        }
      }
      assertThat(site.status().at("/signing/root_signatures").intValue()).isBetween(1, 3);
      assertThat(key.threads).isNotEmpty().noneMatch(name -> name.contains("loop"));
    }
  }

  @Test
  void aMeteredKeyMakesRequestsWait() throws IOException {
    var key = new FaultyKey();
    Site site = new Site(dir);
    site.configure("key.max_signatures_per_second = 0.001", "limits.shutdown_seconds = 0")
        .start(key);
    try (Wire wire = site.connect().write(site.signRequest("next"))) {
      Site.eventually(() -> site.status().at("/signing/waiting").intValue() == 1);
      site.stop();

      wire.read().assertProblem(503, "shutting down");
      assertThat(key.calls).as("the test signature alone").hasValue(1);
    }
  }

  @Test
  void takesRequestsExactlyAtEachLimitAndNoMore() throws IOException {
    try (Site site = new Site(dir, Algorithm.ML_DSA_44).start()) {
      String mebibyte = "x".repeat(1 << 20);
      site.assertValid(site.sign(mebibyte));
      site.send(site.signRequest(mebibyte + "x")).assertProblem(413, "the limit is 1048576");
      site.send(site.signRequest(mebibyte.repeat(8))).assertProblem(413, "1048576");
      String data = Base64.getEncoder().encodeToString(new byte[(1 << 20) + 1]);
      site.post("/v1/sign", Site.messages(1, "{\"data\":\"" + data + "\"}"))
          .assertProblem(413, "messages[0]");

      Answer most = site.post("/v1/sign", Site.messages(10_000, "{\"text\":\"\"}"));
      site.assertValid(most.signed(9_999, Message.of(new byte[0])));
      site.post("/v1/sign", Site.messages(10_001, "{\"text\":\"\"}")).assertProblem(413, "10000");

      String one = Site.messages(1, "{\"text\":\"\"}");
      String largest = one + " ".repeat((16 << 20) - one.length());
      assertThat(site.post("/v1/sign", largest).status()).isEqualTo(200);
      site.post("/v1/sign", largest + " ").assertProblem(413, "16777217 bytes");
    }
  }

  @Test
  void namesTheFaultInABadBodyAndSignsNoneOfIt() throws IOException {
    String good = "{\"messages\":[{\"text\":\"fine\"},";
    Map<String, String> causes = new LinkedHashMap<>();
    causes.put("", "there is no JSON");
    causes.put("[]", "not a JSON object");
    causes.put("{}", "\"messages\" is missing");
    causes.put("{\"messages\":{}}", "must be an array");
    causes.put("{\"messages\":[],\"messages\":[]}", "appears twice");
    causes.put("{\"messages\":[]}{}", "follows");
    causes.put(good, "cut short");
    causes.put(good + "null]}", "messages[1]: not a JSON object");
    causes.put(good + "{}]}", "must be present");
    causes.put(good + "{\"text\":\"a\",\"data\":\"YQ==\"}]}", "only one of");
    causes.put(good + "{\"text\":7}]}", "must be a string");
    causes.put(good + "{\"text\":\"\\ud800\"}]}", "surrogate");
    causes.put(good + "{\"data\":\"a_b-\"}]}", "base64");
    causes.put(good + "{\"digest\":\"YQ==\"}]}", "SHA-256 has 32");
    causes.put(good + "{\"text\":\"\",\"splice_to\":\"b\"}]}", "array of strings");
    causes.put(good + "{\"text\":\"\",\"context\":\"" + "é".repeat(128) + "\"}]}", "256 bytes");
    causes.put(good + "{\"text\":\"\",\"context\":\"splicesig/key\"}]}", "belong to the protocol");
    causes.put(good + "{\"text\":\"\",\"context\":\"splicesig\\u002fx\"}]}", "the protocol");
    causes.put(good + "{\"text\":\"\",\"x\":" + "[".repeat(1_000_000), "nested");
    causes.put("{\"x\":" + "{\"x\":".repeat(100_000), "nested");

    try (Site site = new Site(dir).start();
        Wire wire = site.connect()) {
      for (Map.Entry<String, String> bad : causes.entrySet()) {
        wire.write(Wire.post("/v1/sign", site.token, bad.getKey()))
            .read()
            .assertProblem(400, bad.getValue());
      }
      assertThat(site.status().at("/signing/messages").intValue()).isZero();
      assertThat(wire.write(site.signRequest("same connection")).read().status()).isEqualTo(200);
    }
  }
}
