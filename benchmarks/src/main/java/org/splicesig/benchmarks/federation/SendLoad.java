package org.splicesig.benchmarks.federation;

import java.util.HexFormat;
import java.util.SplittableRandom;

/**
 * A load: the messages in a request, the requests in flight, whether messages have ids, over how
 * many conversations they are spread, and whether replies and pages are asked for as bundles.
 */
record SendLoad(int messages, int connections, boolean ids, int conversations, boolean bundles) {
  /** Makes a load of one conversation, in the default format. */
  SendLoad(int messages, int connections, boolean ids) {
    this(messages, connections, ids, 1, /* bundles= */ false);
  }

  SendLoad withoutBundles() {
    return new SendLoad(messages, connections, ids, conversations, /* bundles= */ false);
  }

  /** Returns which conversation a message's label belongs to. They follow in no order. */
  int conversationOf(long label) {
    return new SplittableRandom(label).nextInt(conversations);
  }

  /** Returns what follows the load's name in that of one of its conversations. */
  String suffix(int conversation) {
    return conversations == 1 ? "" : "/" + HexFormat.of().toHexDigits((short) conversation);
  }

  @Override
  public String toString() {
    return "requests of %s, %s in flight".formatted(messages, connections)
        + (ids ? ", ids" : "")
        + (conversations > 1 ? ", " + conversations + " conversations" : "")
        + (bundles ? ", as bundles" : "");
  }
}
