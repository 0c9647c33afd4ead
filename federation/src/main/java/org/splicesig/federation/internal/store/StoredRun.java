package org.splicesig.federation.internal.store;

import com.google.common.base.Suppliers;
import com.google.protobuf.ByteString;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.MessageId;
import org.splicesig.federation.internal.wire.Bundles;
import org.splicesig.history.SaltedMessage;

/**
 * A run, with the sealed blocks that hold any of its messages. Its evidence is its own signature or
 * one that is cut from a block, whichever has the better key.
 *
 * @param position of its last message
 * @param content as its form says
 * @param rootSignature no bytes unless it is signed
 * @param isOwn whether this node is known to have written it
 */
public record StoredRun(
    long position,
    String conversation,
    String origin,
    int count,
    Form form,
    boolean isOwn,
    Instant receivedAt,
    ByteString content,
    ByteString rootSignature,
    List<BlockEvidence> blocks) {
  /** Stands in for a root signature that is not needed yet, as each copy would be large. */
  public static final ByteString NO_ROOT = ByteString.copyFrom(new byte[1]);

  /** What is kept of the messages. The order of these is stored. */
  public enum Form {
    /** A {@link Piece}. */
    SIGNED,
    /** Their bodies and salts, since blocks give their signatures. */
    BARE,
    /** The leaf hash of one. */
    ERASED,
    /**
     * No messages of its own: it says that those up to the position in its content have changed.
     */
    CHANGE
  }

  /**
   * The messages in {@code [from, to)}, which have one signature.
   *
   * @param cutter has the message {@code from} at the index {@code first}
   * @param isSealed whether a seal under a trusted key holds them in their origin's current
   *     sequence
   */
  public record Part(
      int from, int to, Cutter cutter, int first, ByteString rootSignature, boolean isSealed) {
    public KeyId key() {
      return cutter.inspection().keyId();
    }

    /** Returns the indexes of its messages in its cutter. */
    public IntStream indexes() {
      return IntStream.range(first, first + to - from);
    }
  }

  /** Where one message's evidence comes from: a block, or with null its own signature. */
  private record Source(@Nullable BlockEvidence block, boolean isSealed) {}

  public long positionOf(int index) {
    return position - (count - 1 - index);
  }

  /** Returns the size of the largest root signature that its evidence may have. */
  public int rootBytes() {
    return Math.max(
        rootSignature.size(),
        blocks.stream().mapToInt(it -> it.rootSignature().size()).max().orElse(0));
  }

  public boolean hasMessages() {
    return form == Form.SIGNED || form == Form.BARE;
  }

  /** Returns the identity of a message that is erased. */
  public MessageId erasedId() {
    return MessageId.of(origin, content.toByteArray());
  }

  public List<SaltedMessage> messages() {
    try {
      return form == Form.BARE
          ? Bundles.decodeBare(conversation, content)
          : SaltedMessage.allOf(signed(NO_ROOT));
    } catch (MalformedException e) {
      throw damaged(e);
    }
  }

  /** Returns the content of a run of this form that has only some of its messages. */
  public ByteString contentOf(int[] indexes) {
    try {
      if (form == Form.SIGNED) {
        return Piece.of(Cutter.of(signed(NO_ROOT)), indexes).encoded();
      }
    } catch (MalformedException e) {
      throw damaged(e);
    }
    return Bundles.encodeBare(Arrays.stream(indexes).mapToObj(messages()::get).toList());
  }

  private Bundle signed(ByteString root) throws MalformedException {
    return Piece.under(Bundles.decode(content), root);
  }

  /**
   * Hashes the messages in {@code [from, to)}, and gives them their evidence.
   *
   * @param withRoots if false, each part's cutter has {@link #NO_ROOT} in place of its root
   *     signature
   */
  public List<Part> parts(int from, int to, KeyOrder keys, boolean withRoots) {
    Cutter own;
    try {
      own = form == Form.SIGNED ? Cutter.of(signed(withRoots ? rootSignature : NO_ROOT)) : null;
    } catch (MalformedException e) {
      throw damaged(e);
    }
    int ownRank = own == null ? -1 : keys.rank(origin, own.inspection().keyId());
    int[] ranks = blocks.stream().mapToInt(block -> keys.rank(origin, block.key())).toArray();
    // A seal under an earlier key than the message's own is a thief's.
    var sealing = new BitSet();
    for (int i = 0; i < ranks.length; i++) {
      BlockEvidence block = blocks.get(i);
      sealing.set(
          i,
          block.isCurrent()
              && ranks[i] > 1
              && (own == null
                  || keys.compareKeys(origin, own.inspection().keyId(), block.key()) <= 0));
    }
    Supplier<List<SaltedMessage>> messages = Suppliers.memoize(this::messages);
    List<Part> parts = new ArrayList<>(1);
    for (int start = from, end; start < to; start = end) {
      Source source = sourceOf(start, ownRank, ranks, sealing);
      BlockEvidence block = source.block;
      end = start + 1;
      while (end < to
          && sourceOf(end, ownRank, ranks, sealing).equals(source)
          && (block == null
              || block.placeOf(positionOf(end)) > block.placeOf(positionOf(end - 1)))) {
        end++;
      }
      if (block != null) {
        Map<Long, SaltedMessage> byPlace = new HashMap<>();
        for (int i = start; i < end; i++) {
          byPlace.put(block.placeOf(positionOf(i)), messages.get().get(i));
        }
        Cutter cut = Cutter.ofWellFormed(block.cut(byPlace, withRoots));
        parts.add(new Part(start, end, cut, 0, block.rootSignature(), source.isSealed));
      } else if (own != null) {
        parts.add(new Part(start, end, own, start, rootSignature, source.isSealed));
      } else {
        throw damaged(null);
      }
    }
    return parts;
  }

  private Source sourceOf(int index, int ownRank, int[] ranks, BitSet sealing) {
    BlockEvidence best = null;
    // Under void keys a block is the better evidence, since its seal may have a timestamp.
    int bestRank = ownRank == 0 ? -1 : ownRank;
    boolean isSealed = false;
    for (int i = 0; i < ranks.length; i++) {
      BlockEvidence block = blocks.get(i);
      if (block.placeOf(positionOf(index)) >= 0) {
        isSealed |= sealing.get(i);
        if (ranks[i] > bestRank) {
          best = block;
          bestRank = ranks[i];
        }
      }
    }
    return new Source(best, isSealed);
  }

  private static IllegalStateException damaged(@Nullable MalformedException cause) {
    return new IllegalStateException("a run in the store is damaged", cause);
  }
}
