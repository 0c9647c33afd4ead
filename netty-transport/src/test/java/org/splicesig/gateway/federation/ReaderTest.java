package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;
import static org.splicesig.gateway.federation.Member.texts;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** Pages, waiting, events and the list of conversations. */
class ReaderTest extends Mesh {
  /** Returns once the request is accepted, since a shutdown answers no other. */
  private Wire waitOn(Member node, String target) throws IOException {
    Wire wire = closing(node.site.connect());
    wire.write(Wire.head("GET", target, node.site.token, "Expect: 100-continue"));
    assertThat(wire.read().status()).isEqualTo(100);
    return wire;
  }

  private Iterator<String> events(Member node, String token, String lastId) throws Exception {
    return events(node, token, lastId, "");
  }

  private Iterator<String> events(Member node, String token, String lastId, String more)
      throws Exception {
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(node.url() + "/v1/messages?conversation=room" + more))
            .version(HttpClient.Version.HTTP_1_1)
            .headers(
                "Authorization",
                "Bearer " + token,
                "Accept",
                "text/event-stream",
                "Last-Event-ID",
                lastId)
            .build();
    var response = HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofLines());
    assertThat(response.headers().firstValue("content-type")).hasValue("text/event-stream");
    return closing(response.body())
        .filter(line -> !line.isEmpty() && !line.startsWith(":"))
        .iterator();
  }

  private static String text(String line) throws IOException {
    assertThat(line).startsWith("data: ");
    return new ObjectMapper().readTree(line.substring(6)).get("text").asText();
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 7, 256, 257})
  void pagesOfAnySizeJoinUp(int limit) throws Exception {
    Member a = node("a").start();
    a.send("room", numbered(0, 300));
    a.send("hall", "between");
    a.send("room", numbered(300, 303));
    List<String> read = new ArrayList<>();
    JsonNode page = a.page("room", "&limit=" + limit);
    for (;
        !page.get("messages").isEmpty();
        page = a.page("room", "&limit=" + limit + "&after=" + page.get("next").asText())) {
      assertThat(page.get("messages")).hasSize(Math.min(limit, 303 - read.size()));
      read.addAll(texts(page.get("messages")));
    }
    assertThat(read).isEqualTo(numbered(0, 303));
  }

  @Test
  void lastStartsWithTheNewestEvenIfTheyAreNotVerifiedYet() throws Exception {
    Member a = node("a");
    Member b = node("b", LAZY);
    link(a, b);
    a.send("room", numbered(0, 4200), b);
    a.send("hall", "between", b);
    a.send("room", numbered(4200, 4203), b);
    a.drain(b);
    assertThat(b.count(a.origin, "/backlog/inbox_messages")).isEqualTo(4204);

    for (int last : List.of(2, 0, 3, 4, 107, 108, 400)) {
      assertThat(texts(b.page("room", "&last=" + last).get("messages")))
          .isEqualTo(numbered(4203 - last, 4203));
    }
    assertThat(texts(b.page("hall", "&last=10000").get("messages"))).containsExactly("between");
    assertThat(b.page("nowhere", "&last=5").get("messages")).isEmpty();
    JsonNode part = b.page("room", "&last=5&limit=1&after=");
    assertThat(texts(part.get("messages"))).isEqualTo(numbered(4198, 4199));
    assertThat(texts(b.page("room", "&last=1&after=" + part.get("next").asText()).get("messages")))
        .isEqualTo(numbered(4199, 4203));
  }

  @Test
  void aReaderFromTheEndMissesNothingAcrossAWaitOrAReconnection() throws Exception {
    Member a = node("a").start();
    a.send("room", "old");
    Iterator<String> first = events(a, a.site.token, "", "&last=0");
    String start = first.next().replace("id: ", "");
    Wire waiting =
        closing(a.site.connect())
            .write(Wire.get("/v1/messages?conversation=hall&last=0&wait=300", a.site.token));
    a.send("room", "new");

    for (Iterator<String> stream : List.of(first, events(a, a.site.token, start, "&last=0"))) {
      assertThat(stream.next()).startsWith("id: ");
      assertThat(text(stream.next())).isEqualTo("new");
    }
    // There is no telling when its wait began, so news comes until it is answered.
    var answer = new FutureTask<>(waiting::read);
    new Thread(answer).start();
    eventually(() -> a.send("hall", "news") != null && answer.isDone());
    assertThat(texts(ok(answer.get()).get("messages"))).isNotEmpty();
  }

  @Test
  void aWaitingReaderIsAnsweredByNewsByItsDeadlineOrByAShutdown() throws Exception {
    Member a = node("a");
    Member b = node("b");
    link(a, b);
    String start = b.page("room", "&wait=0.05").get("next").asText();
    Wire reader = waitOn(b, "/v1/messages?conversation=room&wait=300&after=" + start);
    Wire lister = waitOn(b, "/v1/conversations?wait=300");
    a.send("room", "news", b);
    assertThat(texts(ok(reader.read()).get("messages"))).containsExactly("news");
    assertThat(ok(lister.read()).get("conversations").toString()).isEqualTo("[\"room\"]");

    Wire last = waitOn(b, "/v1/messages?conversation=hall&wait=300");
    b.site.stop();
    assertThat(ok(last.read()).get("messages")).isEmpty();
  }

  @Test
  void eventsFollowTheConversationAndResumeByTheirIds() throws Exception {
    Member a = node("a");
    Member b = node("b");
    String token = b.site.directory.addToken("reader", Set.of(Scope.READ), "");
    link(a, b);
    Iterator<String> events = events(b, token, "");
    String tricky = "one\n\ndata: {\"text\":\"forged\"}\r\nid: 1";
    a.send("room", tricky, b);
    String id = events.next().replace("id: ", "");
    assertThat(text(events.next())).isEqualTo(tricky);
    a.send("room", numbered(0, 250), b);
    for (Iterator<String> stream : List.of(events, events(b, token, id))) {
      for (String expected : numbered(0, 250)) {
        assertThat(stream.next()).startsWith("id: ");
        assertThat(text(stream.next())).isEqualTo(expected);
      }
    }

    b.site.directory.removeToken("reader");
    eventually(() -> b.site.send(Wire.get("/v1/conversations", token)).status() == 401);
    a.send("room", "too late", b);
    assertThat(events.hasNext()).isFalse();
  }

  @Test
  void theListHasEachConversationOnceByItsLatestNewsWithinTheTokensPrefix() throws Exception {
    Member a = node("a");
    String token = a.site.directory.addToken("narrow", Set.of(Scope.READ, Scope.SEND), "r%");
    a.start();
    for (String name : List.of("r%1", "room", "r%2", "r%1", "r")) {
      a.send(name, "x");
    }
    JsonNode first = ok(a.site.get("/v1/conversations?limit=2"));
    assertThat(first.get("conversations").toString()).isEqualTo("[\"room\",\"r%2\"]");
    JsonNode rest = ok(a.site.get("/v1/conversations?after=" + first.get("next").asText()));
    assertThat(rest.get("conversations").toString()).isEqualTo("[\"r%1\",\"r\"]");
    assertThat(
            ok(a.site.get("/v1/conversations?after=" + rest.get("next").asText()))
                .get("conversations"))
        .isEmpty();

    assertThat(
            ok(a.site.send(Wire.get("/v1/conversations", token))).get("conversations").toString())
        .isEqualTo("[\"r%2\",\"r%1\"]");
    for (var last : Map.of(0, "[]", 1, "[\"r%1\"]", 9, "[\"r%2\",\"r%1\"]").entrySet()) {
      assertThat(
              ok(a.site.send(Wire.get("/v1/conversations?last=" + last.getKey(), token)))
                  .get("conversations"))
          .hasToString(last.getValue());
    }
    a.site.send(Wire.get("/v1/messages?conversation=room", token)).assertProblem(403, "start with");
    a.site
        .send(Wire.post("/v1/messages", token, Member.body(List.of(Member.letter("room", "x")))))
        .assertProblem(403, "start with");
  }

  @Test
  void aBadQueryNamesItsFault() throws Exception {
    Member a = node("a").start();
    Map.of(
            "limit=1", "needs conversation",
            "conversation=a&conversation=b", "more than once",
            "conversation=%zz", "hex digits",
            "conversation=%ff", "UTF-8",
            "conversation=a&limit=0", "limit must be",
            "conversation=a&last=-1", "last must be",
            "conversation=a&last=10001", "last must be",
            "conversation=a&wait=-1", "wait must be",
            "conversation=a&after=12", "after must be")
        .forEach(
            (query, cause) ->
                Assertions.assertDoesNotThrow(
                    () -> a.site.get("/v1/messages?" + query).assertProblem(400, cause)));
  }
}
