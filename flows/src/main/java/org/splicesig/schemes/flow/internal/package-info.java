/**
 * The parts of a flow. {@link org.splicesig.schemes.flow.internal.UdpSocket} and {@link
 * org.splicesig.schemes.flow.internal.Inbox} do I/O and wait; the rest has no thread, clock or
 * socket. docs/flows.md defines the tree and the datagram.
 */
package org.splicesig.schemes.flow.internal;
