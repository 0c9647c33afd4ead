package org.splicesig.fuzz;

import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireOneLine;

import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.schemes.flow.Arrival;
import org.splicesig.schemes.flow.Chaining;
import org.splicesig.schemes.flow.FlowSigner;
import org.splicesig.schemes.flow.FlowVerifier;
import org.splicesig.sim.internal.cost.SeededRandom;

/** A datagram, for a verifier with no cache and for one that has seen a packet of some block. */
final class FlowPacketTarget implements Target {
  private static final Instant NOW = Instant.ofEpochSecond(1_700_000_000);

  private final List<byte[]> genuine = new ArrayList<>();
  private final Set<List<Object>> signed = new HashSet<>();

  FlowPacketTarget() {
    for (String degree : List.of("2", "3", "star")) {
      FlowSigner signer =
          FlowSigner.builder(Samples.ORIGIN, Samples.KEY)
              .chaining(Chaining.parse(degree))
              .random(new SeededRandom(degree.hashCode()))
              .build();
      for (int size : new int[] {1, 2, 7}) {
        genuine.addAll(signer.sign(IntStream.range(0, size).mapToObj(byte[]::new).toList(), NOW));
      }
    }
    FlowVerifier verifier = verifier().build();
    genuine.forEach(datagram -> signed.add(contents((Arrival.Accepted) verifier.verify(datagram))));
  }

  private static FlowVerifier.Builder verifier() {
    return FlowVerifier.builder(Samples.ORIGIN, Samples.TRUSTED).wallClock(() -> NOW);
  }

  private static List<Object> contents(Arrival.Accepted packet) {
    return List.of(
        packet.flow(), packet.sequence(), packet.signedAt(), ByteString.copyFrom(packet.payload()));
  }

  @Override
  public List<byte[]> seeds() {
    return IntStream.range(0, genuine.size())
        .mapToObj(i -> Input.seed(genuine.get(i), Math.max(0, i - 1), i))
        .toList();
  }

  @Override
  public boolean run(Input input) {
    FlowVerifier warm = verifier().build();
    require(
        warm.verify(input.pick(genuine)) instanceof Arrival.Accepted, "a genuine packet passes");
    byte[] next = input.pick(genuine);
    byte[] datagram = input.rest();
    Arrival cold = verifier().cacheBytes(0).build().verify(datagram);
    Arrival cached = warm.verify(datagram);
    if (cold instanceof Arrival.Accepted packet) {
      require(signed.contains(contents(packet)), "only what was signed is accepted");
      require(!(cached instanceof Arrival.Rejected), "the cache changes no verdict");
      require(warm.verify(datagram) instanceof Arrival.Repeated, "a packet is given once");
      packet
          .evidence()
          .ifPresent(
              it ->
                  require(
                      Verifier.of(Samples.TRUSTED, 0).verify(it).isValid(),
                      "evidence stands alone"));
    } else {
      Verdict verdict = ((Arrival.Rejected) cold).verdict();
      require(
          cached instanceof Arrival.Rejected no && no.verdict().equals(verdict),
          "the cache changes no verdict");
      requireOneLine(verdict.reason());
    }
    Arrival after = warm.verify(next);
    require(
        after instanceof Arrival.Accepted || after instanceof Arrival.Repeated,
        "no datagram spoils a genuine one");
    return !(cold instanceof Arrival.Rejected no && no.verdict() instanceof Verdict.Malformed);
  }
}
