package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.federation.FederationBenchmark.ROUND;
import static org.splicesig.benchmarks.federation.FederationBenchmark.WARM_UP;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.splicesig.benchmarks.federation.LinkedGateways.Flow;

/** A pair of gateways under one load, and what its rounds add up to. */
final class Contender {
  private final LinkedGateways pair;
  private final SendLoad shape;
  private Flow flow = Flow.NONE;
  private Duration processor = Duration.ZERO;

  /** Warms the pair up. */
  Contender(LinkedGateways pair, SendLoad shape) throws IOException, InterruptedException {
    this.pair = pair;
    this.shape = shape;
    pair.flow(shape, WARM_UP);
    pair.awaitRest();
  }

  /** Gives each of two contenders two rounds, in an order that lets the drift fall on both. */
  static void race(Contender one, Contender other) throws IOException, InterruptedException {
    for (Contender next : List.of(one, other, other, one)) {
      next.round();
    }
  }

  /** Work that outlasts the flow is counted, and does not fall on the other pair. */
  private void round() throws IOException, InterruptedException {
    Duration before = pair.processorTime();
    flow = flow.plus(pair.flow(shape, ROUND));
    pair.awaitRest();
    processor = processor.plus(pair.processorTime().minus(before));
  }

  Flow flow() {
    return flow;
  }

  /** Returns the processor time that the two gateways have spent on a message. */
  double microsEach() {
    return processor.toNanos() / 1e3 / flow.messages();
  }
}
