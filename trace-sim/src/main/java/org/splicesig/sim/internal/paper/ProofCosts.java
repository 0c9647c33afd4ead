package org.splicesig.sim.internal.paper;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletionStage;
import java.util.function.DoubleConsumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.sim.internal.cost.Costs;
import org.splicesig.sim.internal.cost.DigestKey;
import org.splicesig.sim.internal.cost.ManualQueues;
import org.splicesig.sim.internal.cost.Stopwatch;
import org.splicesig.splice.SigningMode;

/** Figures 9 and 10: the time and size of a proof as its tree grows, on this machine. */
public final class ProofCosts {
  private static final List<Integer> LEAVES = List.of(4, 16, 64, 256, 1024, 4096, 16_384, 100_000);
  private static final int SPLICED_BATCH = 16;
  private static final int ROOT_SIGNATURE = 32;
  private static final int HASH = 32;
  private static final Message MESSAGE = Message.of(new byte[64]);

  /**
   * Means over a tree's messages.
   *
   * @param generateUs a message's share of building the tree, and writing its signature
   * @param verifyUs reading a signature and hashing up to its roots
   * @param bytes of a signature, without the root signature
   * @param paperUs for either, at the two sizes where the paper's text gives it
   * @param paperBytes the log n or 2 log n hashes that its text gives
   */
  public record ProofRow(
      String mode,
      int leaves,
      double generateUs,
      double verifyUs,
      double bytes,
      @Nullable Double paperUs,
      double paperBytes) {}

  private ProofCosts() {}

  /** Spends at least {@code each} on each time. */
  public static List<ProofRow> measure(Duration each, DoubleConsumer progress) {
    List<ProofRow> rows = new ArrayList<>();
    for (SigningMode mode : List.of(SigningMode.MERKLE, SigningMode.SPLICED)) {
      for (int leaves : LEAVES) {
        progress.accept(rows.size() / (2.0 * LEAVES.size()));
        rows.add(measure(mode, leaves, each));
      }
    }
    return rows;
  }

  private static ProofRow measure(SigningMode mode, int leaves, Duration each) {
    boolean merkle = mode == SigningMode.MERKLE;
    int batch = merkle ? leaves : Math.min(SPLICED_BATCH, leaves / 2);
    try (SignQueue.Manual signer =
        mode.builder("paper.example", DigestKey.of(ROOT_SIGNATURE))
            .checkRoots(false)
            .maxBatch(batch)
            .maxMessages(leaves)
            .maxBytes(Long.MAX_VALUE)
            .treeSize(leaves)
            .manual()) {
      List<Outgoing> messages = Collections.nCopies(leaves, Outgoing.of(MESSAGE));

      List<SignedMessage> tree = sign(signer, messages);
      boolean published = leaves == (merkle ? 256 : 100_000);
      return new ProofRow(
          mode.toString(),
          leaves,
          Stopwatch.time(each, () -> sign(signer, messages)) / leaves / 1e3,
          Stopwatch.time(each, () -> tree.forEach(ProofCosts::hashProof)) / leaves / 1e3,
          tree.stream().mapToInt(SignedMessage::signatureLength).average().orElseThrow()
              - ROOT_SIGNATURE,
          published ? Costs.PAPER_PROOF.of(mode) / 1e3 : null,
          (merkle ? 1 : 2) * HASH * Math.log(leaves) / Math.log(2));
    }
  }

  private static List<SignedMessage> sign(SignQueue.Manual signer, List<Outgoing> messages) {
    CompletionStage<SignedBatch> signed = signer.submitAll(messages);
    ManualQueues.drain(signer);
    return signed.toCompletableFuture().join().split();
  }

  private static void hashProof(SignedMessage signed) {
    try {
      signed.inspect();
    } catch (MalformedException e) {
      throw new IllegalStateException("the library cannot read its own signature", e);
    }
  }
}
