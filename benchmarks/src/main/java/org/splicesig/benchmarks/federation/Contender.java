package org.splicesig.benchmarks.federation;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import org.splicesig.benchmarks.federation.LinkedGateways.Flow;

/** A pair of gateways under one load, and what its rounds add up to. */
final class Contender {
  /** Two compilers share two busy cores with the load, and take about this long. */
  private static final Duration WARM_UP = Duration.ofSeconds(100);

  /**
   * Long enough for a thousand conversations to fill a block each, so that seals fall within it.
   */
  private static final Duration ROUND = Duration.ofSeconds(25);

  private final LinkedGateways pair;
  private final SendLoad shape;
  private final boolean seals;
  private Flow flow = Flow.NONE;
  private Duration processor = Duration.ZERO;

  /**
   * Warms the pair up.
   *
   * @param seals whether its gateways have seals, as the release's do not
   */
  Contender(LinkedGateways pair, SendLoad shape, boolean seals)
      throws IOException, InterruptedException {
    this.pair = pair;
    this.shape = shape;
    this.seals = seals;
    pair.flow(shape, WARM_UP);
    finishWork();
  }

  private void finishWork() throws IOException, InterruptedException {
    if (seals) {
      pair.seal();
    }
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
    finishWork();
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
