package org.splicesig.schemes.flow;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.time.Duration;
import java.time.InstantSource;
import org.splicesig.KeyId;
import org.splicesig.KeyStatus;
import org.splicesig.MalformedException;
import org.splicesig.Signed;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.schemes.flow.internal.BlockHeader;
import org.splicesig.schemes.flow.internal.BlockVerifier;
import org.splicesig.schemes.flow.internal.Packet;
import org.splicesig.schemes.flow.internal.PacketReader;
import org.splicesig.schemes.flow.internal.ReplayFilter;

/**
 * Verifies the datagrams of one origin, in any order and from any number of its senders, and
 * accepts each packet <b>at most once</b>. It has no thread or socket, and is for one thread at a
 * time.
 *
 * <p>It caches the nodes of recent blocks, so that each is hashed once and a block costs one root
 * check, but always answers as it would with an empty cache. A datagram that is not authentic
 * changes nothing that it remembers.
 *
 * <p>To know repeats it keeps the last 65,536 sequence numbers of the 1,024 flows that were signed
 * most recently, in about 8 MiB at most. A packet that is older than that is {@link Arrival.Late},
 * whether it was seen or not.
 *
 * <p>It cannot know what an earlier verifier accepted, so a packet that was signed before this one
 * was built, by more than the {@linkplain Builder#skew skew}, is late too.
 */
public final class FlowVerifier {
  private static final int FLOWS = 1024;
  private static final int WINDOW = 65_536;

  private final String origin;
  private final TrustedKeys keys;
  private final PacketReader reader;
  private final BlockVerifier blocks;
  private final ReplayFilter replays;

  private FlowVerifier(Builder options) {
    origin = options.origin;
    keys = options.keys;
    reader = new PacketReader(origin);
    blocks = new BlockVerifier(options.cacheBytes);
    long earliest = Math.max(0, options.clock.millis()) - options.skewMillis;
    replays = new ReplayFilter(FLOWS, WINDOW, earliest - 1);
  }

  /**
   * Returns a builder for a verifier that trusts {@code keys} as they stand at each call.
   *
   * @throws IllegalArgumentException if {@code origin} is not one
   */
  public static Builder builder(String origin, TrustedKeys keys) {
    return new Builder(origin, keys);
  }

  /**
   * Returns a verifier with the {@linkplain #builder builder}'s defaults.
   *
   * @throws IllegalArgumentException if {@code origin} is not one
   */
  public static FlowVerifier of(String origin, TrustedKeys keys) {
    return builder(origin, keys).build();
  }

  /**
   * Returns a verifier whose cache holds at most {@code cacheBytes}; 0 checks every root.
   *
   * @throws IllegalArgumentException if {@code origin} is not one, or the size is negative
   */
  public static FlowVerifier of(String origin, TrustedKeys keys, long cacheBytes) {
    return builder(origin, keys).cacheBytes(cacheBytes).build();
  }

  /**
   * Judges a datagram, for at most one root check. Bad input gives a result too, never an
   * exception. The array is neither changed nor kept.
   */
  public Arrival verify(byte[] datagram) {
    Packet packet;
    try {
      packet = reader.read(datagram);
    } catch (MalformedException e) {
      return new Arrival.Rejected(new Verdict.Malformed(e.reason()));
    }
    KeyId keyId = packet.tree().keyId();
    KeyStatus status = keys.status(origin, keyId);
    if (!(status instanceof KeyStatus.Trusted trusted)) {
      return new Arrival.Rejected(
          status == KeyStatus.Untrusted.REVOKED
              ? new Verdict.Revoked(origin, keyId)
              : new Verdict.UnknownKey(origin, keyId));
    }
    try {
      if (!blocks.verify(packet, trusted.key())) {
        return new Arrival.Rejected(new Verdict.Invalid(origin, keyId));
      }
    } catch (Exception e) {
      // A key that throws has judged nothing, so the verdict is the one that is worth a retry.
      return new Arrival.Rejected(
          new Verdict.UnknownKey(origin, keyId, "key " + keyId + " could not be used: " + e, true));
    }
    BlockHeader header = packet.header();
    return switch (replays.admit(header.flow(), packet.sequence(), header.time())) {
      case NEW -> new Arrival.Accepted(packet);
      case REPEATED -> new Arrival.Repeated(header.flow(), packet.sequence());
      case LATE -> new Arrival.Late(header.flow(), packet.sequence());
    };
  }

  /** Returns how many root signatures this verifier has checked. */
  public long rootChecks() {
    return blocks.rootChecks();
  }

  /**
   * The options of a verifier. A value out of range throws {@link IllegalArgumentException}. A
   * builder is for one thread, and can be used again.
   */
  public static final class Builder {
    private final String origin;
    private final TrustedKeys keys;
    private long cacheBytes = 8 << 20;
    private long skewMillis = 1000;
    private InstantSource clock = InstantSource.system();

    private Builder(String origin, TrustedKeys keys) {
      this.origin = Signed.canonicalOrigin(origin);
      this.keys = requireNonNull(keys);
    }

    /** Sets the memory for recent blocks' nodes: 8 MiB by default. 0 checks every root. */
    public Builder cacheBytes(long bytes) {
      checkArgument(bytes >= 0, "cacheBytes is %s; it must not be negative", bytes);
      cacheBytes = bytes;
      return this;
    }

    /**
     * Sets how long before the verifier's start a packet may have been signed: 1 s by default. It
     * allows for a sender whose clock is behind, and is also how much of a recording can pass again
     * after a restart. To read a recording on purpose, give {@code ChronoUnit.FOREVER}'s duration.
     */
    public Builder skew(Duration skew) {
      checkArgument(!skew.isNegative(), "the skew is %s; it must not be negative", skew);
      skewMillis = MILLISECONDS.convert(skew);
      return this;
    }

    /** Sets the clock that {@link #build} reads, once, for the start: the system's by default. */
    public Builder wallClock(InstantSource clock) {
      this.clock = requireNonNull(clock);
      return this;
    }

    /** Returns a verifier that starts at this moment. */
    public FlowVerifier build() {
      return new FlowVerifier(this);
    }
  }
}
