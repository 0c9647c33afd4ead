/**
 * An HTTP/1.1 server that knows nothing of signatures, and bounds what any number of clients can
 * make it hold.
 *
 * <p>A connection has one request at a time. The request is judged by its head before a byte of its
 * body is kept, and everything that it then holds is charged to one {@link
 * org.splicesig.netty.internal.http.MemoryBudget}.
 *
 * <p>The application names each request's client. Connections, workers and memory are each counted
 * by that name, so that one client can use most of what is idle, but can keep nothing from another.
 */
package org.splicesig.netty.internal.http;
