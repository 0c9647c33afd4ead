package org.splicesig.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Where a gateway's own URL leads. src/examples/test/chat.py uses the chat page in a browser. */
class PagesTest {
  @TempDir Path dir;

  @Test
  void aFreshGatewayServesEveryFileOfTheChatPage() throws IOException {
    try (Site site = new Site(dir).start()) {
      for (String path : List.of("/", "/chat")) {
        Answer answer = site.send(Wire.get(path, null));
        assertThat(answer.status()).isEqualTo(302);
        assertThat(answer.headers()).containsEntry("location", "./chat/");
      }
      assertThat(site.send(Wire.get("/chat/", null)).body()).contains("<title>splicesig chat");
      assertThat(MoreFiles.listFiles(Path.of("../src/examples/chat")))
          .isNotEmpty()
          .allSatisfy(
              file -> {
                Answer page = site.send(Wire.get("/chat/" + file.getFileName(), null));
                assertThat(page.body()).isEqualTo(Files.readString(file));
                assertThat(page.headers()).containsKey("content-security-policy");
              });
      site.get("/pages/").assertProblem(404, "no such route");
    }
  }

  @Test
  void theRootLeadsToAFolderThatHasAnIndex() throws IOException {
    try (Site site = new Site(dir).configure("pages = '.'")) {
      Files.writeString(site.path.resolve("index.html"), "<p>hi");
      site.start();

      assertThat(site.get("/").headers()).containsEntry("location", "./pages/");
      assertThat(site.get("/pages/").body()).isEqualTo("<p>hi");
      assertThat(site.get("/chat/").status()).isEqualTo(200);
    }
  }
}
