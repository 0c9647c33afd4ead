/**
 * What carries frames between nodes. A transport moves bytes and knows nothing of their meaning:
 * the nodes prove their origins to each other, acknowledge what they have stored, and dial again.
 *
 * <p>{@link org.splicesig.federation.transport.MemoryNetwork} joins the nodes of one process, and
 * {@code NettyLinks} in {@code splicesig-netty-transport} speaks WebSocket, as gateways do.
 */
package org.splicesig.federation.transport;
