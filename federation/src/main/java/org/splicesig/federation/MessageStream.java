package org.splicesig.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.model.StreamEntry;

/**
 * Messages in the order in which a {@link Node} published them: those of one {@link Conversation},
 * or of all under a prefix. The node's rules for stages hold here too. A cursor belongs to the
 * stream that gave it. Safe for any thread.
 */
public sealed class MessageStream permits Conversation {
  static final CompletionStage<?> NOW = CompletableFuture.completedFuture(null);

  final NodeParts parts;
  final String client;
  final Selection selection;

  MessageStream(NodeParts parts, String client, Selection selection) {
    checkArgument(
        Utf8.encodedLength(selection.name()) <= Contexts.MAX_BYTES,
        "a conversation's name is at most 255 bytes of UTF-8");
    this.parts = parts;
    this.client = client;
    this.selection = selection;
  }

  /**
   * Reads a page, which may be shorter than the limit without being the last. Go on from its {@link
   * Excerpt#next}. What peers have sent is verified now, as far as the page needs.
   */
  public CompletionStage<Excerpt> read(ReadFrom from, int limit) {
    return read(from, limit, NOW);
  }

  /** Reads a page, and holds an empty one back until there is news or {@code giveUp} completes. */
  public CompletionStage<Excerpt> read(ReadFrom from, int limit, CompletionStage<?> giveUp) {
    return parts.reads.page(client, selection, requireNonNull(from), Node.pageSize(limit), giveUp);
  }

  /**
   * Reads the page that ends just before the message which has this cursor, oldest first. Go on
   * from its {@link Excerpt#previous}.
   */
  public CompletionStage<Excerpt> before(Cursor cursor, int limit) {
    return parts.reads.before(client, selection, requireNonNull(cursor), Node.pageSize(limit));
  }

  /**
   * Gives a listener every message, one at a time and in order, now and as more come. The listener
   * may block, which holds up only itself.
   *
   * @return cancel it to stop. It fails if the listener throws, a read fails or the node closes;
   *     subscribe again after the last message's cursor, and nothing is missed
   */
  public CompletableFuture<Void> subscribe(ReadFrom from, Consumer<PublishedMessage> listener) {
    requireNonNull(listener);
    return subscribeToEntries(
        from,
        entry -> {
          if (entry instanceof PublishedMessage message) {
            listener.accept(message);
          }
        });
  }

  /** Subscribes as {@link #subscribe} does, to all that {@link Excerpt#entries} has. */
  public CompletableFuture<Void> subscribeToEntries(ReadFrom from, Consumer<StreamEntry> listener) {
    return parts.reads.subscribe(client, selection, requireNonNull(from), requireNonNull(listener));
  }

  /**
   * Returns this stream with its changes, and the same cursors. What is left of an erased message
   * is in its place. A message that is erased, revoked or valid again also comes once more at a new
   * cursor, as it is when read, for a reader who has passed its place.
   */
  public MessageStream withChanges() {
    return new MessageStream(parts, client, selection.withChanges());
  }
}
