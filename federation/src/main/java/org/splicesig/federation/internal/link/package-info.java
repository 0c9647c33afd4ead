/**
 * Links between nodes. A link carries messages one way, from the outbox of the node that dials to
 * the inbox of the one that is dialled. {@code protocol} has its two ends, as state machines. This
 * package joins them to the store and the keys, and runs them on a transport's channels.
 */
package org.splicesig.federation.internal.link;
