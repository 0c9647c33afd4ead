package org.splicesig.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.splicesig.Algorithm;
import org.splicesig.Pending;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.VerifyQueue;
import org.splicesig.splice.SplicedVerifier;

/** From message and signature bytes to verdicts, on this thread alone. */
@Warmup(iterations = 4, time = 1)
public class VerifyBenchmark {
  private static final int SPARSE_BATCH = 17;
  private static final int SPARSE_FORCE = 100;

  /**
   * Replays one full tree, with a new verifier for each pass so that no root is known beforehand.
   * Each call submits some messages and forces them, which must cost exactly one root check.
   */
  abstract static class Receiver {
    private final Workload.Arrival[] arrivals;
    private final VerifyQueue.Builder builder;
    private VerifyQueue.Manual queue;
    private int next;

    Receiver(Algorithm algorithm, int batch, int taken) {
      this(algorithm, key -> Workload.signTree(key, batch, taken));
    }

    Receiver(Algorithm algorithm, Function<SigningKey, Workload.Arrival[]> traffic) {
      SigningKey key = SigningKey.generate(algorithm);
      arrivals = traffic.apply(key);
      builder = SplicedVerifier.builder(TrustedKeys.of(Workload.ORIGIN, key.verifyingKey()));
      queue = builder.manual();
    }

    final void verify(int count) {
      if (next + count > arrivals.length) {
        queue.close();
        queue = builder.manual();
        next = 0;
      }
      List<Pending> results = new ArrayList<>(count);
      for (int i = 0; i < count; i++) {
        results.add(queue.submit(arrivals[next++].signed()));
      }
      queue.forceAll();
      Workload.drain(queue);
      results.forEach(Workload::requireValid);
      Workload.requireChecks(queue, next / count);
    }
  }

  @State(Scope.Thread)
  public static class Ed25519 extends Receiver {
    public Ed25519() {
      super(Algorithm.ED25519, Workload.BATCH, Workload.BATCH);
    }
  }

  @State(Scope.Thread)
  public static class MlDsa extends Receiver {
    public MlDsa() {
      super(Algorithm.ML_DSA_65, Workload.BATCH, Workload.BATCH);
    }
  }

  @State(Scope.Thread)
  public static class Sparse extends Receiver {
    public Sparse() {
      super(Algorithm.ED25519, SPARSE_BATCH, 1);
    }
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void verify(Ed25519 receiver) {
    receiver.verify(Workload.BATCH);
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void verifyMlDsa(MlDsa receiver) {
    receiver.verify(Workload.BATCH);
  }

  @Benchmark
  @OperationsPerInvocation(SPARSE_FORCE)
  public void verifySparse(Sparse receiver) {
    receiver.verify(SPARSE_FORCE);
  }

  @State(Scope.Thread)
  public static class AllPeers extends Receiver {
    public AllPeers() {
      super(Algorithm.ED25519, key -> new MixedTraffic().signTree(key, MixedTraffic.PEERS));
    }
  }

  @State(Scope.Thread)
  public static class OnePeer extends Receiver {
    public OnePeer() {
      super(Algorithm.ED25519, key -> new MixedTraffic().signTree(key, 1));
    }
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void verifyMixed(AllPeers receiver) {
    receiver.verify(Workload.BATCH);
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void verifyOnePeer(OnePeer receiver) {
    receiver.verify(Workload.BATCH);
  }
}
