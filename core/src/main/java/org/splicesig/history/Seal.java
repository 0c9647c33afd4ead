package org.splicesig.history;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.internal.tree.Hasher.HASH;

import com.google.common.base.Splitter;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.internal.format.Origins;
import org.splicesig.internal.value.MessageValue;

/**
 * An origin's statement that its sequence in a conversation has this size and root. It proves
 * nothing until the message that holds it is valid. Immutable.
 *
 * <pre>
 * cm9vbS03                                       the conversation's name, in base64
 * *                                              the audience
 * 5                                              the size
 * Nk4RBaSxzvq7VvuM2ReiO4XQEVtc/N9hyz+AcyzFqqo=   the root
 * 2026-01-31T09:30:00Z                           the time
 * </pre>
 *
 * @param audience {@link #EVERYONE} for the whole sequence, or an origin for the messages that were
 *     addressed to it
 * @param size 1 to {@link #MAX_SIZE}
 * @param time by the origin's clock, from 1970 to 9999; a fraction of a second is dropped
 */
@SuppressWarnings("ArrayRecordComponent") // Copied in and out, and compared by its bytes.
public record Seal(String conversation, String audience, long size, byte[] root, Instant time) {
  /** The context in which a seal is signed. */
  public static final String CONTEXT = "splicesig/seal";

  /** The audience of a seal that covers the whole sequence. */
  public static final String EVERYONE = "*";

  /** The leaves in a complete block. */
  public static final int BLOCK_LEAVES = 256;

  /** The greatest size: any of 18 digits. */
  public static final long MAX_SIZE = 999_999_999_999_999_999L;

  /**
   * Orders seals of one key, origin, conversation and audience, with the newest last: by time, and
   * then by size. A seal under a later key is newer than any of these.
   */
  public static final Comparator<Seal> NEWEST_LAST =
      Comparator.comparing(Seal::time).thenComparingLong(Seal::size);

  private static final int LINES = 5;

  /** More than the five lines can take. */
  private static final int MAX_BYTES = 1024;

  private static final Instant YEAR_10000 = Instant.parse("+10000-01-01T00:00:00Z");

  /** Throws {@link IllegalArgumentException} for a part that is out of range. */
  public Seal {
    ConversationName.require(conversation);
    audience = audience.equals(EVERYONE) ? audience : Origins.require(audience);
    checkArgument(size >= 1 && size <= MAX_SIZE, "the size must be 1 to %s", MAX_SIZE);
    Sequence.requireHash(root);
    root = root.clone();
    checkArgument(
        !time.isBefore(Instant.EPOCH) && time.isBefore(YEAR_10000),
        "the time must be in the years 1970 to 9999");
    time = time.truncatedTo(ChronoUnit.SECONDS);
  }

  /** Returns the seal of a sequence, which must not be empty. */
  public static Seal of(String conversation, String audience, Sequence sequence, Instant time) {
    return new Seal(conversation, audience, sequence.size(), sequence.root(), time);
  }

  /** Reads the seal in a message, which must have a seal's context. This verifies nothing. */
  public static Seal parse(SignedMessage signed) throws MalformedException {
    MessageValue message = MessageValue.of(signed.message());
    if (!message.context().equals(CONTEXT)) {
      throw new MalformedException("not a seal: its context is not " + CONTEXT);
    }
    byte[] text = message.rawBytes();
    if (text == null) {
      throw new MalformedException("not a seal: only its digest is here");
    }
    return parse(text);
  }

  /**
   * Reads five lines that are exactly as {@link #toBytes} writes them, and ignores whatever
   * follows.
   */
  public static Seal parse(byte[] text) throws MalformedException {
    String start = new String(text, 0, Math.min(text.length, MAX_BYTES), ISO_8859_1);
    List<String> lines = Splitter.on('\n').limit(LINES + 1).splitToList(start);
    if (lines.size() <= LINES) {
      throw new MalformedException("not a seal: it does not have five lines, each ending in LF");
    }
    Seal seal;
    try {
      seal =
          new Seal(
              new String(Base64.getDecoder().decode(lines.get(0)), UTF_8),
              lines.get(1),
              Long.parseLong(lines.get(2)),
              Base64.getDecoder().decode(lines.get(3)),
              Instant.parse(lines.get(4)));
    } catch (NumberFormatException | DateTimeParseException e) {
      // Their messages quote the text, which is anybody's.
      throw new MalformedException("not a seal: its size or its time cannot be read");
    } catch (IllegalArgumentException e) {
      throw new MalformedException("not a seal: " + e.getMessage());
    }
    // Each parser above takes more than one spelling, and two readers must never differ.
    List<String> proper = seal.lines();
    for (int i = 0; i < LINES; i++) {
      if (!lines.get(i).equals(proper.get(i))) {
        throw new MalformedException("not a seal: line " + (i + 1) + " is not in its one spelling");
      }
    }
    return seal;
  }

  /** Returns the five lines, each ending in LF. */
  public byte[] toBytes() {
    return (String.join("\n", lines()) + '\n').getBytes(US_ASCII);
  }

  private List<String> lines() {
    Base64.Encoder base64 = Base64.getEncoder();
    return List.of(
        base64.encodeToString(conversation.getBytes(UTF_8)),
        audience,
        Long.toString(size),
        base64.encodeToString(root),
        time.toString());
  }

  /** Returns a copy of the root. */
  @Override
  public byte[] root() {
    return root.clone();
  }

  /** Returns whether {@code sequence} has exactly this size and root. */
  public boolean matches(Sequence sequence) {
    return sequence.size() == size && Arrays.equals(sequence.root(), root);
  }

  /** Returns the position, from 0, of the first leaf in the block of a seal of this size. */
  public static long blockStart(long size) {
    return (size - 1) / BLOCK_LEAVES * BLOCK_LEAVES;
  }

  /** Returns the position of the block's first leaf. The block runs from there to {@link #size}. */
  public long blockStart() {
    return blockStart(size);
  }

  /**
   * Returns this seal for {@link SignQueue#submitAll}, where it is signed directly after its block.
   * Take the result with {@code cut} or {@code split}: a bundle lacks the seal's splice.
   *
   * <p>Seals that follow each other in one submission share one root signature, in every signing
   * mode, until they have 2<sup>20</sup> leaves. Each leaf of a block counts 160 bytes against the
   * queue's memory. Other messages wait while a submission is hashed, at one hash a leaf.
   *
   * @param block the sequence's leaf hashes from {@link #blockStart} on. <b>The key vouches for the
   *     message behind each</b>, so they must be the origin's own.
   * @throws IllegalArgumentException unless there is a hash for each leaf of the block
   */
  public Outgoing toSign(List<byte[]> block) {
    return Outgoing.of(MessageValue.of(Message.of(toBytes(), CONTEXT)).withBlock(join(block)));
  }

  /** Returns the block's hashes in one array. */
  byte[] join(List<byte[]> block) {
    long leaves = size - blockStart();
    checkArgument(
        block.size() == leaves, "the seal's block has %s leaves, not %s", leaves, block.size());
    byte[] joined = new byte[block.size() * HASH];
    int at = 0;
    for (byte[] hash : block) {
      Sequence.requireHash(hash);
      System.arraycopy(hash, 0, joined, at, HASH);
      at += HASH;
    }
    return joined;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Seal that && lines().equals(that.lines());
  }

  @Override
  public int hashCode() {
    return Objects.hash(conversation, audience, size, Arrays.hashCode(root), time);
  }

  /** Returns the five lines as one, which is safe to log. */
  @Override
  public String toString() {
    return "Seal" + lines();
  }
}
