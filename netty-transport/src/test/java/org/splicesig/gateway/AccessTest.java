package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.internal.directory.Scope;

class AccessTest {
  private static final String BODY = Site.messages(0, "");

  @TempDir Path dir;

  @Test
  void aMissingOrWrongTokenIs401() throws IOException {
    try (Site site = new Site(dir).start()) {
      String storedHash = site.directory.tokens().tokens().get(0).sha256();
      for (String token :
          Arrays.asList(null, "", site.token + "x", site.token.substring(1), storedHash)) {
        for (String request : requests(token).values()) {
          Answer answer = site.send(request);
          answer.assertProblem(401, "token");
          assertThat(answer.headers().get("www-authenticate")).startsWith("Bearer");
        }
      }
      site.send(Wire.get("/v1/status?access_token=" + site.token, null))
          .assertProblem(401, "header");
      String lowerCase =
          Wire.head("GET", "/v1/status", null, "authorization: bearer  " + site.token);
      assertThat(site.send(lowerCase).status()).isEqualTo(200);
    }
  }

  @Test
  void eachScopeOpensItsOwnRoutesAndNoOther() throws IOException {
    try (Site site = new Site(dir)) {
      Map<Scope, String> tokens = new LinkedHashMap<>();
      for (Scope scope : Scope.values()) {
        tokens.put(scope, site.directory.addToken(scope.name(), Set.of(scope), ""));
      }
      site.start();
      for (Scope held : Scope.values()) {
        for (Map.Entry<String, String> request : requests(tokens.get(held)).entrySet()) {
          assertThat(site.send(request.getValue()).status())
              .as("%s with %s", request.getKey(), held)
              .isEqualTo(request.getKey().startsWith(held.toString()) ? 200 : 403);
        }
      }
    }
  }

  @Test
  void aPrefixBindsEveryMessage() throws IOException {
    try (Site site = new Site(dir)) {
      String token = site.directory.addToken("chat", Set.of(Scope.SIGN, Scope.VERIFY), "room-");
      site.start();
      String unsigned = "{\"text\":\"\",\"context\":\"%s\"}";
      String signed =
          "{\"origin\":\"a.example\",\"signature\":\"\",\"text\":\"\",\"context\":\"%s\"}";
      for (String route : List.of("/v1/sign", "/v1/verify")) {
        String element = route.equals("/v1/sign") ? unsigned : signed;
        String inside = element.replace("%s", "room-7");
        assertThat(site.send(Wire.post(route, token, Site.messages(2, inside))).status())
            .isEqualTo(200);
        for (String outside : List.of("", "room", "Room-7", "x/room-7")) {
          String body = Site.messages(1, inside + "," + element.replace("%s", outside));
          site.send(Wire.post(route, token, body)).assertProblem(403, "messages[1]");
        }
      }
      site.send(
              Wire.post(
                  "/v1/sign", token, Site.messages(1, unsigned.replace("%s", "splicesig/key"))))
          .assertProblem(400, "splicesig/");
      assertThat(site.status().at("/signing/messages").intValue()).isEqualTo(2);
    }
  }

  @Test
  void signWithoutSendReachesNoContextThatIsOrMayBecomeAConversation() throws IOException {
    try (Site site = new Site(dir)) {
      String signs = site.directory.addToken("signs", Set.of(Scope.SIGN), "");
      String sends = site.directory.addToken("sends", Set.of(Scope.SIGN, Scope.SEND), "");
      site.start();
      assertThat(sign(site, signs, "notes").status()).isEqualTo(200);
      String note = Site.messages(1, "{\"conversation\":\"notes\",\"to\":[],\"text\":\"\"}");
      assertThat(site.post("/v1/messages", note).status()).isEqualTo(200);
      sign(site, signs, "notes").assertProblem(403, "messages[1]: the context is a conversation");

      addPeer(site, "b.example", "room-");
      sign(site, signs, "room-7")
          .assertProblem(403, "messages[1]: the context is within a peer's prefixes");
      assertThat(sign(site, signs, "invoices").status()).isEqualTo(200);

      addPeer(site, "c.example");
      sign(site, signs, "invoices").assertProblem(403, "--prefix");
      assertThat(sign(site, sends, "room-7").status()).isEqualTo(200);
      assertThat(sign(site, sends, "notes").status()).isEqualTo(200);
    }
  }

  private static Answer sign(Site site, String token, String context) throws IOException {
    String second = "{\"text\":\"\",\"context\":\"" + context + "\"}";
    return site.send(Wire.post("/v1/sign", token, Site.messages(1, "{\"text\":\"\"}," + second)));
  }

  private static void addPeer(Site site, String origin, String... prefixes) throws IOException {
    var peer = new Peer(origin, null, List.of(prefixes), List.of(site.key.verifyingKey()));
    site.directory.changePeers(peers -> peers.with(peer));
    Site.eventually(() -> site.status().get("peers").toString().contains(origin));
  }

  @Test
  void changesToTokensReachAnOpenConnectionEvenWhileAnotherFileIsDamaged() throws IOException {
    try (Site site = new Site(dir).start();
        Wire wire = site.connect()) {
      String token = site.directory.addToken("app", Set.of(Scope.SIGN), "");
      String request = Wire.post("/v1/sign", token, BODY);
      Site.eventually(() -> wire.write(request).read().status() == 200);
      assertThat(site.path.resolve("tokens.json")).content().doesNotContain(token, site.token);

      Path peers = site.path.resolve("peers.json");
      String sound = Files.readString(peers);
      Files.writeString(peers, "{");
      site.directory.removeToken("app");
      Site.eventually(() -> wire.write(request).read().status() == 401);
      Site.eventually(() -> site.get("/healthz").status() == 503);
      assertThat(site.status().at("/disk/error").asText()).contains("peers.json: is damaged");
      site.assertSigns();

      Files.writeString(peers, sound);
      Site.eventually(() -> site.get("/healthz").status() == 200);
    }
  }

  private static Map<String, String> requests(String token) {
    return Map.of(
        "sign", Wire.post("/v1/sign", token, BODY),
        "verify", Wire.post("/v1/verify", token, BODY),
        "monitor status", Wire.get("/v1/status", token),
        "monitor metrics", Wire.get("/metrics", token));
  }
}
