package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.gateway.Site.eventually;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Iterator;
import java.util.stream.Stream;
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

  private Stream<String> stream() throws Exception {
    var request = to(ROOM).header("Accept", "text/event-stream").build();
    return closing(client.send(request, HttpResponse.BodyHandlers.ofLines()).body());
  }

  private static Iterator<String> events(Stream<String> lines) {
    return lines.filter(line -> line.startsWith("data: ")).iterator();
  }

  @Test
  void theGuideCarriesTheKeyDocumentALinkAStreamAndAPoll() throws Exception {
    start(Nginx.guide());
    Member a = dialler();
    Iterator<String> events = events(stream());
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

  @Test
  void nginxGivesUpOnAPollThatIsSilentForLongerThanItsPatience() throws Exception {
    start(Nginx.guide().replaceFirst("timeout \\d+s", "timeout 300ms"));

    var answer = client.send(to(ROOM + "&wait=40").build(), HttpResponse.BodyHandlers.discarding());

    assertThat(answer.statusCode()).isEqualTo(504);
  }

  /** nginx's patience starts again with each byte that it passes on. */
  @Test
  void aPollAndAStreamKeepBreakingTheirSilenceThroughNginx() throws Exception {
    start(Nginx.guide(), "limits.silence_seconds = 0.1");
    Iterator<String> stream = stream().iterator();
    InputStream poll =
        closing(
            client
                .send(to(ROOM + "&wait=120").build(), HttpResponse.BodyHandlers.ofInputStream())
                .body());

    var empty = client.send(to(ROOM + "&wait=1").build(), HttpResponse.BodyHandlers.ofString());
    // At the default pace, either would take longer than a test may.
    assertThat(poll.readNBytes(20)).containsOnly(' ').hasSize(20);
    assertThat(Streams.stream(stream).filter(line -> line.startsWith(":")).limit(20)).hasSize(20);
    b.send("room", "late");

    assertThat(new ObjectMapper().readTree(empty.body()).get("messages")).isEmpty();
    assertThat(new ObjectMapper().readTree(poll).at("/messages/0/text").asText()).isEqualTo("late");
    assertThat(events(Streams.stream(stream)).next()).contains("late");
  }

  @ParameterizedTest
  @CsvSource({"Upgrade, must pass the headers Upgrade", "Host, under hosts"})
  void aLineThatIsLeftOutIsNamedAtTheDialler(String header, String cause) throws Exception {
    start(Nginx.guide().replaceFirst("proxy_set_header " + header + " .*", ""));
    Member a = dialler();

    eventually(() -> a.peer(b.origin).at("/link/outgoing/error").asText().contains(cause));
  }
}
