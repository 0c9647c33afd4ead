package org.splicesig.schemes.flow;

import java.time.Instant;
import java.util.Optional;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.schemes.flow.internal.BlockHeader;
import org.splicesig.schemes.flow.internal.Packet;

/**
 * What a datagram turned out to be. Only {@link Accepted} gives a payload, and only a {@link
 * FlowVerifier} makes one. There will always be these four kinds, though each may gain methods.
 * Values are immutable and safe for any thread.
 */
public sealed interface Arrival {
  /** A trusted key of the origin signed the packet, and this verifier has not given it before. */
  final class Accepted implements Arrival {
    private final Packet packet;

    Accepted(Packet packet) {
      this.packet = packet;
    }

    /** Returns a copy of the payload. */
    public byte[] payload() {
      return packet.payload().clone();
    }

    /** Returns the random number that names one run of one sender. */
    public long flow() {
      return packet.header().flow();
    }

    /** Returns the packet's number in its flow, from 0. Use it to restore order and find gaps. */
    public long sequence() {
      return packet.sequence();
    }

    /**
     * Returns when the packet was signed, by the sender's clock, to the millisecond. It is no
     * earlier than the verifier's start, less its skew, but the packet may have been held up since.
     */
    public Instant signedAt() {
      return Instant.ofEpochMilli(packet.header().time());
    }

    /**
     * Returns the packet as a message that passes the standalone {@link org.splicesig.Verifier}, or
     * nothing unless the sender used {@link Chaining#BINARY}.
     */
    public Optional<SignedMessage> evidence() {
      if (packet.header().degree() != BlockHeader.FORMAT_1) {
        return Optional.empty();
      }
      Message message = Message.of(packet.payload(), packet.header().context());
      return Optional.of(SignedMessage.of(packet.tree().origin(), message, packet.signature()));
    }

    @Override
    public String toString() {
      return "accepted packet " + sequence();
    }
  }

  /** An authentic packet that was accepted before. */
  final class Repeated implements Arrival {
    private final long flow;
    private final long sequence;

    Repeated(long flow, long sequence) {
      this.flow = flow;
      this.sequence = sequence;
    }

    /** Returns what {@link Accepted#flow} would. */
    public long flow() {
      return flow;
    }

    /** Returns what {@link Accepted#sequence} would. */
    public long sequence() {
      return sequence;
    }

    @Override
    public String toString() {
      return "repeated packet " + sequence;
    }
  }

  /**
   * An authentic packet that may be a repeat: it is older than the verifier, or than its memory.
   */
  final class Late implements Arrival {
    private final long flow;
    private final long sequence;

    Late(long flow, long sequence) {
      this.flow = flow;
      this.sequence = sequence;
    }

    /** Returns what {@link Accepted#flow} would. */
    public long flow() {
      return flow;
    }

    /** Returns what {@link Accepted#sequence} would. */
    public long sequence() {
      return sequence;
    }

    @Override
    public String toString() {
      return "late packet " + sequence;
    }
  }

  /** A datagram that is not authentic. */
  final class Rejected implements Arrival {
    private final Verdict verdict;

    Rejected(Verdict verdict) {
      this.verdict = verdict;
    }

    /** Returns why. The verdict is never valid. */
    public Verdict verdict() {
      return verdict;
    }

    @Override
    public String toString() {
      return verdict.name() + ": " + verdict.reason();
    }
  }
}
