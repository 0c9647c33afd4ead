package org.splicesig.benchmarks.federation;

import static com.google.common.util.concurrent.Uninterruptibles.sleepUninterruptibly;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.TrustedKeys;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.benchmarks.gateway.Load;
import org.splicesig.benchmarks.gateway.RequestTotals;
import org.splicesig.federation.trust.Peer;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;

/** Two new gateways with ML-DSA-65 keys, and a link from one to the other through a relay. */
final class LinkedGateways implements Closeable {
  static final String SENDER = "a.example";
  static final String RECEIVER = "b.example";
  static final int PAGE = 1000;

  /** Settings under which no timer has messages verified before their reader comes. */
  static final String PATIENT =
      "[federation]\nverify_after_seconds = 3600\nseal_after_seconds = 3600";

  private static final Duration AT_REST = Duration.ofMillis(50);

  /**
   * Messages that were sent and read.
   *
   * @param seconds from the first send to the last read
   * @param lagSeconds the part of that after the last send was answered
   */
  record Flow(long messages, double seconds, double lagSeconds, long linkBytes, long batches) {
    static final Flow NONE = new Flow(0, 0, 0, 0, 0);

    Flow plus(Flow other) {
      return new Flow(
          messages + other.messages,
          seconds + other.seconds,
          Math.max(lagSeconds, other.lagSeconds),
          linkBytes + other.linkBytes,
          batches + other.batches);
    }

    double rate() {
      return messages / seconds;
    }

    /** Returns what the link carried for a message, both ways, beside its body. */
    double overhead() {
      return (double) linkBytes / messages - GatewayProcess.MESSAGE_BYTES;
    }
  }

  final LinkProxy relay = new LinkProxy();
  final GatewayProcess sender;
  final GatewayProcess receiver;
  private final SigningKey a = SigningKey.generate(Algorithm.ML_DSA_65);
  private final SigningKey b = SigningKey.generate(Algorithm.ML_DSA_65);
  private int conversations;

  LinkedGateways(String setting, String... jvmOptions) throws IOException, InterruptedException {
    this(setting, null, null, List.of(jvmOptions));
  }

  /** Takes the JDBC URL of each one's store, or null for SQLite. */
  LinkedGateways(
      String setting,
      @Nullable String senderStore,
      @Nullable String receiverStore,
      List<String> jvmOptions)
      throws IOException, InterruptedException {
    var from = new Peer(SENDER, null, List.of(), List.of(a.verifyingKey()));
    var to = new Peer(RECEIVER, relay.url(), List.of(), List.of(b.verifyingKey()));
    receiver = new GatewayProcess(RECEIVER, b, setting, receiverStore, List.of(from), jvmOptions);
    sender = new GatewayProcess(SENDER, a, setting, senderStore, List.of(to), jvmOptions);
    connect();
  }

  /** Opens the relay, and waits for the handshake. */
  void connect() throws IOException, InterruptedException {
    relay.open(receiver.address());
    await("the link to open", () -> sender.status().contains("\"outgoing\":{\"up\":true"));
  }

  String newConversation() {
    return "room-" + conversations++;
  }

  /** Makes the receiver a member at the sender. */
  void invite(String conversation) {
    sender.send(
        "/v1/members",
        "{\"conversation\":\"%s\",\"add\":[\"%s\"]}".formatted(conversation, RECEIVER));
  }

  TrustedKeys senderKeys() {
    TrustedKeys keys = TrustedKeys.empty();
    keys.add(SENDER, a.verifyingKey());
    return keys;
  }

  /** Returns what each connection is to send. */
  List<MessageSource> sources(String conversation, SendLoad shape) {
    return IntStream.range(0, shape.connections())
        .mapToObj(number -> new MessageSource(sender, conversation, shape, number))
        .toList();
  }

  private Load load(String conversation, SendLoad shape) throws IOException {
    return new Load(sender.address(), sources(conversation, shape));
  }

  /** Sends as fast as the sender answers, while a reader reads as fast as it can. */
  Flow flow(SendLoad shape, Duration duration) throws IOException, InterruptedException {
    String conversation = newConversation();
    var reader = new CheckingReader(receiver, conversation, shape);
    long batches = sender.counter("root_signatures");
    long linkBytes = relay.bytes();
    try (Load load = load(conversation, shape)) {
      long start = System.nanoTime();
      var sending = new FutureTask<>(() -> load.saturate(duration));
      new Thread(sending).start();
      long lastRead = start;
      while (!sending.isDone()) {
        lastRead = reader.page(PAGE, 1) > 0 ? System.nanoTime() : lastRead;
      }
      RequestTotals sent = sending.get();
      long messages = sent.served() * shape.messages();
      if (reader.count() < messages) {
        reader.readTo(messages, PAGE);
        lastRead = System.nanoTime();
      }
      reader.requireEnd(messages);
      awaitDelivery();
      double seconds = Math.max((lastRead - start) / 1e9, sent.seconds());
      return new Flow(
          messages,
          seconds,
          seconds - sent.seconds(),
          relay.bytes() - linkBytes,
          sender.counter("root_signatures") - batches);
    } catch (ExecutionException e) {
      throw new IOException("sending failed", e);
    }
  }

  /** Sends messages that nobody reads yet. */
  void send(String conversation, SendLoad shape, long messages) throws IOException {
    try (Load load = load(conversation, shape)) {
      load.saturate(messages / shape.messages());
    }
  }

  /** Waits until the receiver has acknowledged everything. */
  void awaitDelivery() throws IOException, InterruptedException {
    await("the outbox to drain", () -> sender.status().contains("\"outbox_messages\":0,"));
  }

  /** Has the sender seal all its news. */
  void seal() {
    sender.send("/v1/seal", "{}");
  }

  /** Waits until the receiver has all of a conversation, and a seal for its last message. */
  void awaitSealed(String conversation) throws IOException, InterruptedException {
    awaitDelivery();
    String last = "/v1/messages?last=1&conversation=" + conversation;
    String leaf = JsonText.first(sender.get(last), "leaf");
    await(
        "the seals of " + conversation,
        () -> {
          String page = receiver.get(last);
          return page.contains(leaf) && page.contains("\"sealed\":true");
        });
  }

  Duration processorTime() {
    return sender.processorTime().plus(receiver.processorTime());
  }

  /** Waits for a second in which the gateways do next to nothing, such as dropping signatures. */
  void awaitRest() throws IOException, InterruptedException {
    await(
        "the gateways to rest",
        () -> {
          Duration before = processorTime();
          sleepUninterruptibly(Duration.ofSeconds(1));
          return processorTime().minus(before).compareTo(AT_REST) < 0;
        });
  }

  /**
   * Fails unless an audit finds so many messages of the sender, all sealed and with their bodies.
   */
  void requireSealed(InputStream archive, long messages) throws IOException {
    requireSealed(
        new Audit()
            .trust(SENDER, a.verifyingKey())
            .trust(RECEIVER, b.verifyingKey())
            .check(archive),
        messages);
  }

  static void requireSealed(AuditReport report, long messages) throws IOException {
    if (!(report instanceof AuditReport.Genuine found
        && found.isSealed()
        && found.origins().values().stream()
                .mapToLong(each -> each.messages() - each.erased())
                .sum()
            == messages)) {
      throw new IOException("the audit of " + messages + " messages gave " + report);
    }
  }

  static void await(String what, BooleanSupplier condition)
      throws IOException, InterruptedException {
    long deadline = System.nanoTime() + Duration.ofMinutes(5).toNanos();
    while (!condition.getAsBoolean()) {
      if (System.nanoTime() - deadline > 0) {
        throw new IOException("waited in vain for " + what);
      }
      Thread.sleep(50);
    }
  }

  /** Fails unless just so many messages lie unverified in the receiver's inbox. */
  void requireUnverified(long messages) throws IOException {
    long found = receiver.counter("inbox_messages");
    if (found != messages) {
      throw new IOException(found + " messages are unverified, not " + messages);
    }
  }

  @Override
  public void close() throws IOException {
    try (relay;
        receiver) {
      sender.close();
    }
  }
}
