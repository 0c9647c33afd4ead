package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.gateway.internal.directory.Scope;

/** Sealing, erasing and the archive, as one gateway's routes show them. */
class HistoryRoutesTest {
  private static final String ROOM = "/v1/messages?conversation=room";
  private static final String ARCHIVE = "/v1/archive?conversation=room";

  private final FaultyKey key = new FaultyKey();
  private Site site;

  @BeforeEach
  void start(@TempDir Path dir) throws IOException {
    site = new Site(dir).start(key);
  }

  @AfterEach
  void stop() {
    site.close();
  }

  private Answer send(String text) throws IOException {
    String letter = "{\"conversation\":\"room\",\"to\":[],\"text\":\"%s\",\"id\":\"%.20s\"}";
    return site.post("/v1/messages", Site.messages(1, letter.formatted(text, text)));
  }

  private Answer erase(String... messages) throws IOException {
    return site.post(
        "/v1/erase",
        "{\"conversation\":\"room\",\"messages\":[" + String.join(",", messages) + "]}");
  }

  @Test
  void aMessageIsMarkedOnceASealHoldsIt() throws IOException {
    send("one");
    assertThat(site.post("/v1/seal", "{\"conversation\":\"other\"}").status()).isEqualTo(200);
    assertThat(site.get(ROOM).json().findValues("sealed")).isEmpty();

    assertThat(site.post("/v1/seal", "").status()).isEqualTo(200);

    assertThat(site.get(ROOM).json().at("/messages/0/sealed").asBoolean()).isTrue();
    assertThat(site.get(ROOM + "&format=bundles").json().at("/bundles/0/sealed").asBoolean())
        .isTrue();
    assertThat(site.status().at("/history/seals").asInt()).isEqualTo(1);
  }

  @Test
  void anErasedMessageIsLeftOutUnlessChangesAreAskedFor() throws IOException {
    send("regretted");
    send("kept");
    JsonNode page = site.get(ROOM).json();
    JsonNode first = page.at("/messages/0");

    assertThat(erase(first.toString(), first.toString()).body()).isEqualTo("{\"erased\":1}");

    assertThat(site.get(ROOM).json().findValuesAsText("text")).containsExactly("kept");
    String news = ROOM + "&changes=true&after=" + page.get("next").asText();
    for (JsonNode erased :
        List.of(
            site.get(ROOM + "&changes=true").json().at("/messages/0"),
            site.get(news).json().at("/messages/0"),
            site.get(news + "&format=bundles").json().at("/erased/0"))) {
      assertThat(erased.fieldNames())
          .toIterable()
          .containsExactlyInAnyOrder("origin", "context", "leaf", "erased", "cursor");
      assertThat(erased.get("leaf")).isEqualTo(first.get("leaf"));
    }
    send("regretted").assertProblem(410, "erased");
  }

  @Test
  void badInputIsRefusedByItsCauseAndErasesNothing() throws IOException {
    send("kept");
    String kept = site.get(ROOM).json().at("/messages/0").toString();
    String unknown = "{\"origin\":\"a.example\",\"leaf\":\"" + "A".repeat(43) + "=\"}";

    erase().assertProblem(400, "must name what to erase");
    erase(kept, "{\"origin\":\"a.example\"}")
        .assertProblem(400, "messages[1]: \"leaf\" is missing");
    erase("{\"origin\":\"a.example\",\"leaf\":\"AA==\"}").assertProblem(400, "32 bytes");
    erase(kept, unknown).assertProblem(404, "");
    erase(kept + ("," + unknown).repeat(1024)).assertProblem(413, "at most 1024");
    site.post("/v1/erase", Site.messages(1, kept))
        .assertProblem(400, "\"conversation\" is missing");
    site.post("/v1/seal", "{\"converstaion\":\"room\"}").assertProblem(400, "unknown member");
    site.get(ROOM + "&changes=yes").assertProblem(400, "changes must be true or false");
    site.get(ARCHIVE + "&key=mine").assertProblem(400, "16 hex digits");
    site.get(ARCHIVE + "&before=noon").assertProblem(400, "before must be a time");
    site.get("/v1/archive").assertProblem(400, "conversation=NAME");

    assertThat(site.get(ROOM).json().findValuesAsText("text")).containsExactly("kept");
  }

  @Test
  void aTokenReachesOnlyItsOwnConversations() throws Exception {
    String token = site.directory.addToken("tenant", EnumSet.allOf(Scope.class), "tenant/");
    String leaf = send("theirs").json().at("/messages/0/leaf").asText();
    String erasure =
        "{\"conversation\":\"room\",\"messages\":[{\"origin\":\"a.example\",\"leaf\":\"%s\"}]}";
    Site.eventually(() -> site.send(Wire.head("GET", "/v1/self", token)).status() == 200);

    site.send(Wire.head("GET", ARCHIVE, token)).assertProblem(403, "tenant/");
    site.send(Wire.post("/v1/erase", token, erasure.formatted(leaf))).assertProblem(403, "tenant/");
    site.send(Wire.post("/v1/seal", token, "{\"conversation\":\"room\"}"))
        .assertProblem(403, "tenant/");
  }

  @Test
  void anArchiveOfManyPartsComesWhole() throws Exception {
    sendMegabytes(2);

    List<String> lines = new String(download().readAllBytes(), UTF_8).lines().toList();

    assertThat(lines).filteredOn(line -> line.contains("\"salt\"")).hasSize(20);
    assertThat(lines.get(lines.size() - 2)).startsWith("{\"seal\":");
    assertThat(lines.get(lines.size() - 1)).startsWith("{\"end\":");
  }

  @Test
  void anArchiveThatCannotBeFinishedIsABrokenDownload() throws Exception {
    sendMegabytes(1);
    site.post("/v1/seal", "");
    key.set(FaultyKey.Mood.THROWS); // The last line needs it.

    InputStream archive = download();

    assertThatThrownBy(archive::readAllBytes).isInstanceOf(IOException.class);
  }

  private void sendMegabytes(int count) throws IOException {
    for (int i = 0; i < 10 * count; i++) {
      assertThat(send(i + "x".repeat(100_000)).status()).isEqualTo(200);
    }
  }

  private InputStream download() throws Exception {
    HttpResponse<InputStream> response =
        HttpClient.newHttpClient()
            .send(
                HttpRequest.newBuilder(site.uri().resolve(ARCHIVE))
                    .version(HttpClient.Version.HTTP_1_1)
                    .header("Authorization", "Bearer " + site.token)
                    .build(),
                HttpResponse.BodyHandlers.ofInputStream());
    assertThat(response.statusCode()).isEqualTo(200);
    return response.body();
  }
}
