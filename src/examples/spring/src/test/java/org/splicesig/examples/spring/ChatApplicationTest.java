package org.splicesig.examples.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.federation.Node;
import org.splicesig.netty.NettyLinks;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;

/** Needs the command in SPLICESIG, and a PostgreSQL to write to in PGHOST and its like. */
class ChatApplicationTest {
  private record Site(String url, String token) {}

  private static final String SECRET = "never-shown";

  private final HttpClient http =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  @TempDir Path dir;

  @Test
  @Timeout(value = 5, unit = MINUTES)
  void itFederatesWithAGatewayReportsItselfAndStopsInOrder() throws Exception {
    assumeTrue(System.getenv("SPLICESIG") != null, "SPLICESIG is not set: run the script 'check'");
    SigningKey key = SigningKey.generate(Algorithm.ML_DSA_65);
    key.write(dir.resolve("a.key"));
    key.verifyingKey().write(dir.resolve("a.pub"));

    CompletableFuture<SignedMessage> last;
    try (var gateway = new GatewayProcess(dir.resolve("b"));
        ConfigurableApplicationContext app = start(gateway)) {
      String links = app.getBean(NettyLinks.class).uri().toString();
      gateway.addPeer("a.example", dir.resolve("a.pub"), links);
      String port = app.getEnvironment().getRequiredProperty("local.server.port");
      var chat = new Site("http://127.0.0.1:" + port, "token");

      talk(chat, new Site(gateway.url(), gateway.token()));
      refuse(chat);
      report(chat);

      var room = app.getBean(Node.class).conversation("room-7");
      last = room.append("bye".getBytes(UTF_8), "b.example").toCompletableFuture();
    }
    assertThat(last).isCompleted();
  }

  private void talk(Site chat, Site gateway) throws Exception {
    for (int attempt = 0; attempt < 2; attempt++) {
      assertThat(call(chat, "PUT", "/rooms/room-7/1", "hello, B").statusCode()).isEqualTo(200);
    }
    String news = "/v1/messages?conversation=room-7";
    assertThat(await(gateway, news, "a.example")).containsOnlyOnce("\"origin\":\"a.example\"");

    String answer =
        """
        {"messages":[{"conversation":"room-7","text":"hello, A","to":["a.example"]}]}""";
    assertThat(call(gateway, "POST", "/v1/messages", answer).statusCode()).isEqualTo(200);
    assertThat(await(chat, "/rooms/room-7", "b.example"))
        .contains(
            """
            [{"origin":"a.example","text":"hello, B"},{"origin":"b.example","text":"hello, A"}]""");
  }

  private void refuse(Site chat) throws Exception {
    var stranger = new Site(chat.url(), "guess");
    assertThat(call(stranger, "PUT", "/rooms/room-7/2", "hi").statusCode()).isEqualTo(401);
    assertThat(call(stranger, "GET", "/rooms/room-7", "").statusCode()).isEqualTo(401);
    assertThat(call(chat, "PUT", "/rooms/room-7/1", "another").statusCode()).isEqualTo(409);
    assertThat(call(chat, "GET", "/rooms/room-7?after=x", "").statusCode()).isEqualTo(400);
  }

  private void report(Site chat) throws Exception {
    assertThat(get(chat, "/actuator/health/splicesig"))
        .contains("\"status\":\"UP\"", "\"store\":\"up\"");
    assertThat(get(chat, "/actuator/metrics/splicesig.messages.published"))
        .contains("\"value\":1.0");
    assertThat(get(chat, "/actuator/metrics")).contains("splicesig.signer.signed");
    for (String path : List.of("/actuator/env", "/actuator/configprops/splicesig")) {
      assertThat(get(chat, path)).contains("a.key").doesNotContain(SECRET);
    }
  }

  private ConfigurableApplicationContext start(GatewayProcess gateway) throws Exception {
    return SpringApplication.run(
        ChatApplication.class,
        "--server.port=0",
        "--chat.token=token",
        "--spring.datasource.url=jdbc:postgresql://${PGHOST}:${PGPORT}/${PGDATABASE}",
        "--spring.datasource.username=${PGUSER}",
        "--spring.datasource.password=${PGPASSWORD}",
        "--splicesig.key.file=" + dir.resolve("a.key"),
        "--splicesig.key.password=" + SECRET,
        "--splicesig.links.port=0",
        "--splicesig.node.schema=chat_test_" + System.currentTimeMillis(),
        "--splicesig.peers[0].origin=b.example",
        "--splicesig.peers[0].url=" + gateway.url(),
        "--splicesig.peers[0].keys=" + gateway.publicKey(),
        "--management.endpoints.web.exposure.include=health,metrics,env,configprops",
        "--management.endpoint.health.show-details=always",
        "--management.endpoint.env.show-values=always",
        "--management.endpoint.configprops.show-values=always");
  }

  private String await(Site site, String path, String wanted) throws Exception {
    String page = get(site, path);
    while (!page.contains(wanted)) {
      Thread.sleep(100);
      page = get(site, path);
    }
    return page;
  }

  private String get(Site site, String path) throws Exception {
    HttpResponse<String> answer = call(site, "GET", path, "");
    assertThat(answer.statusCode()).as("%s: %s", path, answer.body()).isEqualTo(200);
    return answer.body();
  }

  /** With the content type that curl sends. */
  private HttpResponse<String> call(Site site, String method, String path, String body)
      throws IOException, InterruptedException {
    return http.send(
        HttpRequest.newBuilder(URI.create(site.url() + path))
            .header("Authorization", "Bearer " + site.token())
            .header("Content-Type", "application/x-www-form-urlencoded")
            .method(method, HttpRequest.BodyPublishers.ofString(body))
            .build(),
        HttpResponse.BodyHandlers.ofString());
  }
}
