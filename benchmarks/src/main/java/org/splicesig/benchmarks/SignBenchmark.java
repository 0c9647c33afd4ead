package org.splicesig.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;
import org.openjdk.jmh.infra.Blackhole;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.splice.SplicedSigner;

/** From message bytes to signature bytes, with a future for each message, on this thread alone. */
@Warmup(iterations = 4, time = 1)
public class SignBenchmark {
  /** One queue for the whole run, so its trees fill and end as they do in service. */
  abstract static class Signer {
    private final byte[][] messages = Workload.messages();
    private final SignQueue.Manual queue;

    Signer(Algorithm algorithm) {
      queue = SplicedSigner.builder(Workload.ORIGIN, SigningKey.generate(algorithm)).manual();
    }

    final void signBatch(Blackhole sink) {
      List<CompletionStage<SignedMessage>> results = new ArrayList<>(messages.length);
      for (byte[] message : messages) {
        results.add(queue.submit(Message.of(message, Workload.CONTEXT), Workload.RECEIVER));
      }
      Workload.drain(queue);
      for (CompletionStage<SignedMessage> result : results) {
        sink.consume(result.toCompletableFuture().join().signature());
      }
    }
  }

  @State(Scope.Thread)
  public static class Ed25519 extends Signer {
    public Ed25519() {
      super(Algorithm.ED25519);
    }
  }

  @State(Scope.Thread)
  public static class MlDsa extends Signer {
    public MlDsa() {
      super(Algorithm.ML_DSA_65);
    }
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void sign(Ed25519 signer, Blackhole sink) {
    signer.signBatch(sink);
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void signMlDsa(MlDsa signer, Blackhole sink) {
    signer.signBatch(sink);
  }

  @State(Scope.Thread)
  public static class Mixed {
    final MixedTraffic traffic = new MixedTraffic();
    final SignQueue.Manual queue =
        SplicedSigner.builder(Workload.ORIGIN, SigningKey.generate(Algorithm.ED25519)).manual();
    int next;
  }

  @Benchmark
  @OperationsPerInvocation(Workload.BATCH)
  public void signMixed(Mixed signer, Blackhole sink) {
    for (CompletionStage<SignedMessage> result : signer.traffic.sign(signer.queue, signer.next)) {
      sink.consume(result.toCompletableFuture().join().signature());
    }
    signer.next = (signer.next + Workload.BATCH) % Workload.TREE;
  }
}
