package org.splicesig.benchmarks.flow;

import java.time.temporal.ChronoUnit;
import java.util.List;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.infra.Blackhole;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.schemes.flow.Arrival;
import org.splicesig.schemes.flow.FlowSigner;
import org.splicesig.schemes.flow.FlowVerifier;

/** Packets a second through a flow's engines, from payload to datagram and back. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH sets the parameters, and then calls setUp.
public class ChainingBenchmark {
  @Param({"2", "4", "8", "star"})
  public String degree;

  @Param({"16", "128", "1024"})
  public int block;

  private final SigningKey key = Feed.key();
  private final TrustedKeys keys = TrustedKeys.of(Feed.ORIGIN, key.verifyingKey());
  private final List<byte[]> payloads = Feed.payloads(Feed.PACKETS);
  private FlowSigner signer;
  private List<byte[]> datagrams;

  @Setup
  public void setUp() {
    signer = Feed.signer(key, degree, block);
    datagrams = Feed.sign(signer, payloads, block);
  }

  @Benchmark
  @OperationsPerInvocation(Feed.PACKETS)
  public List<byte[]> sign() {
    return Feed.sign(signer, payloads, block);
  }

  /** The verifier is new each time, so each block pays for its root check and all its nodes. */
  @Benchmark
  @OperationsPerInvocation(Feed.PACKETS)
  public void verify(Blackhole sink) {
    FlowVerifier verifier =
        FlowVerifier.builder(Feed.ORIGIN, keys).skew(ChronoUnit.FOREVER.getDuration()).build();
    for (byte[] datagram : datagrams) {
      if (!(verifier.verify(datagram) instanceof Arrival.Accepted packet)) {
        throw new IllegalStateException("a packet was not accepted");
      }
      sink.consume(packet.payload());
    }
  }
}
