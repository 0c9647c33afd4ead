package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Site.eventually;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** Polls that outlast {@code limits.silence_seconds}. */
class LongPollTest extends Mesh {
  private static final String POLL = "/v1/messages?conversation=room&wait=300";

  private Member start() throws IOException {
    return node("a").configure("limits.silence_seconds = 0.1").start();
  }

  @Test
  void theDefaultSilenceIsShorterThanTheMinuteThatProxiesWait() throws IOException {
    assertThat(node("a").site.directory.config().limits().silence())
        .isLessThan(Duration.ofSeconds(60));
  }

  @Test
  void theJavaClientReadsAPaddedAnswer() throws Exception {
    Member a = start();
    var page =
        GatewayClient.of(a.site.uri(), a.site.token)
            .read("room", PageRequest.first().waitUpTo(Duration.ofMinutes(2)));
    eventually(
        () -> a.site.get("/metrics").body().contains("route=\"/v1/messages\",status=\"200\""));

    a.send("room", "late");

    assertThat(page.toCompletableFuture().get().items()).hasSize(1);
  }

  @Test
  void aTokenThatIsRemovedMeanwhileGetsNoMessageAndNoWholeAnswer() throws Exception {
    Member a = start();
    String token = a.site.directory.addToken("reader", Set.of(Scope.READ), "");
    eventually(() -> a.site.send(Wire.get("/v1/self", token)).status() == 200);
    Wire wire = closing(a.site.connect()).write(Wire.get(POLL, token));
    assertThat(wire.readHead().status()).isEqualTo(200);

    a.site.directory.removeToken("reader");
    eventually(() -> a.site.send(Wire.get("/v1/self", token)).status() == 401);
    a.send("room", "secret");

    assertThatThrownBy(
            () -> {
              while (true) {
                assertThat(wire.line()).as("a chunk of one space").isIn("1", "");
              }
            })
        .hasMessageContaining("closed the connection");
  }

  @Test
  void aShutdownEndsItWithAnEmptyPage() throws Exception {
    Member a = start();
    var request =
        HttpRequest.newBuilder(URI.create(a.url() + POLL))
            .header("Authorization", "Bearer " + a.site.token);
    try (InputStream body =
        HttpClient.newHttpClient()
            .send(request.build(), HttpResponse.BodyHandlers.ofInputStream())
            .body()) {
      a.site.stop();

      assertThat(new ObjectMapper().readTree(body).get("messages")).isEmpty();
    }
  }
}
