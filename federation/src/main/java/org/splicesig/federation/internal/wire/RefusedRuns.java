package org.splicesig.federation.internal.wire;

import java.util.List;

/**
 * A peer has not kept the runs that were sent to it between two positions, both included: those in
 * some conversations, or with none named all of them.
 */
public record RefusedRuns(long first, long last, List<String> conversations, String reason) {}
