package org.splicesig.sim.internal.gateway;

import java.util.List;
import org.splicesig.sim.internal.run.QueueTimings;

/**
 * What a real gateway did with a trace.
 *
 * @param prefix what the name of each conversation that was written starts with
 * @param rootSignatures those in its answers, so none of a seal or of a check of an idle key
 * @param sending from when a message was due until the gateway said that it was on its disk
 */
public record GatewayRun(
    String url,
    String origin,
    List<String> to,
    String prefix,
    int conversations,
    long messages,
    long bodyBytes,
    long requests,
    long rootSignatures,
    QueueTimings sending) {}
