package org.splicesig.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Utf8;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.ForwardProgress;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;

/**
 * One conversation of a {@link Node}, whose rules for stages hold here too. Its name is the context
 * of its messages. Messages that came over one link are read in the order sent; nodes may
 * interleave different links differently. Safe for any thread.
 */
public final class Conversation {
  private static final CompletionStage<?> NOW = CompletableFuture.completedFuture(null);

  private final Node node;
  private final NodeParts parts;
  private final String name;

  Conversation(Node node, NodeParts parts, String name) {
    checkArgument(
        Utf8.encodedLength(name) <= Contexts.MAX_BYTES,
        "a conversation's name is at most 255 bytes of UTF-8");
    this.node = node;
    this.parts = parts;
    this.name = name;
  }

  /** Returns its name. */
  public String name() {
    return name;
  }

  /** Sends one message to these peers, as {@link Node#send} does. */
  public CompletionStage<SignedMessage> append(byte[] message, String... to) {
    return append(message, null, List.of(to));
  }

  /** Sends one with an id, which makes a repeat harmless: see {@link Draft}. */
  public CompletionStage<SignedMessage> append(
      byte[] message, @Nullable String id, List<String> to) {
    return node.send(List.of(new Draft(Message.of(message, name), to, id)))
        .thenApply(sent -> sent.get(0));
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
    return parts.reads.page(name, requireNonNull(from), Node.pageSize(limit), giveUp);
  }

  /**
   * Gives a listener every message, one at a time and in order, now and as more come. The listener
   * may block, which holds up only itself.
   *
   * @return cancel it to stop. It fails if the listener throws, a read fails or the node closes;
   *     subscribe again after the last message's cursor, and nothing is missed
   */
  public CompletableFuture<Void> subscribe(ReadFrom from, Consumer<PublishedMessage> listener) {
    return parts.reads.subscribe(name, requireNonNull(from), requireNonNull(listener));
  }

  /**
   * Passes the conversation on to peers, in order and under its writers' signatures, as far as one
   * call goes or the outboxes take. To forward twice is harmless.
   */
  public CompletionStage<ForwardProgress> forward(ReadFrom from, List<String> to) {
    List<String> others = node.forwardingTo(to);
    return parts.threads.call(
        () -> {
          parts.trust.roster().requireDestinations(others, name, -1);
          return CompletableFuture.supplyAsync(
              () -> parts.forwarder.history(name, from, others), parts.threads.histories());
        });
  }
}
