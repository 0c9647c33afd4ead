package org.splicesig.gateway.federation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.gateway.Site.eventually;
import static org.splicesig.gateway.federation.Member.numbered;
import static org.splicesig.gateway.federation.Member.ok;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.splicesig.federation.internal.store.jdbc.StoreFile;
import org.splicesig.gateway.Site;

/**
 * A gateway is started on what a kill would have left after each commit of sealing, dropping
 * signatures, erasing and resealing. The command's tests kill real processes.
 */
@Tag("slow")
class HistoryCrashTest extends SealedMesh {
  private static final int COUNT = 260;
  private static final String SECRET = "a regretted secret";
  private static final JsonNode LETTER = Member.toMembers(ROOM, SECRET).put("id", "1");

  private Member a;
  private Member b;
  private JsonNode regretted;

  @BeforeEach
  void make() throws IOException {
    a = node("a");
    b = node("b");
  }

  /** Seals, erases and rotates at A, and returns the images of one side, once both have stopped. */
  private List<CrashImages.Image> record(Member victim) throws Exception {
    var images = new CrashImages(victim.site.path);
    victim.start(Site.withDisk(key -> key, images));
    link(a, b);
    a.changeMembers(ROOM, "'add':['b.example']");
    regretted = ok(a.post(LETTER)).at("/messages/0");
    tell(a, 0, COUNT);
    b.read(ROOM, COUNT + 1);

    images.begin();
    seal(a);
    awaitCompaction(COUNT + 1);
    erase(a, regretted);
    eventually(() -> !StoreFile.text(b.site.directory.store()).contains(SECRET));
    synchronized (images) {
      a.site.directory.ownKeys().rotate(Optional.empty());
    }
    awaitCompaction(COUNT);
    List<CrashImages.Image> taken = images.end();
    a.site.stop();
    b.site.stop();
    return taken;
  }

  private void awaitCompaction(int count) throws IOException {
    for (Member each : List.of(a, b)) {
      assertSealedUnder(a, each, count);
      Path store = each.site.directory.store();
      eventually(() -> StoreFile.query(store, "SELECT 1 FROM run WHERE bulky = 1").isEmpty());
    }
  }

  private static List<String> texts(boolean erased) {
    List<String> texts = new ArrayList<>(erased ? List.of() : List.of(SECRET));
    texts.addAll(numbered(0, COUNT));
    return texts;
  }

  private static void assertScrubbed(Member holder) {
    eventually(() -> !StoreFile.text(holder.site.directory.store()).contains(SECRET));
  }

  @Test
  void aSenderGoesOnFromEachCommit() throws Exception {
    List<CrashImages.Image> images = record(a);
    assertThat(Lists.transform(images, CrashImages.Image::after))
        .containsSubsequence("keep", "compact", "erase", "tell", "sealWith", "keep");

    boolean erased = false;
    for (CrashImages.Image image : images) {
      erased |= image.after().equals("erase");
      try (var site = new Site(image.path(), a.origin)) {
        Member again = new Member(site).start();
        again.assertReads(ROOM, texts(erased));
        if (erased) {
          again.post(LETTER).assertProblem(410, "erased");
          assertScrubbed(again);
        } else {
          assertThat(ok(again.post(LETTER)).at("/messages/0/leaf"))
              .isEqualTo(regretted.get("leaf"));
        }
        assertSealedUnder(again, again, texts(erased).size());
        assertThat(audit(again))
            .as("%s", image)
            .isEqualTo("sealed: a.example 261" + (erased ? ", 1 erased" : ""));
      }
    }
  }

  /** The sender sends again all that the image has not stored, and the erased message too. */
  @Test
  void aReceiverGoesOnFromEachCommit() throws Exception {
    List<CrashImages.Image> images = record(b);
    assertThat(Lists.transform(images, CrashImages.Image::after))
        .containsSubsequence("settle", "compact", "settle", "scrubErasures", "settle");

    a.start();
    for (CrashImages.Image image : images) {
      try (var site = new Site(image.path(), b.origin)) {
        Member again = new Member(site).start();
        a.dial(again);
        assertState(again, texts(/* erased= */ true));
        assertSealedUnder(a, again, COUNT);
        assertScrubbed(again);

        String forward = "{\"to\":[\"b.example\"],\"messages\":[" + regretted + "]}";
        ok(a.site.post("/v1/forward", forward));
        a.drain(again);
        again.assertReads(ROOM, texts(/* erased= */ true));
        assertScrubbed(again);
        assertThat(audit(again, a)).as("%s", image).isEqualTo("sealed: a.example 261, 1 erased");
      }
    }
  }
}
