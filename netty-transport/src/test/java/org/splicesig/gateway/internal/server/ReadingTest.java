package org.splicesig.gateway.internal.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.failure.FatalErrors;
import org.splicesig.gateway.internal.federation.Excerpt;
import org.splicesig.gateway.internal.store.Cursor;
import org.splicesig.gateway.internal.store.Database;

/** Retention can come between choosing the start for {@code last=N} and reading from it. */
class ReadingTest {
  private static final String LETTER =
      Site.messages(1, "{\"conversation\":\"room\",\"to\":[],\"text\":\"x\"}");

  @TempDir Path dir;
  private final AtomicLong days = new AtomicLong();
  private final InstantSource clock = () -> Instant.now().plusSeconds(86_400 * days.get());

  @Test
  void aStartThatRetentionHasPassedIsRefusedOnlyIfItWasTheReaders() throws IOException {
    Site site = new Site(dir).configure("federation.retain_days = 1");
    try (site) {
      site.start(new Surroundings(Map.of(), key -> key, clock, Database.Disk.REAL));
      site.post("/v1/messages", LETTER);
      days.set(2);
      Site.eventually(
          () -> site.get("/v1/messages?conversation=room").json().get("messages").isEmpty());
      assertThat(site.post("/v1/messages", LETTER).status()).isEqualTo(200);
    }

    var state = site.directory.keys().state();
    var contents = new Contents(site.directory, site.origin, state.ring());
    try (var database =
        new Database(site.directory.store(), clock, new SecureRandom(), Database.Disk.REAL)) {
      var federation =
          new Federation(
              state.config(),
              database,
              contents,
              messages -> null,
              fork -> {},
              Thread::new,
              new FatalErrors());
      try {
        Cursor passed = database.read(tables -> tables.positions.cursor(0));
        assertThatThrownBy(() -> federation.reading.page("room", Optional.of(passed), 10))
            .hasMessageContaining("retention");
        Excerpt page = federation.reading.lastPage("room", passed, 10);
        assertThat(page.isEmpty()).isFalse();
        assertThat(page.start()).isEqualTo(federation.reading.beforeLast("room", 1));
      } finally {
        federation.close();
      }
    }
  }
}
