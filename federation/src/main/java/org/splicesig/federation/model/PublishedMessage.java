package org.splicesig.federation.model;

import java.time.Instant;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;

/**
 * A message of a conversation, which this node has signed or has found valid.
 *
 * @param signed has a signature that verifies alone. That may not be the very one that was sent, so
 *     tell messages apart by their ids
 * @param id its origin and its leaf hash
 * @param cursor the place just after it
 * @param receivedAt when this node first stored it, by its own clock
 * @param revoked whether its key has since been revoked or dropped. If so, do not act on it
 * @param sealed whether a seal under a trusted key holds it
 */
public record PublishedMessage(
    SignedMessage signed,
    MessageId id,
    Cursor cursor,
    Instant receivedAt,
    boolean revoked,
    boolean sealed)
    implements StreamEntry {}
