package org.splicesig.federation.model;

import org.splicesig.MessageId;

/** All that is left of a message that has been erased. */
public record ErasedMessage(MessageId id, String conversation, Cursor cursor)
    implements StreamEntry {}
