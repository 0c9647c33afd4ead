package org.splicesig.gateway.federation;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.gateway.Site;
import org.splicesig.gateway.internal.server.Surroundings;

/**
 * The base of tests with several gateways on loopback, which it stops afterwards. They spend most
 * of their time waiting, so they overlap.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class Mesh {
  /** The setting of a gateway that leaves its inbox to readers, however slow the test is. */
  static final String LAZY = "federation.verify_after_seconds = 3600";

  @TempDir Path dir;
  private final Deque<AutoCloseable> open = new ArrayDeque<>();

  <T extends AutoCloseable> T closing(T resource) {
    open.push(resource);
    return resource;
  }

  Member node(String name, String... settings) throws IOException {
    var site =
        new Site(dir.resolve(name), name + ".example", SigningKey.generate(Algorithm.ED25519));
    return new Member(closing(site)).configure(settings);
  }

  Member onPostgres(String name, String... settings) throws IOException {
    var site =
        new Site(
            dir.resolve(name),
            name + ".example",
            SigningKey.generate(Algorithm.ED25519),
            Optional.of(Site.newDatabase()));
    return new Member(closing(site)).configure(settings);
  }

  static Surroundings shifted(AtomicLong hours) {
    return Site.withClock(() -> Instant.now().plusSeconds(3600 * hours.get()));
  }

  /** Starts both, so that the first can send to the second. */
  static void link(Member from, Member to) throws IOException {
    to.trust(from);
    if (!to.site.isRunning()) {
      to.start();
    }
    from.dial(to);
    if (!from.site.isRunning()) {
      from.start();
    }
  }

  @AfterEach
  void closeAll() throws Exception {
    while (!open.isEmpty()) {
      open.pop().close();
    }
  }
}
