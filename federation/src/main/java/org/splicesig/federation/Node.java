package org.splicesig.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Stopwatch;
import com.google.common.hash.Hashing;
import com.google.protobuf.ByteString;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.splicesig.Outgoing;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.Verdict;
import org.splicesig.federation.internal.send.ConversationGuard;
import org.splicesig.federation.internal.store.Selection;
import org.splicesig.federation.internal.store.jdbc.SqliteFiles;
import org.splicesig.federation.internal.trust.Roster;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.Health;
import org.splicesig.federation.model.HistoryStatus;
import org.splicesig.federation.model.NodeStatus;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.spi.LeastVersion;

/**
 * One origin in a federation. It signs what you send, keeps it, carries it to peers, and verifies
 * what they send. A message is on the disk before its send completes, and a reader on the other
 * side sees it once, in order, with a signature that verifies alone. Safe for any thread.
 *
 * <p>A method that returns a stage never blocks. The stage fails with a {@link FederationException}
 * if the node refuses, and completes on one of the node's threads, so a callback that blocks must
 * be given an executor of its own. A wrong argument throws {@link IllegalArgumentException}.
 *
 * <p>It logs through SLF4J, and never a message or a key.
 */
public final class Node implements AutoCloseable {
  /** The most that a page of messages or a list of conversations holds. */
  public static final int MAX_PAGE = 10_000;

  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(30);

  private final NodeParts parts;
  private final Peers peers;
  private final NodeKeys keys;
  private final String client;

  Node(NodeParts parts) {
    this(
        parts,
        new Peers(parts.trust, parts.store, parts.activities),
        new NodeKeys(parts.trust, parts.signer, parts.keyLimits),
        "");
  }

  private Node(NodeParts parts, Peers peers, NodeKeys keys, String client) {
    this.parts = parts;
    this.peers = peers;
    this.keys = keys;
    this.client = client;
  }

  /** Returns a builder for a node that signs as {@code origin}. */
  public static NodeBuilder builder(String origin, SigningKey key) {
    // Guava's flavour for Android lacks the second, whatever its version.
    LeastVersion.require(
        "Guava",
        "31.0-jre",
        () -> List.of(Hashing.murmur3_32_fixed(), Stopwatch.createUnstarted().elapsed()));
    LeastVersion.require("protobuf-java", "3.20", () -> ByteString.fromHex(""));
    return new NodeBuilder(Contexts.origin(origin), requireNonNull(key));
  }

  /**
   * Copies a store, as it stands at one instant, to a file that is new or empty. A node may be
   * using it. The copy gets its name only once it is whole. To restore, start a node on the copy;
   * never run both.
   */
  public static void backUp(Path store, Path copy) throws IOException {
    SqliteFiles.copy(store, copy);
  }

  /** Returns the name that it signs as. */
  public String origin() {
    return parts.trust.roster().origin();
  }

  /**
   * Returns the same node as one of its clients uses it, such as a tenant of your server. Clients'
   * sends and reads take turns, so one that floods does not starve another. It costs nothing to
   * make.
   */
  public Node forClient(String name) {
    return new Node(parts, peers, keys, requireNonNull(name));
  }

  /** Returns the origins that it trusts and talks to. */
  public Peers peers() {
    return peers;
  }

  /** Returns its own keys. */
  public NodeKeys keys() {
    return keys;
  }

  /**
   * Returns a conversation, by a name of up to 255 bytes. It needs no setting up, and no closing.
   */
  public Conversation conversation(String name) {
    return new Conversation(this, parts, client, name);
  }

  /**
   * Returns one stream of every conversation whose name starts with a prefix, which may be empty.
   */
  public MessageStream messagesUnder(String prefix) {
    return new MessageStream(parts, client, Selection.under(prefix));
  }

  /**
   * Lists the conversations under a prefix that have had news, once there is one or {@code giveUp}
   * has completed. It verifies nothing, so one may turn out to hold nothing valid.
   */
  public CompletionStage<ConversationList> conversations(
      String prefix, ReadFrom from, int limit, CompletionStage<?> giveUp) {
    return parts.reads.conversations(client, prefix, from, pageSize(limit), giveUp);
  }

  static int pageSize(int limit) {
    checkArgument(limit > 0, "the limit must be positive");
    return Math.min(limit, MAX_PAGE);
  }

  /**
   * Sends all the drafts or none, and gives their signed messages once they are on the disk. They
   * take their places in the order of the client's calls, and each peer gets them in that order
   * whenever it is next reached.
   */
  public CompletionStage<List<SignedMessage>> send(List<Draft> drafts) {
    Roster roster = parts.trust.roster();
    return parts.threads.call(
        () -> {
          List<Draft> checked = new ArrayList<>(drafts.size());
          for (Draft draft : drafts) {
            List<String> named = requireNonNullElse(draft.to(), List.of());
            List<String> to = others(named);
            roster.requireDestinations(to, draft.message().context(), checked.size());
            checked.add(to.equals(named) ? draft : new Draft(draft.message(), to, draft.id()));
          }
          return parts.sends.send(client, checked);
        });
  }

  /** This node always has its own copy, so to name it changes nothing. */
  private List<String> others(List<String> to) {
    String own = origin();
    return to.contains(own) ? to.stream().filter(name -> !name.equals(own)).toList() : to;
  }

  List<String> forwardingTo(List<String> to) {
    List<String> others = others(Contexts.origins(to));
    checkArgument(!others.isEmpty(), "\"to\" must name one or more peers");
    return others;
  }

  /**
   * Passes the valid ones on to peers, under their writers' signatures, and gives a verdict for
   * each, in order. To forward twice is harmless. A peer reads only those whose writers it trusts.
   *
   * @throws IllegalArgumentException if a message could not be in a {@link Draft}
   */
  public CompletionStage<List<Verdict>> forward(List<SignedMessage> messages, List<String> to) {
    List<String> others = forwardingTo(to);
    Roster roster = parts.trust.roster();
    return parts.threads.call(
        () -> {
          roster.requireDestinations(others, null, -1);
          for (int i = 0; i < messages.size(); i++) {
            Draft sendable = Draft.of(messages.get(i).message());
            roster.requireDestinations(others, sendable.message().context(), i);
          }
          return parts
              .requests
              .verify(messages)
              .thenApplyAsync(
                  verdicts -> {
                    parts.forwarder.forward(verdicts, others);
                    return verdicts;
                  },
                  parts.threads.readers(client));
        });
  }

  /**
   * Signs all the messages or none, in the batches that sends have, and neither stores nor sends
   * them. Whoever holds such a message can have a peer forward it into the conversation that its
   * context names.
   *
   * @throws IllegalArgumentException if a context is the protocol's own
   */
  public CompletionStage<SignedBatch> sign(List<Outgoing> messages) {
    messages.forEach(each -> Contexts.conversation(each.message().context()));
    return parts.threads.call(
        () -> {
          parts.store.cluster().requireInTouch();
          parts.signer.requireRoom();
          return parts.signer.sign(messages);
        });
  }

  /**
   * Signs as {@link #sign} does, unless a context is a conversation here or is shared with any
   * peer. This is for a caller who may not send.
   */
  public CompletionStage<SignedBatch> signOutsideConversations(List<Outgoing> messages) {
    List<Outgoing> checked = List.copyOf(messages); // The caller may reuse its list meanwhile.
    Runnable guard =
        () -> ConversationGuard.requireNone(checked, parts.trust.roster(), parts.store);
    return parts.threads.call(
        () ->
            CompletableFuture.runAsync(guard, parts.threads.readers(client))
                .thenCompose(unused -> sign(checked)));
  }

  /**
   * Gives a verdict for each message, in order, by this node's keys and its peers'. It is lazy, so
   * store a valid message's {@link Verdict.Valid#evidence}.
   */
  public CompletionStage<List<Verdict>> verify(List<SignedMessage> messages) {
    return parts.threads.call(
        () -> {
          parts.store.cluster().requireInTouch();
          return parts.requests.verify(messages);
        });
  }

  /**
   * Throws what {@link #send} would fail with for want of room, before you read a large request.
   */
  public void requireRoomToSend() {
    parts.sends.requireRoom(client);
  }

  /** Does the same for {@link #sign}. */
  public void requireRoomToSign() {
    parts.signer.requireRoom();
  }

  /** Seals the news of every conversation now, and completes once that is on the disk. */
  public CompletionStage<Void> seal() {
    return seal(Optional.empty());
  }

  CompletionStage<Void> seal(Optional<String> conversation) {
    return parts.threads.call(
        () ->
            CompletableFuture.runAsync(
                () -> parts.history.sealer.sealNow(conversation), parts.threads.readers(client)));
  }

  /**
   * Returns the gaps and branches that seals have shown. It blocks, and throws if the store fails.
   */
  public HistoryStatus history() {
    return parts.historyStatus();
  }

  /** Returns whether the key and the store work. It never blocks. */
  public Health health() {
    return parts.health();
  }

  /** Returns the counters. It never blocks. */
  public NodeStatus status() {
    return parts.status();
  }

  /**
   * Completes once the node is closed, or fails with the {@link Error} that has ended it, such as a
   * full heap. Nothing that was acknowledged is lost then: exit, for a supervisor to start afresh.
   */
  public CompletionStage<Void> terminated() {
    return parts.terminated.minimalCompletionStage();
  }

  /** Closes as {@link #close(Duration)} does, within 30 s. */
  @Override
  public void close() {
    close(CLOSE_LIMIT);
  }

  /**
   * Finishes the sends that it has accepted, for so long, and then fails all that is still open.
   * What peers have not acknowledged goes after the next start. A second call only waits for the
   * first, unless it is made in a callback on one of the node's threads.
   */
  public void close(Duration limit) {
    parts.close(limit);
  }
}
