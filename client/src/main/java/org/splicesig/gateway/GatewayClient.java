package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.CharMatcher;
import java.io.IOException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.spi.NodeUrl;

/**
 * Signs, verifies and takes part in conversations through a gateway, without blocking. Safe for any
 * thread.
 *
 * <p>To sign or verify, only digests and contexts are sent, so a message can have any size and the
 * gateway never sees it. To send or forward, its bytes go too, and the gateway's limits apply.
 *
 * <p>Each call is one request, and is never repeated. Its stage completes on a thread of the {@link
 * HttpClient}, and fails with {@link GatewayException} if the gateway refuses, or with another
 * {@link IOException} if it cannot be reached or has not begun to answer in time. Calls that are
 * open at once may take effect in any order; where order matters, make one call of a list, or wait.
 *
 * <p>The client believes its gateway, and checks no signature in an answer. Beyond loopback give it
 * an {@code https} URL, or the token and the answers are open to anyone on the path.
 */
public final class GatewayClient {
  private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

  private final String base;
  private final String authorization;
  private final HttpClient http;
  private final Duration timeout;

  private GatewayClient(URI gateway, String token, HttpClient http, Duration timeout) {
    if (!gateway.toString().matches("(?i)https?://[^?#]+")) {
      throw new IllegalArgumentException("a gateway's URL is like https://host:8470");
    }
    URI url =
        gateway.getHost() == null
            ? URI.create(NodeUrl.parse(gateway.toString()).toString())
            : gateway;
    if (url.getHost() == null) {
      throw new IllegalArgumentException(
          "Java's HttpClient takes no host name with an underscore, or a hyphen at the end of a label; give another name or the address");
    }
    // Checked here because the JDK would quote a bad header in its exception.
    if (!token.strip().matches("[!-~]+")) {
      throw new IllegalArgumentException("a token is one word of printable ASCII");
    }
    if (timeout.isNegative() || timeout.isZero()) {
      throw new IllegalArgumentException("the timeout must be positive");
    }
    base = CharMatcher.is('/').trimTrailingFrom(url.toString());
    authorization = "Bearer " + token.strip();
    this.http = requireNonNull(http);
    this.timeout = timeout;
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
   * Returns a client that goes through {@code http}, where TLS, proxies and threads are set.
   *
   * @param timeout for each answer to begin
   * @throws IllegalArgumentException as {@link #of(URI, String)} does, or unless the timeout is
   *     positive
   */
  public static GatewayClient of(URI gateway, String token, HttpClient http, Duration timeout) {
    return new GatewayClient(gateway, token, http, timeout);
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
    return post("/v1/sign", Requests.sign(sent), json -> Replies.signed(sent, json));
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
    return post("/v1/verify", Requests.verify(sent), json -> Replies.results(sent, json));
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
   * @throws IllegalArgumentException if a context holds half a surrogate pair
   */
  public CompletionStage<List<SignedMessage>> sendAll(List<Letter> letters) {
    List<Letter> sent = List.copyOf(letters);
    return post("/v1/messages", Requests.send(sent), json -> Replies.sent(sent, json));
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
    String name = URLEncoder.encode(Requests.wellFormed(conversation), UTF_8);
    return exchange(
        request("/v1/messages?conversation=" + name + "&" + page.query(), page.patience()),
        json -> Replies.messages(conversation, json));
  }

  /**
   * Lists the conversations that the token reaches and that have had news since the cursor, each
   * once, in the order of their latest news. It verifies nothing, so one may turn out to hold
   * nothing valid. It needs the scope {@code read}, and fails with 410 as {@link #read} does.
   */
  public CompletionStage<Page<String>> conversations(PageRequest page) {
    return exchange(
        request("/v1/conversations?" + page.query(), page.patience()), Replies::conversations);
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
    return post(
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
    return post("/v1/forward", Requests.history(conversation, to, after), Replies::history);
  }

  private <T> CompletionStage<T> post(String path, byte[] body, Function<JsonValue, T> reader) {
    return exchange(
        request(path, Duration.ZERO)
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofByteArray(body)),
        reader);
  }

  /** The time for which the gateway is asked to hold its answer does not count as lateness. */
  private HttpRequest.Builder request(String target, Duration wait) {
    return HttpRequest.newBuilder(URI.create(base + target))
        .version(HttpClient.Version.HTTP_1_1)
        .timeout(timeout.plus(wait))
        .header("Authorization", authorization);
  }

  private <T> CompletionStage<T> exchange(
      HttpRequest.Builder request, Function<JsonValue, T> reader) {
    return http.sendAsync(request.build(), HttpResponse.BodyHandlers.ofByteArray())
        .thenCompose(response -> decode(response, reader));
  }

  private static <T> CompletionStage<T> decode(
      HttpResponse<byte[]> response, Function<JsonValue, T> reader) {
    JsonValue json = JsonValue.parse(response.body());
    String detail = json.get("detail").textOr("the answer is not a gateway's");
    if (response.statusCode() == 200) {
      try {
        return CompletableFuture.completedFuture(reader.apply(json));
      } catch (IllegalArgumentException e) {
        detail = "the answer is not a gateway's: " + e.getMessage();
      }
    }
    Duration retryAfter =
        response
            .headers()
            .firstValue("Retry-After")
            .filter(seconds -> seconds.matches("[0-9]{1,9}"))
            .map(seconds -> Duration.ofSeconds(Long.parseLong(seconds)))
            .orElse(null);
    return CompletableFuture.failedFuture(
        new GatewayException(response.statusCode(), detail, retryAfter));
  }
}
