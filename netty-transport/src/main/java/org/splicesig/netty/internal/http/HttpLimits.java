package org.splicesig.netty.internal.http;

import java.time.Duration;

/**
 * What one listener allows.
 *
 * @param connections for clients; there is room for more that are anonymous
 * @param idle for the whole head of a connection's next request
 * @param stall for each slice of a body or a reply
 */
public record HttpLimits(int connections, int bodyBytes, Duration idle, Duration stall) {}
