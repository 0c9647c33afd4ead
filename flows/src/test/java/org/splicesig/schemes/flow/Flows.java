package org.splicesig.schemes.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Algorithm;
import org.splicesig.RootSigner;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;

/** What the tests of flows share. */
final class Flows {
  static final String ORIGIN = "a.example";
  static final Instant NOW = Instant.parse("2026-01-02T03:04:05.678Z");
  static final SigningKey KEY = SigningKey.generate(Algorithm.ED25519);
  static final InetSocketAddress ANY_PORT =
      new InetSocketAddress(InetAddress.getLoopbackAddress(), 0);

  private Flows() {}

  static FlowSigner.Builder signer(String degree) {
    return FlowSigner.builder(ORIGIN, KEY).chaining(Chaining.parse(degree));
  }

  /** Returns a signer whose key is reached through {@code signer}, as one in an HSM is. */
  static FlowSigner.Builder through(RootSigner signer) {
    return FlowSigner.builder(ORIGIN, SigningKey.of(signer, KEY.verifyingKey()));
  }

  static TrustedKeys trusted(SigningKey key) {
    return TrustedKeys.of(ORIGIN, key.verifyingKey());
  }

  static FlowVerifier verifier() {
    return verifier(trusted(KEY)).build();
  }

  /** Returns a builder for a verifier that starts at {@link #NOW}. */
  static FlowVerifier.Builder verifier(TrustedKeys keys) {
    return FlowVerifier.builder(ORIGIN, keys).wallClock(() -> NOW);
  }

  static byte[] payload(long number) {
    return ("packet " + number).getBytes(UTF_8);
  }

  static List<byte[]> payloads(int count) {
    return IntStream.range(0, count).mapToObj(Flows::payload).toList();
  }

  /** Returns the accepted text, the verdict's name, "Repeated" or "Late". */
  static String outcome(Arrival arrival) {
    if (arrival instanceof Arrival.Accepted packet) {
      return new String(packet.payload(), UTF_8);
    }
    return arrival instanceof Arrival.Rejected rejected
        ? rejected.verdict().name()
        : arrival.getClass().getSimpleName();
  }
}
