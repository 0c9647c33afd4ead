/** A running gateway: its queues, what it has read from its directory, and their upkeep. */
package org.splicesig.gateway.internal.server;
