package org.splicesig.internal.sign;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.splicesig.Outgoing;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SpliceHint;
import org.splicesig.internal.value.Labels;
import org.splicesig.internal.value.MessageValue;
import org.splicesig.spi.Chain;

/** One call's messages on their way through the queue, which may take them in several batches. */
abstract sealed class Submission<T> extends Chain.Link<Submission<?>> {
  private static final int HINT_BYTES = 32;

  final int size;

  /** The memory that it is charged until all its messages have ended. */
  final long bytes;

  final CompletableFuture<T> result = new CompletableFuture<>();

  /** How many messages the engine has taken. */
  int taken;

  /** How many messages are in batches that have ended. */
  int ended;

  private Submission(int size, long bytes) {
    this.size = size;
    this.bytes = bytes;
  }

  /** Returns a message's weight, or throws if it cannot be signed. */
  private static long weigh(Outgoing outgoing) {
    MessageValue message = MessageValue.of(outgoing.message());
    String problem = message.contextProblem();
    if (problem != null) {
      throw new IllegalArgumentException(problem);
    }
    long bytes = message.weight();
    List<SpliceHint> hints = outgoing.hints();
    for (int i = 0; i < hints.size(); i++) {
      bytes += HINT_BYTES + Labels.weigh(hints.get(i).key());
    }
    return bytes;
  }

  static long weighAll(List<Outgoing> messages) {
    return messages.stream().mapToLong(Submission::weigh).sum();
  }

  abstract Outgoing message(int index);

  /** Takes the next of its messages, which are {@code [from, to)} of a signed batch. */
  abstract void signed(SignedTree tree, int from, int to);

  static final class One extends Submission<SignedMessage> {
    private final Outgoing message;

    One(Outgoing message) {
      super(1, weigh(message));
      this.message = message;
    }

    @Override
    Outgoing message(int index) {
      return message;
    }

    @Override
    void signed(SignedTree tree, int from, int to) {
      result.complete(tree.message(from));
    }
  }

  static final class Many extends Submission<SignedBatch> {
    private final SignedSlices slices = new SignedSlices();

    private final List<Outgoing> messages;

    /** Takes a list that nobody changes. */
    Many(List<Outgoing> messages) {
      super(messages.size(), weighAll(messages));
      this.messages = messages;
      if (messages.isEmpty()) {
        result.complete(slices);
      }
    }

    @Override
    Outgoing message(int index) {
      return messages.get(index);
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
