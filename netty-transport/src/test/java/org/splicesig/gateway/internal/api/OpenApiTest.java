package org.splicesig.gateway.internal.api;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.MessageJson;
import org.splicesig.federation.HookedSource;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.Answer;
import org.splicesig.gateway.FaultyKey;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.Wire;
import org.splicesig.gateway.internal.directory.Scope;

/** Holds the document that the server serves against what the server does. */
class OpenApiTest {
  private static final SchemaRegistry SCHEMAS =
      SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_2020_12);

  private static final String LETTER =
      "{\"text\":\"\",\"conversation\":\"\",\"to\":[],\"id\":\"1\"}";
  private static final String FOREIGN_CURSOR = "1-0000000000000001";

  private final FaultyKey key = new FaultyKey();
  private final Set<String> unseen = new TreeSet<>();
  private final Map<String, String> lacking = new HashMap<>();
  private volatile boolean diskFails;
  private JsonNode document;
  private String leaf;
  private String erasable;

  @Test
  void everyDocumentedAnswerComesAndIsAsDocumented(@TempDir Path dir) throws IOException {
    try (var silent = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        Site site = new Site(dir)) {
      for (Scope scope : Scope.values()) {
        lacking.put(
            scope.toString(),
            site.directory.addToken("no-" + scope, EnumSet.complementOf(EnumSet.of(scope)), ""));
      }
      var peer =
          new Peer(
              "b.example",
              "http://127.0.0.1:" + silent.getLocalPort(),
              List.of("room-"),
              List.of(site.key.verifyingKey()));
      site.directory.changePeers(peers -> peers.with(peer));
      site.directory.ownKeys().rotate(Optional.empty());
      site.directory.ownKeys().revoke(site.key.verifyingKey().id(), Map.of());
      site.configure("limits.request_messages = 2_000", "limits.memory_bytes = 4_000_000")
          .start(Site.withDisk(key, this::commit));
      document = new YAMLMapper().readTree(site.get("/openapi.yaml").body());
      String sent = "{\"conversation\":\"room-7\",\"to\":[\"b.example\"],\"data\":\"/w==\"}";
      List<String> leaves =
          site.post("/v1/messages", Site.messages(2, sent)).json().findValuesAsText("leaf");
      leaf = leaves.get(0);
      erasable = leaves.get(1);

      for (Map.Entry<String, JsonNode> path : document.get("paths").properties()) {
        for (Map.Entry<String, JsonNode> operation : path.getValue().properties()) {
          String method = operation.getKey().toUpperCase(Locale.ROOT);
          operation
              .getValue()
              .get("responses")
              .fieldNames()
              .forEachRemaining(status -> unseen.add(method + " " + path.getKey() + " " + status));
          exercise(site, method, path.getKey(), operation.getValue());
        }
        assertThat(
                site.send(Wire.head("DELETE", path.getKey(), null))
                    .headers()
                    .get("allow")
                    .replace(", HEAD", ""))
            .isEqualToIgnoringCase(
                String.join(", ", Lists.newArrayList(path.getValue().fieldNames())));
      }
      check(
          "POST",
          "/v1/verify",
          site.post("/v1/verify", Site.messages(1, MessageJson.toJson(site.sign("x")))));
      check("POST", "/v1/messages", site.post("/v1/messages", Site.messages(1, LETTER)));
      check(
          "POST", "/v1/messages", site.post("/v1/messages?format=bundles", Site.messages(2, sent)));
      for (String query : List.of("last=1", "last=99", "format=bundles", "format=bundles&last=1")) {
        assertThat(check("GET", "/v1/messages", site.get("/v1/messages?prefix=&" + query)))
            .isEqualTo(200);
      }
      check("GET", "/v1/receipts", site.get("/v1/receipts?conversation=other&leaf=" + leaf));
      exerciseHistory(site);
      String history = "{\"to\":[\"b.example\"],\"conversation\":\"room-7\"";
      check(
          "POST",
          "/v1/forward",
          site.post("/v1/forward", history + ",\"after\":\"" + FOREIGN_CURSOR + "\"}"));
      diskFails = true;
      check("POST", "/v1/forward", site.post("/v1/forward", history + "}"));
      check("POST", "/v1/messages", site.post("/v1/messages", Site.messages(1, LETTER)));
      check("POST", "/v1/erase", site.post("/v1/erase", erasure("room-7", leaf)));
      diskFails = false;
      exerciseUnavailable(site);

      assertThat(unseen).isEmpty();
      String listed =
          site.get("/no-such-route").json().get("detail").asText().replaceFirst(".*are ", "");
      assertThat(Splitter.on(", ").split(listed))
          .containsExactlyInAnyOrderElementsOf(
              Lists.newArrayList(document.get("paths").fieldNames()));
    }
  }

  private void commit(HookedSource.Commit commit) throws SQLException {
    if (diskFails) {
      throw new SQLException("disk I/O error");
    }
    commit.run();
  }

  private void exercise(Site site, String method, String path, JsonNode operation)
      throws IOException {
    if (operation.get("responses").has("101")) {
      check(method, path, site.get(path));
      try (Wire wire = site.connect()) {
        wire.write(
            Wire.head(
                method,
                path,
                null,
                "Connection: Upgrade",
                "Upgrade: websocket",
                "Sec-WebSocket-Version: 13",
                "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA=="));
        check(method, path, wire.readHead());
      }
      return;
    }
    String target =
        path
            + switch (method + " " + path) {
              case "GET /v1/messages", "GET /v1/members" -> "?conversation=room-7";
              case "GET /v1/archive" -> "?conversation=room-7";
              case "GET /v1/receipts" -> "?conversation=room-7&leaf=" + leaf;
              case "GET /v1/conversations" -> "?wait=0";
              default -> "";
            };
    JsonNode content = operation.at("/requestBody/content/application~1json");
    String example = content.isMissingNode() ? "" : content.get("example").toString();
    String body = path.equals("/v1/erase") ? erasure("room-7", erasable) : example;
    Function<String, String> request =
        token -> Wire.head(method, target, token, "Content-Length: " + body.length()) + body;
    boolean open = operation.get("security").isEmpty();

    Answer allowed = site.send(request.apply(site.token));
    assertThat(check(method, path, allowed)).as("%s: %s", path, allowed.body()).isEqualTo(200);
    assertThat(check(method, path, site.send(request.apply(null)))).isEqualTo(open ? 200 : 401);
    String scope = operation.at("/security/0/token/0").asText();
    if (!scope.isEmpty()) {
      Answer forbidden = site.send(request.apply(lacking.get(scope)));
      check(method, path, forbidden);
      forbidden.assertProblem(403, "scope " + scope);
    }
    check(method, path, site.send(Wire.head(method, target, site.token, "Content-Encoding: gzip")));
    if (target.contains("?")) {
      check(method, path, site.get(target + "&limit=0"));
      check(method, path, site.get(target + "&after=" + FOREIGN_CURSOR));
    }
    if (!content.isMissingNode()) {
      validate(content.get("schema"), content.get("example"));
      check(method, path, site.post(path, "{}"));
      check(method, path, site.post(path, example));
      String element = path.equals("/v1/sign") ? "{\"text\":\"\"}" : LETTER;
      check(method, path, site.post(path, Site.messages(2_001, element)));
    }
  }

  private static String erasure(String conversation, String... leaves) {
    return Stream.of(leaves)
        .map(each -> "{\"origin\":\"a.example\",\"leaf\":\"" + each + "\"}")
        .collect(joining(",", "{\"conversation\":\"" + conversation + "\",\"messages\":[", "]}"));
  }

  private void exerciseHistory(Site site) throws IOException {
    for (String format : List.of("messages", "bundles")) {
      Answer page = site.get("/v1/messages?conversation=room-7&changes=true&format=" + format);
      check("GET", "/v1/messages", page);
      assertThat(page.body()).contains("\"sealed\"", "\"erased\"");
    }
    String[] tooMany = Collections.nCopies(1025, leaf).toArray(String[]::new);
    check("POST", "/v1/erase", site.post("/v1/erase", erasure("room-7", tooMany)));
    String once = Site.messages(1, LETTER.replace("\"1\"", "\"once\""));
    String erased = site.post("/v1/messages", once).json().at("/messages/0/leaf").asText();
    check("POST", "/v1/erase", site.post("/v1/erase", erasure("", erased)));
    check("POST", "/v1/messages", site.post("/v1/messages", once));
  }

  private void exerciseUnavailable(Site site) throws IOException {
    Site.eventually(() -> site.get("/healthz").status() == 200);
    site.post("/v1/messages", Site.messages(1, LETTER.replace("\"1\"", "\"unsealed\"")));
    String large = Site.messages(1_500, "{\"text\":\"\"}");
    key.set(FaultyKey.Mood.WAITS);
    try (Wire holding = site.connect().write(Wire.post("/v1/sign", site.token, large))) {
      Site.eventually(() -> site.status().at("/signing/waiting").intValue() == 1_500);
      check("POST", "/v1/verify", site.post("/v1/verify", large));
      key.set(FaultyKey.Mood.WORKS);
      assertThat(holding.read().status()).isEqualTo(200);
    }
    key.set(FaultyKey.Mood.THROWS);
    check("POST", "/v1/sign", site.send(site.signRequest("x")));
    check("POST", "/v1/seal", site.post("/v1/seal", "{}"));
    check("GET", "/v1/archive", site.get("/v1/archive?conversation="));
    check("GET", "/healthz", site.get("/healthz"));
    check("GET", "/v1/status", site.get("/v1/status"));
  }

  private int check(String method, String path, Answer answer) throws IOException {
    JsonNode responses =
        document.get("paths").get(path).get(method.toLowerCase(Locale.ROOT)).get("responses");
    String status = responses.has("" + answer.status()) ? "" + answer.status() : "default";
    unseen.remove(method + " " + path + " " + status);
    JsonNode response = resolve(responses.get(status));
    for (Map.Entry<String, JsonNode> header : response.path("headers").properties()) {
      assertThat(answer.headers()).containsKey(header.getKey());
      validate(
          resolve(header.getValue()).get("schema"),
          JsonNodeFactory.instance.textNode(answer.headers().get(header.getKey())));
    }
    if (!response.has("content")) {
      assertThat(answer.body()).isEmpty();
      return answer.status();
    }
    String type = answer.headers().get("content-type").replaceFirst(";.*", "");
    assertThat(response.get("content").has(type)).as("%s %s as %s", path, status, type).isTrue();
    if (type.endsWith("json")) {
      validate(response.get("content").get(type).get("schema"), answer.json());
      assertDescribed(response.get("content").get(type).get("schema"), answer.json());
    }
    return answer.status();
  }

  private void validate(JsonNode schema, JsonNode value) {
    ObjectNode root = schema.deepCopy();
    root.set("components", document.get("components"));
    assertThat(SCHEMAS.getSchema(root).validate(value)).as("%s", value).isEmpty();
  }

  /** The schemas allow for later members, but today's server must send none that they leave out. */
  private void assertDescribed(JsonNode reference, JsonNode value) {
    JsonNode schema = resolve(reference);
    if (schema.has("oneOf") && !schema.has("properties")) {
      boolean isSecond = value.has("bundles") || value.has("erased");
      assertDescribed(schema.get("oneOf").get(isSecond ? 1 : 0), value);
      return;
    }
    if (schema.path("additionalProperties").isObject()) {
      value.forEach(member -> assertDescribed(schema.get("additionalProperties"), member));
      return;
    }
    if (value.isArray()) {
      value.forEach(element -> assertDescribed(schema.get("items"), element));
    }
    for (Map.Entry<String, JsonNode> member : value.properties()) {
      JsonNode owner = schema;
      while (!owner.path("properties").has(member.getKey()) && owner.has("allOf")) {
        owner = resolve(owner.at("/allOf/0"));
      }
      assertThat(owner.path("properties").has(member.getKey())).as(member.getKey()).isTrue();
      assertDescribed(owner.get("properties").get(member.getKey()), member.getValue());
    }
  }

  private JsonNode resolve(JsonNode node) {
    return node.has("$ref") ? document.at(node.get("$ref").asText().substring(1)) : node;
  }
}
