package org.splicesig.federation.model;

import java.time.Instant;
import java.util.List;
import org.splicesig.Bundle;
import org.splicesig.MessageId;

/**
 * Messages of one origin that follow each other in a conversation, under one signature. The parts
 * are those of {@link PublishedMessage}, and the lists have one entry for each message.
 */
public record PublishedBundle(
    Bundle bundle,
    List<MessageId> ids,
    List<Cursor> cursors,
    Instant receivedAt,
    boolean revoked,
    boolean sealed) {}
