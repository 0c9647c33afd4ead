package org.splicesig.internal.sign;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.splicesig.Outgoing;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.internal.value.MessageValue;

/** One call's messages on their way through the queue, which may take them in several batches. */
abstract sealed class Submission<T> {
  final List<Outgoing> messages;
  final long bytes;
  final CompletableFuture<T> result = new CompletableFuture<>();

  /** How many messages the engine has taken. */
  int taken;

  /** How many messages are in batches that have ended. */
  int ended;

  private Submission(List<Outgoing> messages) {
    this.messages = messages;
    long total = 0;
    for (int i = 0; i < messages.size(); i++) {
      String problem = MessageValue.of(messages.get(i).message()).contextProblem();
      if (problem != null) {
        throw new IllegalArgumentException(problem);
      }
      total += weight(messages.get(i));
    }
    bytes = total;
  }

  static long weight(Outgoing outgoing) {
    return MessageValue.of(outgoing.message()).weight() + 32L * outgoing.hints().size();
  }

  /** Takes the next of its messages, which are {@code [from, to)} of a signed batch. */
  abstract void signed(SignedTree tree, int from, int to);

  static final class One extends Submission<SignedMessage> {
    One(Outgoing message) {
      super(List.of(message));
    }

    @Override
    void signed(SignedTree tree, int from, int to) {
      result.complete(tree.message(from));
    }
  }

  static final class Many extends Submission<SignedBatch> {
    private final SignedSlices slices = new SignedSlices();

    Many(List<Outgoing> messages) {
      super(List.copyOf(messages));
      if (this.messages.isEmpty()) {
        result.complete(slices);
      }
    }

    @Override
    void signed(SignedTree tree, int from, int to) {
      slices.add(tree, from, to);
      if (slices.size() == messages.size()) {
        result.complete(slices);
      }
    }
  }
}
