package org.splicesig.sim.internal.plan;

import java.util.Iterator;
import java.util.function.Supplier;
import org.splicesig.sim.internal.model.Post;

/**
 * A bursty stream's load as one number: the least rate of service at which it never has more than a
 * second of work waiting. That is the most, over all stretches of it, of the messages in a stretch
 * over its length plus a second.
 */
final class PeakRate {
  private PeakRate() {}

  /** Each pass finds the worst stretch for the rate so far, and takes its rate. Few are needed. */
  static double of(Supplier<Iterator<Post>> posts) {
    double rate = 0;
    for (double higher = worst(posts.get(), rate); higher > rate * 1.001; ) {
      rate = higher;
      higher = worst(posts.get(), rate);
    }
    return rate;
  }

  private static double worst(Iterator<Post> posts, double rate) {
    double worst = 0;
    long busySince = 0;
    long messages = 0;
    while (posts.hasNext()) {
      long time = posts.next().time();
      if (messages <= rate * (time - busySince) / 1e9) {
        busySince = time;
        messages = 0;
      }
      messages++;
      worst = Math.max(worst, messages / ((time - busySince) / 1e9 + 1));
    }
    return worst;
  }
}
