/**
 * The start of a message's way. {@code SendQueue} gathers drafts into batches, {@code NodeSigner}
 * signs each batch, and the store writes it into the conversations and the peers' outboxes.
 */
package org.splicesig.federation.internal.send;
