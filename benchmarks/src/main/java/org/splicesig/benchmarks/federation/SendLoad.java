package org.splicesig.benchmarks.federation;

/** A load: the messages in a request, the requests in flight, and whether messages have ids. */
record SendLoad(int messages, int connections, boolean ids) {
  @Override
  public String toString() {
    return "requests of %s, %s in flight%s".formatted(messages, connections, ids ? ", ids" : "");
  }
}
