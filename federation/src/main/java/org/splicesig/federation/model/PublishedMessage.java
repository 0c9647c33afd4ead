package org.splicesig.federation.model;

import org.splicesig.SignedMessage;

/**
 * A message of a conversation, which this node has signed or has found valid.
 *
 * @param signed has a signature that verifies alone. That may not be the very one that was sent, so
 *     tell messages apart by {@link SignedMessage#id}
 * @param cursor the place just after it
 * @param revoked whether its key has since been revoked or dropped. If so, do not act on it
 */
public record PublishedMessage(SignedMessage signed, Cursor cursor, boolean revoked) {}
