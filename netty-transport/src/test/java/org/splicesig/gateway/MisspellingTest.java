package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A name that is misspelt is refused, and is never taken for one that was left out. */
class MisspellingTest {
  @TempDir Path dir;

  @Test
  void everyRouteNamesAnUnknownOrRepeatedParameter() throws IOException {
    try (Site site = new Site(dir).configure("pages = '.'")) {
      Files.writeString(site.path.resolve("index.html"), "<p>hi");
      site.start();
      for (String path :
          List.of(
              "/v1/messages",
              "/v1/conversations",
              "/v1/status",
              "/metrics",
              "/healthz",
              "/openapi.yaml",
              "/.well-known/splicesig/keys",
              "/federation/v1")) {
        site.get(path + "?aftr=1").assertProblem(400, "unknown parameter \"aftr\"");
      }
      for (String path : List.of("/v1/sign", "/v1/verify", "/v1/messages", "/v1/forward")) {
        site.post(path + "?apr%C3%A8s", Site.messages(0, "")).assertProblem(400, "\"après\"");
      }
      site.get("/v1/conversations?conversation=a").assertProblem(400, "\"conversation\"");
      site.get("/v1/messages?conversation=a&after=&after=")
          .assertProblem(400, "after more than once");
      assertThat(site.get("/v1/messages?conversation=a&after=&last=1&limit=1&wait=0&").status())
          .isEqualTo(200);
      assertThat(site.get("/pages/?room=7").body()).isEqualTo("<p>hi");
    }
  }

  @Test
  void aBodyThatChangesSomethingHasNoUnknownMember() throws IOException {
    try (Site site = new Site(dir).start()) {
      post(site, "/v1/sign", "{'messages':[{'text':'','contxt':'a'}]}")
          .assertProblem(400, "messages[0]: \"contxt\" is an unknown");
      post(site, "/v1/sign", "{'messages':[{'text':''}],'context':'a'}")
          .assertProblem(400, "\"context\" is an unknown");
      post(site, "/v1/messages", "{'messages':[{'conversation':'a','to':[],'text':'','Id':'1'}]}")
          .assertProblem(400, "\"Id\" is an unknown");
      post(site, "/v1/messages", "{'id':'1','messages':[]}")
          .assertProblem(400, "\"id\" is an unknown");
      post(site, "/v1/forward", "{'to':['b'],'conversation':'a','aftr':''}")
          .assertProblem(400, "\"aftr\" is an unknown");
      String next = site.get("/v1/conversations").json().get("next").asText();
      post(site, "/v1/forward", "{'to':['b'],'messages':[],'after':'" + next + "'}")
          .assertProblem(400, "\"after\" goes with");
      assertThat(site.status().at("/signing/messages").intValue()).isZero();
    }
  }

  @Test
  void aPageCanBeVerifiedAsItCameWhateverItsMessagesHaveBesides() throws IOException {
    try (Site site = new Site(dir).start()) {
      post(site, "/v1/messages", "{'messages':[{'conversation':'a','to':[],'text':'hi'}]}");
      String page =
          site.get("/v1/messages?conversation=a").body().replace("\"text\"", "\"seen\":1,\"text\"");

      assertThat(site.post("/v1/verify", page).json().at("/results/0/verdict").asText())
          .isEqualTo("valid");
    }
  }

  private static Answer post(Site site, String path, String body) throws IOException {
    return site.post(path, body.replace('\'', '"'));
  }
}
