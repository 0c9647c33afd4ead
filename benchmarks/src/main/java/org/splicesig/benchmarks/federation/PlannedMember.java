package org.splicesig.benchmarks.federation;

import com.google.common.io.Closer;
import java.io.IOException;
import java.util.List;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.federation.trust.Peer;

/** A gateway of a soak that has not started, as its peers must know it. */
record PlannedMember(String origin, SigningKey key, LinkProxy door) {
  /** For a JVM that is killed, and so should start quickly. */
  static final List<String> VICTIM =
      List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData");

  /** Makes one with a new key, and adds that to {@code keys}. */
  static PlannedMember of(String origin, Algorithm algorithm, TrustedKeys keys, Closer closer)
      throws IOException {
    SigningKey key = SigningKey.generate(algorithm);
    keys.add(origin, key.verifyingKey());
    return new PlannedMember(origin, key, closer.register(new LinkProxy()));
  }

  Member start(Closer closer, List<String> jvmOptions, List<Peer> peers) throws IOException {
    var process =
        closer.register(
            new GatewayProcess(origin, key, "", peers, jvmOptions.toArray(String[]::new)));
    // The door shuts first, so that nobody is led to a port that the gateway has given up.
    closer.register(door::refuse);
    return new Member(origin, process, door);
  }

  Peer peer() {
    return new Peer(origin, door.url(), List.of(), List.of(key.verifyingKey()));
  }

  /** Returns it as a peer that is trusted, and never dialled. */
  Peer pinned() {
    return new Peer(origin, null, List.of(), List.of(key.verifyingKey()));
  }
}
