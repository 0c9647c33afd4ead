package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Site.eventually;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The gateway B behind a real nginx. */
class NginxTest extends Mesh {
  private static final String ROOM = "/v1/messages?conversation=room";

  @TempDir Path home;
  private Member b;
  private Nginx nginx;
  private HttpClient client;

  private void start(String configuration, String... settings) throws Exception {
    b = node("b").configure(settings).start();
    nginx = closing(new Nginx(home, configuration, b.site.uri()));
    client = nginx.client();
  }

  private Member dialler() throws IOException {
    Member a = node("a").configure("federation.trust = '" + nginx.certificate + "'").start();
    b.trust(a);
    a.add(b.origin, b.currentKey(), nginx.url);
    return a;
  }

  private HttpRequest.Builder to(String target) {
    return HttpRequest.newBuilder(URI.create(nginx.url + target))
        .header("Authorization", "Bearer " + b.site.token);
  }

  private Iterator<String> events() throws Exception {
    var request = to(ROOM).header("Accept", "text/event-stream").build();
    return closing(client.send(request, HttpResponse.BodyHandlers.ofLines()).body())
        .filter(line -> line.startsWith("data: "))
        .iterator();
  }

  @Test
  void theGuideCarriesTheKeyDocumentALinkAStreamAndAPoll() throws Exception {
    start(Nginx.guide());
    Member a = dialler();
    Iterator<String> events = events();
    var poll =
        client.sendAsync(to(ROOM + "&wait=120").build(), HttpResponse.BodyHandlers.ofString());

    a.send("room", "hello", b);

    assertThat(events.next()).contains("hello");
    assertThat(poll.get().body()).contains("hello");
    assertThat(a.site.directory.fetchKeys(nginx.url).origin()).isEqualTo(b.origin);

    String large = Member.body(Collections.nCopies(3, Member.letter("hall", "x".repeat(1 << 20))));
    var sent = to("/v1/messages").POST(HttpRequest.BodyPublishers.ofString(large)).build();
    assertThat(client.send(sent, HttpResponse.BodyHandlers.discarding()).statusCode())
        .isEqualTo(200);

    b.site.stop();
    assertThatThrownBy(() -> a.site.directory.fetchKeys(nginx.url))
        .hasMessageContaining("answered in the peer's place, with HTTP 502");
  }

  /** Time is scaled down: nginx waits 3 s in place of its default minute, and the poll lasts 5. */
  @Test
  void aPollAndAStreamOutlastNginxsPatience() throws Exception {
    start(
        Nginx.guide().replaceFirst("timeout \\d+s", "timeout 3s"), "limits.silence_seconds = 0.1");
    Member silent = node("silent").start();
    Nginx other =
        closing(
            new Nginx(
                Files.createDirectory(home.resolve("other")),
                Nginx.guide().replaceFirst("timeout \\d+s", "timeout 3s"),
                silent.site.uri()));
    var unpadded =
        other
            .client()
            .sendAsync(
                HttpRequest.newBuilder(URI.create(other.url + ROOM + "&wait=40"))
                    .header("Authorization", "Bearer " + silent.site.token)
                    .build(),
                HttpResponse.BodyHandlers.discarding());
    Iterator<String> events = events();
    var poll =
        client.sendAsync(to(ROOM + "&wait=120").build(), HttpResponse.BodyHandlers.ofString());

    HttpResponse<String> empty =
        client.send(to(ROOM + "&wait=5").build(), HttpResponse.BodyHandlers.ofString());
    b.send("room", "late");

    assertThat(unpadded.get().statusCode()).as("a gateway that stays silent").isEqualTo(504);
    assertThat(new ObjectMapper().readTree(empty.body()).get("messages")).isEmpty();
    assertThat(new ObjectMapper().readTree(poll.get().body()).at("/messages/0/text").asText())
        .isEqualTo("late");
    assertThat(events.next()).contains("late");
  }

  @ParameterizedTest
  @CsvSource({"Upgrade, must pass the headers Upgrade", "Host, under hosts"})
  void aLineThatIsLeftOutIsNamedAtTheDialler(String header, String cause) throws Exception {
    start(Nginx.guide().replaceFirst("proxy_set_header " + header + " .*", ""));
    Member a = dialler();

    eventually(() -> a.peer(b.origin).at("/link/outgoing/error").asText().contains(cause));
  }
}
