package org.splicesig.sim.internal.gateway;

import static java.util.concurrent.TimeUnit.MINUTES;

import com.google.common.collect.Lists;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.history.Seal;

/**
 * A gateway's rounds of seals. Only sizes matter here, so every leaf hash is zeros, and the peer's
 * seal also stands for that of the whole sequence.
 */
final class SealRounds {
  /** The default of {@code seal_after_seconds}. */
  private static final long AFTER_NANOS = MINUTES.toNanos(10);

  private static final int BUSY_MESSAGES = 32_768;

  /** A round is stored, and so sent, for so many conversations at a time. */
  private static final int SEALS_IN_BATCH = 64;

  private static final byte[] ZEROS = new byte[32];

  /** A root signature, which is kept for as long as a block has a seal under it. */
  private static final class SealRoot {
    int blocks;
  }

  /** One conversation's sequence. Its last block is sealed again each time that it grows. */
  private static final class Growth {
    final String name;
    long size;
    long sealed;
    int lastSealBytes;
    @Nullable SealRoot lastRoot;

    Growth(String name) {
      this.name = name;
    }
  }

  private record DueBlock(Growth sequence, long end) {}

  private final ModelKey key;
  private final LinkBytes link;
  private final StoreBytes store;
  private final int rootBytes;
  private final Map<String, Growth> sequences = new LinkedHashMap<>();
  private final List<Growth> withNews = new ArrayList<>();
  private long dueAt = Long.MAX_VALUE;
  private long unsealed;
  private long rounds;
  private long keptRoots;

  SealRounds(ModelKey key, LinkBytes link, StoreBytes store, int rootBytes) {
    this.key = key;
    this.link = link;
    this.store = store;
    this.rootBytes = rootBytes;
  }

  /** Notes that so many messages of a conversation were stored at a time. */
  void stored(String conversation, int messages, long time) {
    Growth sequence = sequences.computeIfAbsent(conversation, Growth::new);
    if (sequence.size == sequence.sealed) {
      withNews.add(sequence);
    }
    sequence.size += messages;
    unsealed += messages;
    dueAt = Math.min(dueAt, unsealed >= BUSY_MESSAGES ? time : time + AFTER_NANOS);
  }

  /** Has the round that is due by a time, if one is. */
  void runUntil(long time) {
    if (dueAt <= time) {
      seal(dueAt);
    }
  }

  /** Seals the last news, and counts what the store then keeps of seals. */
  void finish(long time) {
    if (unsealed > 0) {
      seal(time);
    }
    for (Growth sequence : sequences.values()) {
      store.conversation();
      if (sequence.lastRoot != null) {
        store.block(sequence.size, leaves(sequence.size), sequence.lastSealBytes);
      }
    }
    for (long i = 0; i < keptRoots; i++) {
      store.sealRoot();
    }
  }

  private void seal(long time) {
    List<DueBlock> blocks = new ArrayList<>();
    for (Growth sequence : withNews) {
      while (sequence.sealed < sequence.size) {
        long blockEnd = Seal.blockStart(sequence.sealed + 1) + Seal.BLOCK_LEAVES;
        sequence.sealed = Math.min(sequence.size, blockEnd);
        blocks.add(new DueBlock(sequence, sequence.sealed));
      }
    }
    List<SignedMessage> seals =
        key.sign(blocks.stream().map(SealRounds::unsigned).toList(), time).split();
    Lists.partition(seals, SEALS_IN_BATCH).forEach(batch -> link.seals(batch, rootBytes, time));
    SealRoot root = new SealRoot();
    root.blocks = blocks.size();
    keptRoots++;
    for (int i = 0; i < blocks.size(); i++) {
      keep(blocks.get(i), store.keptOf(seals.get(i)), root);
    }
    withNews.clear();
    unsealed = 0;
    dueAt = Long.MAX_VALUE;
    rounds++;
  }

  private void keep(DueBlock block, int sealBytes, SealRoot root) {
    Growth sequence = block.sequence();
    if (sequence.lastRoot != null && --sequence.lastRoot.blocks == 0) {
      keptRoots--;
    }
    boolean isFull = leaves(block.end()) == Seal.BLOCK_LEAVES;
    if (isFull) {
      store.block(block.end(), Seal.BLOCK_LEAVES, sealBytes);
    }
    sequence.lastRoot = isFull ? null : root;
    sequence.lastSealBytes = sealBytes;
  }

  private static Outgoing unsigned(DueBlock block) {
    return new Seal(block.sequence().name, GatewayModel.PEER, block.end(), ZEROS, Instant.EPOCH)
        .toSign(Collections.nCopies(leaves(block.end()), ZEROS));
  }

  private static int leaves(long blockEnd) {
    return (int) (blockEnd - Seal.blockStart(blockEnd));
  }

  long rounds() {
    return rounds;
  }
}
