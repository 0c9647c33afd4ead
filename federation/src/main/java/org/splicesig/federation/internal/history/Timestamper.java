package org.splicesig.federation.internal.history;

import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.protobuf.ByteString;
import java.io.IOException;
import java.security.SecureRandom;
import java.util.Optional;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.splicesig.MalformedException;
import org.splicesig.federation.internal.store.Histories;
import org.splicesig.federation.internal.wire.PeerText;
import org.splicesig.federation.transport.TimestampAuthority;
import org.splicesig.history.Timestamp;
import org.splicesig.history.TimestampRequest;

/** Gets a timestamp for each root signature that seals are under. Nothing else waits for it. */
public final class Timestamper {
  private static final Logger LOG = LoggerFactory.getLogger(Timestamper.class);
  private static final long FIRST_PAUSE = SECONDS.toNanos(1);
  private static final long LONGEST_PAUSE = SECONDS.toNanos(300);

  private final TimestampAuthority authority;
  private final SecureRandom random;
  private final LongSupplier nanos;
  private volatile @Nullable String failure;
  private long failedAt;
  private long pause;

  public Timestamper(TimestampAuthority authority, SecureRandom random, LongSupplier nanos) {
    // If a library for this is missing, the node's start fails, and not its first seal.
    var unused = TimestampRequest.of(new byte[32], random);
    this.authority = authority;
    this.random = random;
    this.nanos = nanos;
  }

  /** Asks for one timestamp, if any is due. For one thread, whose pace is that of the requests. */
  public void step(Histories histories) {
    if (failure != null && nanos.getAsLong() - failedAt < pause) {
      return;
    }
    ByteString imprint = histories.unstamped(Optional.empty()).orElse(null);
    if (imprint == null) {
      return;
    }
    var request = TimestampRequest.of(imprint.toByteArray(), random);
    Timestamp timestamp;
    try {
      timestamp = request.accept(authority.stamp(request.toBytes()));
    } catch (IOException | MalformedException | RuntimeException e) {
      fail(PeerText.printable(requireNonNullElse(e.getMessage(), e.getClass().getSimpleName())));
      return;
    }
    histories.stamp(imprint, timestamp);
    if (failure != null) {
      LOG.info("the timestamp authority answers again");
      failure = null;
    }
  }

  private void fail(String cause) {
    if (failure == null) {
      LOG.warn("the timestamp authority has failed, and is tried again: {}", cause);
    }
    pause = failure == null ? FIRST_PAUSE : Math.min(2 * pause, LONGEST_PAUSE);
    failedAt = nanos.getAsLong();
    failure = cause;
  }

  /** Returns why the last request failed, if it did. */
  public Optional<String> failure() {
    return Optional.ofNullable(failure);
  }
}
