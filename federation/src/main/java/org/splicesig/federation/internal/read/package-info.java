/**
 * The end of a message's way: pages of a conversation, waiting for news, and passing on to other
 * peers what has been read.
 */
package org.splicesig.federation.internal.read;
