package org.splicesig.gateway;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.MessageJson;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SimpleSigner;
import org.splicesig.federation.trust.Peer;

class VerifyTest {
  @TempDir Path dir;

  static SignedMessage signedBy(String origin, SigningKey key) {
    try (SignQueue queue = SimpleSigner.builder(origin, key).start()) {
      return queue.submit(Message.of(new byte[] {1}, "room")).toCompletableFuture().join();
    }
  }

  @Test
  void givesEachElementItsOwnVerdictInOrder() throws IOException {
    try (Site site = new Site(dir).start()) {
      String good = MessageJson.toJson(site.sign("hello"));
      String elements =
          String.join(
              ",",
              good,
              good.replace("hello", "jello"),
              good.replace("a.example", "b.example"),
              good.replace("{", "{\"text\":\"again\","),
              "{\"origin\":\"a.example\",\"text\":\"\",\"signature\":\"AAAA\"}",
              "[7]",
              good.replace("a.example", "A.Example"));

      JsonNode results = site.post("/v1/verify", Site.messages(1, elements)).json().get("results");

      assertThat(results.findValuesAsText("verdict"))
          .containsExactly(
              "valid", "invalid", "unknown-key", "malformed", "malformed", "malformed", "valid");
      assertThat(results.findValuesAsText("reason")).hasSize(5);
      assertThat(results.findValuesAsText("evidence")).hasSize(2);
      assertThat(site.post("/v1/verify", Site.messages(0, "")).body())
          .isEqualTo("{\"results\":[]}");
      site.post("/v1/verify", Site.messages(1, good.replace("hello", "x".repeat((1 << 20) + 1))))
          .assertProblem(413, "1048576");
    }
  }

  @Test
  void aSplicedRunCostsOneRootCheckAndItsEvidenceStandsAlone() throws IOException {
    try (Site site = new Site(dir).start()) {
      List<SignedMessage> run = new ArrayList<>();
      for (int i = 0; i < 40; i++) {
        run.add(site.sign("m" + i));
      }
      String all = run.stream().map(MessageJson::toJson).collect(joining(","));

      JsonNode results = site.post("/v1/verify", Site.messages(1, all)).json().get("results");

      for (int i = 0; i < run.size(); i++) {
        byte[] evidence = results.get(i).get("evidence").binaryValue();
        site.assertValid(SignedMessage.of(Site.ORIGIN, run.get(i).message(), evidence));
      }
      assertThat(site.status().at("/verifying/root_checks").intValue()).isEqualTo(1);
    }
  }

  @Test
  void followsChangesToPeersWhileItRuns() throws IOException {
    SigningKey key = SigningKey.generate(Algorithm.ECDSA_P256);
    var peer = new Peer("B.example", null, List.of(), List.of(key.verifyingKey()));
    SignedMessage theirs = signedBy("b.example", key);
    try (Site site = new Site(dir).start()) {
      assertThat(site.verdict(theirs)).isEqualTo("unknown-key");

      site.directory.changePeers(peers -> peers.with(peer));
      Site.eventually(() -> site.verdict(theirs).equals("valid"));
      assertThat(site.verdict(signedBy(Site.ORIGIN, key))).isEqualTo("unknown-key");

      site.directory.changePeers(peers -> peers.without("b.example"));
      Site.eventually(() -> site.verdict(theirs).equals("unknown-key"));

      site.directory.changePeers(peers -> peers.with(peer).revoking("b.example", Optional.empty()));
      Site.eventually(() -> site.verdict(theirs).equals("revoked"));

      site.directory.changePeers(peers -> peers.without("b.example"));
      assertThatThrownBy(() -> site.directory.changePeers(peers -> peers.with(peer)))
          .hasMessageContaining("has been revoked");
      site.stop();
      assertThat(site.start().verdict(theirs)).isEqualTo("revoked");
    }
  }
}
