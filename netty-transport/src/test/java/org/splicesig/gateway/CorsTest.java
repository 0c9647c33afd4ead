package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a browser is told about a page from another origin. */
class CorsTest {
  private static final String ALLOW = "access-control-allow-origin";
  private static final String PAGE = "https://app.example";
  private static final String FROM_PAGE = "Origin: " + PAGE;

  @TempDir Path dir;

  private Site listing() throws IOException {
    return new Site(dir)
        .configure(
            "cors.origins = ['HTTPS://App.Example:443/', 'http://[0::1]:3000']",
            "federation.listen = '127.0.0.1:0'")
        .start();
  }

  private static String preflight(String target, String origin) {
    return Wire.head(
        "OPTIONS", target, null, "Origin: " + origin, "Access-Control-Request-Method: POST");
  }

  @Test
  void noPageIsAllowedByDefault() throws IOException {
    try (Site site = new Site(dir).start()) {
      Answer refused = site.send(preflight("/v1/sign", PAGE));

      refused.assertProblem(403, "cors.origins");
      assertThat(refused.headers()).doesNotContainKey(ALLOW);
      assertThat(site.send(Wire.head("GET", "/healthz", null, FROM_PAGE)).headers())
          .doesNotContainKey(ALLOW);
    }
  }

  @Test
  void aPreflightPassesForTheListedOriginsAloneAndNotWherePeersDial() throws IOException {
    try (Site site = listing();
        var peers = new Wire(site.federationUri().getPort())) {
      for (String origin : List.of(PAGE, "http://[::1]:3000")) {
        Answer passed = site.send(preflight("/v1/messages?conversation=a", origin));
        assertThat(passed.status()).isEqualTo(200);
        assertThat(passed.headers())
            .containsEntry(ALLOW, origin)
            .doesNotContainKey("access-control-allow-credentials");
        assertThat(passed.headers().get("access-control-allow-headers"))
            .contains("authorization", "last-event-id");
      }
      for (String origin :
          List.of("http://app.example", PAGE + ":8443", PAGE + ".other.example", "null")) {
        Answer refused = site.send(preflight("/v1/sign", origin));
        refused.assertProblem(403, origin);
        assertThat(refused.headers()).containsEntry("vary", "origin").doesNotContainKey(ALLOW);
      }
      assertThat(peers.write(preflight("/healthz", PAGE)).read().headers())
          .doesNotContainKey(ALLOW);
      assertThat(
              site.send(Wire.head("GET", "/.well-known/splicesig/keys", null, FROM_PAGE)).headers())
          .containsEntry(ALLOW, "*");
    }
  }

  @Test
  void answersStreamsAndErrorsCanAllBeRead() throws IOException {
    try (Site site = listing()) {
      Map<String, Integer> statuses =
          Map.of(
              Wire.head("GET", "/v1/self", site.token, FROM_PAGE),
              200,
              Wire.head(
                  "GET",
                  "/v1/messages?conversation=a",
                  site.token,
                  FROM_PAGE,
                  "Accept: text/event-stream"),
              200,
              Wire.head("POST", "/v1/sign", site.token, FROM_PAGE, "Content-Length: 1") + "{",
              400,
              Wire.head("GET", "/v1/self", "unknown", FROM_PAGE),
              401,
              Wire.head("GET", "/v1/nothing", site.token, FROM_PAGE),
              404,
              Wire.head("POST", "/v1/sign", site.token, FROM_PAGE, "Content-Length: 999999999"),
              413);
      for (Map.Entry<String, Integer> each : statuses.entrySet()) {
        try (Wire wire = site.connect()) {
          Answer head = wire.write(each.getKey()).readHead();
          assertThat(head.status()).isEqualTo(each.getValue());
          assertThat(head.headers()).containsEntry(ALLOW, PAGE).containsEntry("vary", "origin");
          assertThat(head.headers().get("access-control-expose-headers")).contains("retry-after");
        }
      }
    }
  }
}
