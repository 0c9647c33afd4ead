/**
 * Sealed history, around the store: {@code Sealer} makes this node's seals, {@code NoteChecker}
 * takes in other origins', {@code Timestamper} has both stamped, and {@code ArchiveExport} writes
 * them out with their conversation.
 */
@NullMarked
package org.splicesig.federation.internal.history;

import org.jspecify.annotations.NullMarked;
