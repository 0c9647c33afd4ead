package org.splicesig.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import java.io.OutputStream;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SignedMessage;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.wire.Erasure;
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
  /** The most messages that one call erases. */
  public static final int MAX_ERASED = Erasure.MAX_MESSAGES;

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

  /** Seals this node's news here now, and completes once that is on the disk. */
  public CompletionStage<Void> seal() {
    return node.seal(Optional.of(name()));
  }

  /** Erases one message, as {@link #erase(List)} does. */
  public CompletionStage<Void> erase(MessageId message) {
    return erase(List.of(message));
  }

  /**
   * Removes up to 1,024 messages' bodies, digests and salts from every file of the store, for good.
   * Their leaf hashes stay, so seals still hold. Those who were sent a message of this node's own
   * are asked to erase it too. Other writes wait while the store's file is rewritten, so erase many
   * in one call.
   */
  public CompletionStage<Void> erase(List<MessageId> messages) {
    checkArgument(
        !messages.isEmpty() && messages.size() <= Erasure.MAX_MESSAGES,
        "an erasure names 1 to %s messages",
        Erasure.MAX_MESSAGES);
    var erasure = new Erasure(Contexts.conversation(name()), List.copyOf(messages));
    return parts.threads.call(
        () -> CompletableFuture.runAsync(() -> parts.erase(erasure), parts.threads.histories()));
  }

  /** Writes the conversation's {@link #archive}, having waited for seals for up to 10 s. */
  public CompletionStage<Void> export(OutputStream out) {
    requireNonNull(out);
    return archive(Duration.ofSeconds(10)).thenCompose(archive -> archive.writeTo(out));
  }

  /**
   * Seals this node's news, asks each origin that it can reach for a seal, and gives the archive
   * once those have come or the wait is over.
   */
  public CompletionStage<Archive> archive(Duration wait) {
    return archive(
        new CompletableFuture<>().completeOnTimeout(wait, wait.toMillis(), TimeUnit.MILLISECONDS),
        null);
  }

  /**
   * Does the same, and waits until {@code giveUp} completes. Given a key, it shows an origin that
   * has sealed with it as that key last had it. With a timestamp, that proves what an origin has
   * since taken back.
   */
  public CompletionStage<Archive> archive(CompletionStage<?> giveUp, @Nullable KeyId key) {
    return archive(giveUp, key, null);
  }

  /**
   * Does the same for an audit that trusts a key only before a time. That key's seal, and each
   * branch, is then the longest whose timestamp is older than that second.
   */
  public CompletionStage<Archive> archive(
      CompletionStage<?> giveUp, @Nullable KeyId key, @Nullable Instant before) {
    return parts
        .history
        .archiver
        .start(
            client,
            Contexts.conversation(name()),
            giveUp.toCompletableFuture()::isDone,
            new Histories.View(Optional.ofNullable(key), Optional.ofNullable(before)))
        .thenApply(export -> new Archive(parts, client, export));
  }
}
