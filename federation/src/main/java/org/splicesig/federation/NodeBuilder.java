package org.splicesig.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.InstantSource;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.federation.internal.store.jdbc.SqliteFiles;
import org.splicesig.federation.model.KeyLimits;
import org.splicesig.federation.transport.TimestampAuthority;
import org.splicesig.federation.transport.Transport;
import org.splicesig.federation.trust.TrustStore;
import org.splicesig.splice.SigningMode;

/** Sets a {@link Node} up. It needs a store and a transport; all else has a default. */
public final class NodeBuilder {
  private static final long MIB = 1 << 20;

  /** Opens the store's connections. */
  interface Connections {
    DataSource open() throws IOException;
  }

  final String origin;
  final SigningKey key;
  @Nullable Connections connections;
  String schema = PostgresStore.DEFAULT_SCHEMA;
  @Nullable Transport transport;
  @Nullable TrustStore trustStore;
  @Nullable MeterRegistry registry;
  Tags tags = Tags.empty();
  SigningMode mode = SigningMode.SPLICED;
  KeyLimits keyLimits = KeyLimits.DEFAULT;
  boolean replacesLostKey;
  int waitingMessages = 65_536;
  long waitingBytes = 64 * MIB;
  OptionalLong peerBytes = OptionalLong.empty();
  long inboxBytes = 1024 * MIB;
  long storeBytes = Long.MAX_VALUE;
  long minFreeBytes = 64 * MIB;
  Optional<Duration> retain = Optional.empty();
  Duration resend = Duration.ofDays(7);
  Duration verifyAfter = Duration.ofSeconds(30);
  Duration sealAfter = Duration.ofMinutes(10);
  boolean keepsErased;
  @Nullable TimestampAuthority timestamps;
  InstantSource clock = InstantSource.system();
  ThreadFactory threads = Executors.defaultThreadFactory();

  NodeBuilder(String origin, SigningKey key) {
    this.origin = origin;
    this.key = key;
  }

  /** Keeps everything in an SQLite file, which is made if need be. One node uses it at a time. */
  public NodeBuilder store(Path file) {
    requireNonNull(file);
    connections = () -> SqliteFiles.open(file);
    return this;
  }

  /** Keeps everything behind {@code source}: on PostgreSQL, in the schema {@code splicesig}. */
  public NodeBuilder store(DataSource source) {
    return store(source, PostgresStore.DEFAULT_SCHEMA);
  }

  /**
   * Keeps everything behind {@code source}, which stays the caller's to close.
   *
   * <p>On PostgreSQL any number of nodes with one origin can share the schema, which is made if
   * need be. Give a pool of four or more: a connection is borrowed for each transaction.
   *
   * <p>An SQLite file has no schemas, and must hold nothing else. The node takes up to nine
   * connections, and keeps them until it closes.
   */
  public NodeBuilder store(DataSource source, String schema) {
    requireNonNull(source);
    this.schema = requireNonNull(schema);
    connections = () -> source;
    return this;
  }

  /** Sets what carries its links. The node closes it. */
  public NodeBuilder transport(Transport transport) {
    this.transport = requireNonNull(transport);
    return this;
  }

  /** Keeps its peers and its public keys there, and not in its store. */
  public NodeBuilder trustStore(TrustStore trustStore) {
    this.trustStore = requireNonNull(trustStore);
    return this;
  }

  /**
   * Registers its meters, until it closes.
   *
   * @param tags names and values in turn, which tell apart the nodes of one registry
   */
  public NodeBuilder meters(MeterRegistry registry, String... tags) {
    this.registry = requireNonNull(registry);
    this.tags = Tags.of(tags);
    return this;
  }

  /** Sets how it signs; by default, spliced. */
  public NodeBuilder mode(SigningMode mode) {
    this.mode = requireNonNull(mode);
    return this;
  }

  /** Sets the key's rate and deadline; by default {@link KeyLimits#DEFAULT}. */
  public NodeBuilder keyLimits(KeyLimits limits) {
    keyLimits = requireNonNull(limits);
    return this;
  }

  /**
   * Lets it start with a key that its store has never seen, because the last one is lost. That one
   * is retired for good, and nothing endorses this one, so every peer must pin it.
   */
  public NodeBuilder replacingLostKey() {
    replacesLostKey = true;
    return this;
  }

  /** Bounds what waits to be sent, signed or verified; by default 65,536 messages and 64 MiB. */
  public NodeBuilder maxWaiting(int messages, long bytes) {
    checkArgument(messages > 0, "the messages must be positive");
    waitingMessages = messages;
    waitingBytes = atLeast(MIB, bytes);
    return this;
  }

  /**
   * Bounds what each peer has written here, past which no more of its messages are taken. By
   * default each may have as much as is still free, so that none can take over half of the disk; on
   * PostgreSQL, 16 GiB.
   */
  public NodeBuilder peerBytes(long bytes) {
    peerBytes = OptionalLong.of(atLeast(1024, bytes));
    return this;
  }

  /** Bounds each peer's inbox, past which its link is not read; by default 1 GiB. */
  public NodeBuilder inboxBytes(long bytes) {
    inboxBytes = atLeast(1024, bytes);
    return this;
  }

  /** Takes nothing new while the store is larger; by default there is no bound. */
  public NodeBuilder storeBytes(long bytes) {
    storeBytes = atLeast(MIB, bytes);
    return this;
  }

  /** Takes nothing new while the disk has less free; by default 64 MiB. */
  public NodeBuilder minFreeBytes(long bytes) {
    minFreeBytes = atLeast(0, bytes);
    return this;
  }

  /** Drops bodies after this time, and ids 30 days later; by default they stay for ever. */
  public NodeBuilder retain(Duration time) {
    retain = Optional.of(atLeast(Duration.ofMillis(1), time));
    return this;
  }

  /** Keeps what a peer has acknowledged so long, in case it is restored; by default 7 days. */
  public NodeBuilder resend(Duration time) {
    resend = atLeast(Duration.ofHours(1), time);
    return this;
  }

  /**
   * Verifies what nobody reads after this time; by default 30 s. Longer takes fewer root checks.
   */
  public NodeBuilder verifyAfter(Duration time) {
    verifyAfter = atLeast(Duration.ZERO, time);
    return this;
  }

  /** Seals a conversation's news within this time; by default 10 minutes. */
  public NodeBuilder sealAfter(Duration time) {
    sealAfter = atLeast(Duration.ZERO, time);
    return this;
  }

  /** Has it keep messages that their origins ask to have erased: a legal hold. */
  public NodeBuilder keepErased() {
    keepsErased = true;
    return this;
  }

  /** Has it get a timestamp for each seal that it keeps, its own included. */
  public NodeBuilder timestamps(TimestampAuthority authority) {
    timestamps = requireNonNull(authority);
    return this;
  }

  /** Sets the time of day, for retention and for its seals. */
  public NodeBuilder clock(InstantSource clock) {
    this.clock = requireNonNull(clock);
    return this;
  }

  /** Sets what makes its threads, other than those of its signing and verifying queues. */
  public NodeBuilder threads(ThreadFactory factory) {
    threads = requireNonNull(factory);
    return this;
  }

  private static long atLeast(long least, long bytes) {
    checkArgument(bytes >= least, "%s bytes are too few; the least is %s", bytes, least);
    return Math.min(bytes, Long.MAX_VALUE / 4);
  }

  private static Duration atLeast(Duration least, Duration time) {
    checkArgument(
        time.compareTo(least) >= 0 && time.toDays() <= 36_500,
        "the time must be from %s to 100 years",
        least);
    return time;
  }

  /**
   * Starts the node, and returns once its key has made a test signature and it accepts links.
   *
   * @throws IOException with one line that names the cause, if the store is in use, damaged or a
   *     later release's, if the key is not the store's current one, or if it cannot listen
   * @throws SigningException if the key cannot sign
   */
  public Node start() throws IOException {
    return new Node(NodeParts.start(this));
  }
}
