package org.splicesig.gateway.federation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import java.io.IOException;
import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.splicesig.Algorithm;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.PostgresServer;
import org.splicesig.federation.PostgresStore;
import org.splicesig.federation.internal.store.jdbc.StoreFile;
import org.splicesig.federation.trust.Peer;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.server.Surroundings;

/** A gateway among others, with what its applications do. */
final class Member {
  private static final ObjectMapper JSON = new ObjectMapper();

  final Site site;
  final String origin;
  private int port;
  private String[] settings = {};

  Member(Site site) {
    this.site = site;
    origin = site.origin;
  }

  Member configure(String... lines) {
    settings = lines;
    return this;
  }

  Member start() throws IOException {
    return start(Surroundings.real(Map.of()));
  }

  /** Starts on the port that it had before, so that its peers find it again. */
  Member start(Surroundings surroundings) throws IOException {
    port = site.ownPort();
    site.replaceSettings(
        "origin = '%s'\nlisten = '127.0.0.1:%s'\n%s\n"
            .formatted(origin, port, String.join("\n", settings)));
    site.start(surroundings);
    return this;
  }

  String url() {
    return "http://127.0.0.1:" + port;
  }

  /** Adds a peer, and waits until a running gateway has it. */
  void add(String peer, VerifyingKey key, String url, String... prefixes) throws IOException {
    site.directory.changePeers(
        peers -> peers.with(new Peer(peer, url, List.of(prefixes), List.of(key))));
    if (site.isRunning()) {
      eventually(
          () ->
              peer(peer).toString().contains(key.id().toString())
                  && (url == null || peer(peer).path("url").asText().equals(url)));
    }
  }

  void trust(Member peer, String... prefixes) throws IOException {
    add(peer.origin, peer.site.key.verifyingKey(), null, prefixes);
  }

  void dial(Member peer, String... prefixes) throws IOException {
    add(peer.origin, peer.site.key.verifyingKey(), peer.url(), prefixes);
  }

  /** Gives a peer another URL, or none, and changes nothing else of it. */
  void url(Member peer, String url) throws IOException {
    site.directory.changePeers(
        peers -> {
          Peer old = peers.find(peer.origin).orElseThrow();
          List<Peer> all = new ArrayList<>(peers.without(peer.origin).peers());
          all.add(
              new Peer(
                  old.origin(),
                  url,
                  old.prefixes(),
                  old.keys(),
                  old.endorsements(),
                  old.revocations()));
          return new PeerList(all, peers.revoked());
        });
  }

  /** Rotates, and returns the new key once the gateway signs with it. */
  VerifyingKey rotate() throws IOException {
    return rotate(Optional.empty());
  }

  VerifyingKey rotate(Optional<Algorithm> algorithm) throws IOException {
    VerifyingKey next = site.directory.ownKeys().rotate(algorithm);
    eventually(() -> site.status().at("/key/key_id").asText().equals(next.id().toString()));
    return next;
  }

  void revokeFirstKey() throws IOException {
    site.directory.ownKeys().revoke(site.key.verifyingKey().id(), Map.of());
    eventually(() -> site.get("/.well-known/splicesig/keys").json().get("revocations").size() == 1);
  }

  VerifyingKey currentKey() throws IOException {
    return VerifyingKey.read(site.path.resolve("signing.pub"));
  }

  JsonNode peer(String name) throws IOException {
    return Streams.stream(site.status().get("peers"))
        .filter(peer -> peer.get("origin").asText().equals(name))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  long count(String peer, String pointer) throws IOException {
    return peer(peer).at(pointer).asLong(-1);
  }

  /** Waits until a peer has acknowledged everything. */
  void drain(Member to) {
    eventually(() -> count(to.origin, "/backlog/outbox_messages") == 0);
  }

  static ObjectNode letter(String conversation, String text, Member... to) {
    ObjectNode letter = JSON.createObjectNode().put("conversation", conversation).put("text", text);
    ArrayNode origins = letter.putArray("to");
    Stream.of(to).forEach(node -> origins.add(node.origin));
    return letter;
  }

  static String body(List<? extends JsonNode> messages) {
    return JSON.createObjectNode()
        .set("messages", JSON.createArrayNode().addAll(messages))
        .toString();
  }

  Answer post(JsonNode... letters) throws IOException {
    return site.post("/v1/messages", body(List.of(letters)));
  }

  /** Sends the texts in one request, and returns the signed messages. */
  JsonNode send(String conversation, List<String> texts, Member... to) throws IOException {
    return ok(post(
            texts.stream().map(text -> letter(conversation, text, to)).toArray(JsonNode[]::new)))
        .get("messages");
  }

  JsonNode send(String conversation, String text, Member... to) throws IOException {
    return send(conversation, List.of(text), to).get(0);
  }

  static ObjectNode toMembers(String conversation, String text) {
    return letter(conversation, text).without("to");
  }

  JsonNode sendToMembers(String conversation, String text) throws IOException {
    return ok(post(toMembers(conversation, text))).at("/messages/0");
  }

  /** Takes the change as members of a JSON object, with single quotes. */
  JsonNode changeMembers(String conversation, String change) throws IOException {
    String body = "{'conversation':'" + conversation + "'," + change + "}";
    return ok(site.post("/v1/members", body.replace('\'', '"')));
  }

  /** Returns a JSON array of p0.example, p1.example and so on. */
  static String origins(int count) {
    return JSON.valueToTree(IntStream.range(0, count).mapToObj(i -> "p" + i + ".example").toList())
        .toString();
  }

  static String receiptsOf(JsonNode sent) {
    return "/v1/receipts?conversation=%s&leaf=%s"
        .formatted(
            URLEncoder.encode(sent.get("context").asText(), UTF_8),
            URLEncoder.encode(sent.get("leaf").asText(), UTF_8));
  }

  JsonNode receipts(JsonNode sent, double waitSeconds) throws IOException {
    return ok(site.get(receiptsOf(sent) + "&wait=" + waitSeconds)).get("receipts");
  }

  static Map<String, String> states(JsonNode receipts) {
    Map<String, String> states = new HashMap<>();
    receipts
        .properties()
        .forEach(each -> states.put(each.getKey(), each.getValue().get("state").asText()));
    return states;
  }

  static JsonNode ok(Answer answer) throws IOException {
    assertThat(answer.status()).as(answer::body).isEqualTo(200);
    return answer.json();
  }

  JsonNode page(String conversation, String more) throws IOException {
    return ok(
        site.get("/v1/messages?conversation=" + URLEncoder.encode(conversation, UTF_8) + more));
  }

  /** Reads to the end, after waiting until there are at least {@code count} messages. */
  List<JsonNode> read(String conversation, int count) throws IOException {
    List<JsonNode> all = new ArrayList<>();
    String after = "";
    while (true) {
      JsonNode page =
          page(conversation, "&limit=700&after=" + after + (all.size() < count ? "&wait=40" : ""));
      if (page.get("messages").isEmpty()) {
        return all;
      }
      page.get("messages").forEach(all::add);
      after = page.get("next").asText();
    }
  }

  void assertReads(String conversation, List<String> texts) throws IOException {
    assertThat(texts(read(conversation, texts.size()))).isEqualTo(texts);
  }

  void assertReads(String conversation, String... texts) throws IOException {
    assertReads(conversation, List.of(texts));
  }

  static List<String> texts(Iterable<JsonNode> messages) {
    return Streams.stream(messages).map(message -> message.get("text").asText()).toList();
  }

  static List<String> numbered(int from, int to) {
    return IntStream.range(from, to).mapToObj(i -> "m" + i).toList();
  }

  static SignedMessage signed(JsonNode message) throws MalformedException {
    byte[] json = message.toString().getBytes(UTF_8);
    return MessageJson.reader().parseSigned(json, 0, json.length);
  }

  /** Returns where its store is, on PostgreSQL. */
  String schema() {
    return site.directory.login().orElseThrow().schema();
  }

  List<String> query(String sql) throws SQLException {
    return site.directory.isShared()
        ? PostgresServer.shared().query(schema(), sql)
        : StoreFile.query(site.path.resolve("store.db"), sql);
  }

  /** Stops, and puts a backup's store in the place of its own; with no backup, none. */
  void restore(Path backup) throws IOException {
    if (site.isRunning()) {
      site.stop();
    }
    if (site.directory.isShared()) {
      restoreSchema(backup);
    } else {
      Files.delete(site.path.resolve("store.db"));
      if (backup != null) {
        Files.copy(backup.resolve("store.db"), site.path.resolve("store.db"));
      }
    }
    start();
  }

  private void restoreSchema(Path backup) throws IOException {
    try (var pool = PostgresServer.shared().newPool()) {
      var store = new PostgresStore(pool, schema());
      Map<String, String> documents = new HashMap<>();
      store.changeDocuments(documents::putAll);
      query("DROP SCHEMA " + schema() + " CASCADE");
      if (backup == null) {
        store.create(documents);
      } else {
        store.copyFrom(backup.resolve("store.db"), documents);
      }
    } catch (SQLException e) {
      throw new IOException(e);
    }
  }
}
