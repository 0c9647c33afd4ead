package org.splicesig.gateway;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;

/**
 * Signs, verifies and takes part in conversations through a gateway, without blocking. Safe for any
 * thread.
 *
 * <p>To sign or verify, only digests and contexts are sent, so a message can have any size and the
 * gateway never sees it. To send or forward, its bytes go too, and the gateway's limits apply.
 *
 * <p>A call that returns a stage is never repeated; a {@link Sender} and a {@link MessageFeed} go
 * on after a failure. The stage completes on one of the client's threads, and fails with {@link
 * GatewayException} if the gateway refuses, or with another {@link IOException} if it cannot be
 * reached or does not answer in time. Sends keep the order of their calls. Other calls that are
 * open at once may take effect in any order.
 *
 * <p>The client believes its gateway, and checks no signature except in {@link
 * MessageFeed#verifiedBy}. Beyond loopback give it an {@code https} URL, or the token and the
 * answers are open to anyone on the path.
 */
public final class GatewayClient {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);
  private static final Duration SEALS_WAIT = Duration.ofSeconds(10);
  private static final long SENDER_BYTES = 64 << 20;
  private static final long OPEN_SENDS_BYTES = 256 << 20;

  private final HttpCalls http;
  private final Executor threads;
  private final SendLine sends;

  private GatewayClient(HttpCalls http, Executor threads) {
    this.http = http;
    this.threads = threads;
    sends = new SendLine(http, threads, OPEN_SENDS_BYTES, SendLine.OnFailure.FAIL_ALL);
  }

  /**
   * Returns a client with connections of its own, which waits 60 s for an answer. It connects when
   * it is first used, and needs no closing; keep one for each gateway and token.
   *
   * @throws IllegalArgumentException unless the URL is {@code http} or {@code https} with a host
   *     and no query, and the token, less any space around it, is one word of printable ASCII. The
   *     host need not be ASCII, but {@link HttpClient} takes none with an underscore.
   */
  public static GatewayClient of(URI gateway, String token) {
    return of(gateway, token, HttpClient.newHttpClient(), DEFAULT_TIMEOUT);
  }

  /**
   * Returns a client that goes through {@code http}, where TLS and proxies are set.
   *
   * @param timeout for each answer to begin. It must end within twice that
   * @throws IllegalArgumentException as {@link #of(URI, String)} does, or unless the timeout is
   *     positive
   */
  public static GatewayClient of(URI gateway, String token, HttpClient http, Duration timeout) {
    return new GatewayClient(new HttpCalls(gateway, token, http, timeout), newThreads());
  }

  /** Callbacks may block, so each gets a thread. Idle ones end, so nothing needs closing. */
  private static Executor newThreads() {
    return new ThreadPoolExecutor(
        0,
        Integer.MAX_VALUE,
        5,
        SECONDS,
        new SynchronousQueue<>(),
        new ThreadFactoryBuilder().setDaemon(true).setNameFormat("splicesig-client-%d").build());
  }

  /** Asks whom the token writes as, and what it may do. It needs no scope. */
  public CompletionStage<TokenGrant> self() {
    return http.get("/v1/self", Duration.ZERO, Replies::grant);
  }

  /** Signs one message, as {@link #signAll} does. */
  public CompletionStage<SignedMessage> sign(Message message, SpliceHint... hints) {
    return signAll(List.of(Outgoing.of(message, hints))).thenApply(signed -> signed.get(0));
  }

  /**
   * Signs all the messages or none, and gives them back in order. Nothing is stored or sent on. A
   * hint travels as its key's {@code toString}. It needs the scope {@code sign}.
   *
   * @throws IllegalArgumentException if a context holds half a surrogate pair
   */
  public CompletionStage<List<SignedMessage>> signAll(List<Outgoing> messages) {
    List<Outgoing> sent = List.copyOf(messages);
    return http.post("/v1/sign", Requests.sign(sent), json -> Replies.signed(sent, json));
  }

  /** Verifies one message, as {@link #verifyAll} does. */
  public CompletionStage<Verification> verify(SignedMessage message) {
    return verifyAll(List.of(message)).thenApply(results -> results.get(0));
  }

  /**
   * Gives a verdict for each message, in order; one that is not valid fails no other, nor the
   * stage. It needs the scope {@code verify}.
   *
   * @throws IllegalArgumentException if a context holds half a surrogate pair
   */
  public CompletionStage<List<Verification>> verifyAll(List<SignedMessage> messages) {
    List<SignedMessage> sent = List.copyOf(messages);
    return http.post("/v1/verify", Requests.verify(sent), json -> Replies.results(sent, json));
  }

  /** Sends one letter, as {@link #sendAll} does. */
  public CompletionStage<SignedMessage> send(Letter letter) {
    return sendAll(List.of(letter)).thenApply(signed -> signed.get(0));
  }

  /**
   * Sends all the letters or none, and gives back their signed messages, in order, once they are on
   * the gateway's disk. After a 503 or a lost answer they may have been sent: send the same letters
   * again, which repeats the answer and not the messages. Each peer gets them in this order,
   * whenever it is next reached. It needs the scope {@code send}.
   *
   * <p>Calls take effect in the order made, so you need not wait for one before the next. Those
   * that wait share a request, and one that is refused fails no other. After a 503 or a lost answer
   * all that are waiting fail with it, so that none overtakes what you send again. While letters
   * that wait take 256 MiB, a call fails at once with status 503.
   *
   * @throws IllegalArgumentException if a context holds half a surrogate pair
   */
  public CompletionStage<List<SignedMessage>> sendAll(List<Letter> letters) {
    var parcel = new SendLine.Parcel(letters);
    if (!sends.offer(parcel)) {
      String cause = "this client has too many letters that wait for the gateway";
      parcel.result.completeExceptionally(new GatewayException(503, cause, Duration.ofSeconds(1)));
    }
    return parcel.result.copy();
  }

  /** Returns a new sender, which is full once its letters take about 64 MiB of memory. */
  public Sender sender() {
    return sender(SENDER_BYTES);
  }

  /**
   * Returns a new sender, which is full once its letters take about so much memory.
   *
   * @throws IllegalArgumentException unless that is positive
   */
  public Sender sender(long maxBytes) {
    if (maxBytes < 1) {
      throw new IllegalArgumentException("a sender's memory must be positive");
    }
    return new Sender(new SendLine(http, threads, maxBytes, SendLine.OnFailure.REPEAT));
  }

  /**
   * Gives what has become of a message that the gateway sent, at each peer that it was sent to. It
   * needs the scope {@code read}, and fails with 404 if no such message is kept.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<SortedMap<String, Delivery>> receipts(
      String conversation, MessageId message) {
    return receipts(conversation, message, Duration.ZERO);
  }

  /**
   * Holds the receipts back until none is queued, for this long or 300 s, whichever is less.
   *
   * @throws IllegalArgumentException also if the wait is negative
   */
  public CompletionStage<SortedMap<String, Delivery>> receipts(
      String conversation, MessageId message, Duration wait) {
    PageRequest held = PageRequest.first().waitUpTo(wait);
    String query =
        String.join(
            "&",
            Requests.parameter("conversation", conversation),
            Requests.parameter("leaf", Base64.getEncoder().encodeToString(message.leafHash())),
            held.query());
    return http.get("/v1/receipts?" + query, held.patience(), Replies::receipts);
  }

  /**
   * Gives who may write to a conversation and is written to. It needs the scope {@code read}.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<MemberList> members(String conversation) {
    String query = Requests.parameter("conversation", conversation);
    return http.get("/v1/members?" + query, Duration.ZERO, Replies::members);
  }

  /**
   * Changes the members, and gives them once that is on the disk. Wait for it before you send what
   * it should apply to. To repeat an edit is harmless. It needs the scope {@code manage}.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<MemberList> changeMembers(String conversation, MemberEdit edit) {
    return http.post("/v1/members", Requests.members(conversation, edit), Replies::members);
  }

  /**
   * Reads a page of a conversation; one that nobody has written to is empty. A reader that follows
   * its cursors sees each message once, and those that came over one link in the order sent. It
   * needs the scope {@code read}.
   *
   * <p>It fails with status 410 if retention or a restore has overtaken the cursor; start again
   * from {@link PageRequest#first} or {@link PageRequest#last}.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<Page<Published>> read(String conversation, PageRequest page) {
    return PageSource.of(http, conversation).messages(page);
  }

  /**
   * Reads every conversation whose name starts with a prefix, which may be empty, as {@link #read}
   * reads one. They are one stream with cursors of its own.
   */
  public CompletionStage<Page<Published>> readUnder(String prefix, PageRequest page) {
    return PageSource.under(http, prefix).messages(page);
  }

  /**
   * Reads as {@link #read} does, with the same cursors, but has an {@link Erased} in each erased
   * message's place. A message that is erased, revoked or valid again also comes once more at a new
   * cursor, as it is when read, for a reader who has passed its place.
   */
  public CompletionStage<Page<PageEntry>> readChanges(String conversation, PageRequest page) {
    return PageSource.of(http, conversation).changes(page);
  }

  /** Reads every conversation under a prefix, as {@link #readChanges} reads one. */
  public CompletionStage<Page<PageEntry>> readChangesUnder(String prefix, PageRequest page) {
    return PageSource.under(http, prefix).changes(page);
  }

  /**
   * Returns a conversation's messages from a start, and on as they come. Unless the start says
   * otherwise, a subscriber reads up to 1,000 at a time, and asks again after 30 s with no news.
   *
   * @throws IllegalArgumentException if the start is {@link PageRequest#before}, or the name holds
   *     half a surrogate pair
   */
  public MessageFeed follow(String conversation, PageRequest start) {
    return new MessageFeed(
        PageSource.of(http, conversation), start.forFeed(), message -> true, threads);
  }

  /** Follows every conversation under a prefix, as {@link #follow} follows one. */
  public MessageFeed followUnder(String prefix, PageRequest start) {
    return new MessageFeed(
        PageSource.under(http, prefix), start.forFeed(), message -> true, threads);
  }

  /**
   * Seals the gateway's news in every conversation now, and completes once that is on its disk. It
   * needs the scope {@code send}.
   */
  public CompletionStage<Void> seal() {
    return command("/v1/seal", Requests.seal(Optional.empty()), "sealed");
  }

  /**
   * Seals one conversation's news, as {@link #seal()} does.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<Void> seal(String conversation) {
    return command("/v1/seal", Requests.seal(Optional.of(conversation)), "sealed");
  }

  /**
   * Erases 1 to 1,024 messages from the gateway's store for good, all or none. Those who were sent
   * one of the gateway's own are asked to erase it too. It needs the scope {@code manage}, and
   * fails with 404 if the conversation has no such message.
   *
   * <p>The gateway rewrites its store's file before it answers, so erase many in one call, and give
   * a large store a longer timeout. To repeat an erasure is harmless.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<Void> erase(String conversation, List<MessageId> messages) {
    return command("/v1/erase", Requests.erase(conversation, messages), "erased");
  }

  private CompletionStage<Void> command(String route, byte[] body, String done) {
    return http.post(route, body, json -> Replies.done(done, json)).thenAccept(reply -> {});
  }

  /** Writes a conversation's archive, once the gateway has waited for seals for up to 10 s. */
  public CompletionStage<Void> archive(String conversation, OutputStream out) {
    return archive(conversation, SEALS_WAIT, null, out);
  }

  /**
   * Writes a conversation's archive, which {@code splicesig audit} checks, as fast as the stream
   * takes it. The stream is flushed and not closed. It may take any time, but fails if the gateway
   * is silent for the client's timeout; what was written is then no archive. It needs the scope
   * {@code read}.
   *
   * @param wait how long the gateway waits for the seals that it asks other origins for, up to 300
   *     s
   * @param key if given, the origin that has sealed with this key is shown as that key last had it
   * @throws IllegalArgumentException if the wait is negative, or the name holds half a surrogate
   *     pair
   */
  public CompletionStage<Void> archive(
      String conversation, Duration wait, @Nullable KeyId key, OutputStream out) {
    return archive(conversation, wait, key, null, out);
  }

  /**
   * Does the same for an audit that trusts a key only before a time. That key's seal, and each
   * branch, is then the longest whose timestamp is older than that second.
   */
  public CompletionStage<Void> archive(
      String conversation,
      Duration wait,
      @Nullable KeyId key,
      @Nullable Instant before,
      OutputStream out) {
    PageRequest held = PageRequest.first().waitUpTo(wait);
    String query =
        Requests.parameter("conversation", conversation)
            + "&"
            + held.query()
            + (key == null ? "" : "&key=" + key)
            + (before == null ? "" : "&" + Requests.parameter("before", before.toString()));
    return http.download(
        "/v1/archive?" + query, held.patience(), "application/jsonl", requireNonNull(out), threads);
  }

  /**
   * Lists the conversations that the token reaches and that have had news since the cursor, each
   * once, in the order of their latest news. It verifies nothing, so one may turn out to hold
   * nothing valid. It needs the scope {@code read}, and fails with 410 as {@link #read} does.
   */
  public CompletionStage<Page<String>> conversations(PageRequest page) {
    return http.get("/v1/conversations?" + page.query(), page.patience(), Replies::conversations);
  }

  /** Forwards one message, as {@link #forwardAll} does. */
  public CompletionStage<Forwarding> forward(SignedMessage message, List<String> to) {
    return forwardAll(List.of(message), to).thenApply(results -> results.get(0));
  }

  /**
   * Passes the valid ones on to peers, under their writers' signatures, and gives a result for each
   * message, in order. One that is only a digest is malformed. To forward twice is harmless. It
   * needs the scope {@code send}, and a peer reads only messages whose writers it trusts.
   *
   * @throws IllegalArgumentException if a context holds half a surrogate pair
   */
  public CompletionStage<List<Forwarding>> forwardAll(
      List<SignedMessage> messages, List<String> to) {
    List<SignedMessage> sent = List.copyOf(messages);
    return http.post(
        "/v1/forward", Requests.forward(sent, to), json -> Replies.forwardings(sent.size(), json));
  }

  /**
   * Forwards a conversation from its oldest message, as far as one request goes: see {@link
   * ForwardedHistory#hasMore}.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<ForwardedHistory> forwardHistory(String conversation, List<String> to) {
    return history(conversation, to, Optional.empty());
  }

  /**
   * Forwards what follows a {@link ForwardedHistory#next} or {@link Page#next} of the conversation,
   * and fails with 410 as {@link #read} does.
   *
   * @throws IllegalArgumentException if the name holds half a surrogate pair
   */
  public CompletionStage<ForwardedHistory> forwardHistory(
      String conversation, List<String> to, String after) {
    return history(conversation, to, Optional.of(after));
  }

  private CompletionStage<ForwardedHistory> history(
      String conversation, List<String> to, Optional<String> after) {
    return http.post("/v1/forward", Requests.history(conversation, to, after), Replies::history);
  }
}
