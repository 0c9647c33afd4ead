/**
 * How an {@link java.lang.Error} on any of a gateway's threads reaches the one place that stops the
 * gateway. Executors, futures and Netty would each log it or keep it, and carry on.
 */
package org.splicesig.netty.internal.failure;
