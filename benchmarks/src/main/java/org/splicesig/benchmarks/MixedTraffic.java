package org.splicesig.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionStage;
import java.util.stream.IntStream;
import org.splicesig.Message;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.splice.SplicedSigner;

/**
 * A server's traffic: 1,000 conversations in random order, each of which is with one of 20 peers.
 */
final class MixedTraffic {
  static final int PEERS = 20;
  private static final int COUNT = 1000;

  private final byte[][] messages = Workload.messages();
  private final String[] names =
      IntStream.range(0, COUNT).mapToObj(i -> "room-" + i).toArray(String[]::new);
  private final SpliceHint[] peers =
      IntStream.range(0, PEERS)
          .mapToObj(i -> SpliceHint.of("peer-" + i + ".example"))
          .toArray(SpliceHint[]::new);

  /** The conversation of each message of a tree. */
  private final int[] order = new Random(3).ints(Workload.TREE, 0, COUNT).toArray();

  /** Submits the batch that starts at a message of the tree, and has it signed. */
  List<CompletionStage<SignedMessage>> sign(SignQueue.Manual signer, int first) {
    List<CompletionStage<SignedMessage>> results = new ArrayList<>(messages.length);
    for (int i = 0; i < messages.length; i++) {
      int conversation = order[first + i];
      results.add(
          signer.submit(Message.of(messages[i], names[conversation]), peers[conversation % PEERS]));
    }
    Workload.drain(signer);
    return results;
  }

  /** Signs one full tree, and returns what the first so many peers get of it. */
  Workload.Arrival[] signTree(SigningKey key, int receivers) {
    List<Workload.Arrival> arrivals = new ArrayList<>();
    try (SignQueue.Manual signer = SplicedSigner.builder(Workload.ORIGIN, key).manual()) {
      for (int first = 0; first < Workload.TREE; first += Workload.BATCH) {
        List<CompletionStage<SignedMessage>> signed = sign(signer, first);
        for (int i = 0; i < signed.size(); i++) {
          int conversation = order[first + i];
          if (conversation % PEERS < receivers) {
            byte[] signature = signed.get(i).toCompletableFuture().join().signature();
            arrivals.add(new Workload.Arrival(messages[i], names[conversation], signature));
          }
        }
      }
    }
    return arrivals.toArray(new Workload.Arrival[0]);
  }
}
