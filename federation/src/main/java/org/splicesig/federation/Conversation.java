package org.splicesig.federation;

import static java.util.Objects.requireNonNull;

import java.util.List;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.ForwardProgress;
import org.splicesig.federation.model.History;
import org.splicesig.federation.model.MemberChange;
import org.splicesig.federation.model.Members;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.federation.model.Receipt;

/**
 * One conversation of a {@link Node}. Its name is the context of its messages. Messages that came
 * over one link are read in the order sent; nodes may interleave different links differently.
 */
public final class Conversation extends MessageStream {
  private final Node node;

  Conversation(Node node, NodeParts parts, String client, String name) {
    super(parts, client, Selection.of(name));
    this.node = node;
  }

  /** Returns its name. */
  public String name() {
    return selection.name();
  }

  /** Sends one message to these peers, or with none to the members, as {@link Node#send} does. */
  public CompletionStage<SignedMessage> append(byte[] message, String... to) {
    return append(message, null, to.length == 0 ? null : List.of(to));
  }

  /** Sends one with an id, which makes a repeat harmless: see {@link Draft}. */
  public CompletionStage<SignedMessage> append(
      byte[] message, @Nullable String id, @Nullable List<String> to) {
    return node.send(List.of(new Draft(Message.of(message, name()), to, id)))
        .thenApply(sent -> sent.get(0));
  }

  /**
   * Gives what has become of a message that this node sent here, at each peer that it was sent to.
   */
  public CompletionStage<SortedMap<String, Receipt>> receipts(MessageId message) {
    return receipts(message, NOW);
  }

  /** Holds the receipts back until none is queued, or {@code giveUp} completes. */
  public CompletionStage<SortedMap<String, Receipt>> receipts(
      MessageId message, CompletionStage<?> giveUp) {
    return parts.reads.receipts(client, name(), requireNonNull(message), giveUp);
  }

  /** Gives who may write here and is written to. */
  public CompletionStage<Members> members() {
    return parts.threads.read(
        client,
        () -> requireNonNull(parts.store.conversations().members(List.of(name())).get(name())));
  }

  /** Adds a peer to the members, as {@link #change} does. */
  public CompletionStage<Members> invite(String origin, History history) {
    return change(MemberChange.NONE.adding(List.of(origin), history));
  }

  /** Removes a member, as {@link #change} does. What it has written stays. */
  public CompletionStage<Members> remove(String origin) {
    return change(MemberChange.NONE.removing(List.of(origin)));
  }

  /**
   * Changes the members, and gives them once that is on the disk. Wait for it before you send what
   * it should apply to. To repeat a change is harmless.
   */
  public CompletionStage<Members> change(MemberChange change) {
    Contexts.conversation(name());
    requireNonNull(change);
    return parts.threads.read(client, () -> parts.forwarder.changeMembers(name(), change));
  }

  /**
   * Passes the conversation on to peers, in order and under its writers' signatures, as far as one
   * call goes. To forward twice is harmless.
   */
  public CompletionStage<ForwardProgress> forward(ReadFrom from, List<String> to) {
    List<String> others = node.forwardingTo(to);
    return parts.threads.call(
        () -> {
          parts.trust.roster().requireDestinations(others, name(), -1);
          return CompletableFuture.supplyAsync(
              () -> parts.forwarder.history(client, name(), from, others),
              parts.threads.histories());
        });
  }
}
