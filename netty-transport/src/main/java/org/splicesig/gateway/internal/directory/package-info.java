/**
 * A gateway's directory: its tokens, peers and keys, and the changes that commands make to them
 * while a server runs. The values are immutable, and a {@code FileTransaction} replaces their files
 * all or not at all.
 */
package org.splicesig.gateway.internal.directory;
