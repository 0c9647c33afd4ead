package org.splicesig.gateway;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.splicesig.QueueClosedException;
import org.splicesig.SignedMessage;

/**
 * Sends letters once each and in the order given, through breaks and restarts of the gateway. Safe
 * for any thread.
 *
 * <pre>{@code
 * try (Sender sender = client.sender()) {
 *   sender.send(Letter.of(Message.of(bytes, "room-7"))).thenAccept(signed -> markSent(signed.id()));
 * }
 * }</pre>
 *
 * <p>What is waiting goes as one request. After a failure that may pass, it is sent again with the
 * same ids, for as long as it takes; the first failure of a run is logged through {@link
 * System.Logger}. A letter that the gateway refuses for good fails alone, with its {@link
 * GatewayException}, and the others go on in their order.
 *
 * <p>Letters wait in memory only. To outlive a crash, give them {@linkplain Letter#withId ids} of
 * your own, and afterwards send again those whose stages had not completed.
 */
public final class Sender implements AutoCloseable {
  private static final Duration CLOSE_LIMIT = Duration.ofSeconds(30);

  private final SendLine line;

  Sender(SendLine line) {
    this.line = line;
  }

  /**
   * Takes a letter, and blocks only while the sender is full. The stage completes once the letter
   * is on the gateway's disk. To cancel it does not take the letter back.
   *
   * @throws IllegalArgumentException if its context holds half a surrogate pair
   * @throws QueueClosedException if the sender is closed first
   */
  public CompletionStage<SignedMessage> send(Letter letter) throws InterruptedException {
    var parcel = new SendLine.Parcel(List.of(letter));
    line.put(parcel);
    return stage(parcel);
  }

  /** Takes a letter as {@link #send} does, or returns nothing at once if the sender is full. */
  public Optional<CompletionStage<SignedMessage>> trySend(Letter letter) {
    var parcel = new SendLine.Parcel(List.of(letter));
    return line.offer(parcel) ? Optional.of(stage(parcel)) : Optional.empty();
  }

  private static CompletionStage<SignedMessage> stage(SendLine.Parcel parcel) {
    return parcel.result.thenApply(signed -> signed.get(0));
  }

  /** Closes as {@link #close(Duration)} does, within 30 s. */
  @Override
  public void close() {
    close(CLOSE_LIMIT);
  }

  /**
   * Takes no more letters, and returns once every stage has completed. After so long, or at an
   * interrupt, it fails the rest with {@link QueueClosedException}; those may have been sent.
   */
  public void close(Duration patience) {
    line.close(patience);
  }
}
