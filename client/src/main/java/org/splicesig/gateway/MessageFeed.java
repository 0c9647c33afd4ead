package org.splicesig.gateway;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.function.BiConsumer;
import java.util.function.Predicate;
import org.splicesig.TrustedKeys;
import org.splicesig.Verdict;
import org.splicesig.Verifier;

/**
 * The messages of a conversation, or of all under a prefix, as they come. Immutable. Each
 * subscriber reads for itself from the feed's start, and is given each message once, in order.
 *
 * <p>A subscription holds at most one page beyond what was requested. After a break, or a restart
 * of the gateway, it goes on from its cursor; the first failure of a run is logged through {@link
 * System.Logger}. It never completes. It ends with {@code cancel}, or with {@code onError} for a
 * {@link GatewayException} that asking again would not cure, such as a 401 or a 410.
 *
 * <p>A subscriber is called on the client's threads, one call at a time, and may block.
 */
public final class MessageFeed implements Flow.Publisher<Published> {
  private final PageSource pages;
  private final PageRequest start;
  private final Predicate<Published> check;
  private final Executor executor;

  MessageFeed(PageSource pages, PageRequest start, Predicate<Published> check, Executor executor) {
    this.pages = pages;
    this.start = start;
    this.check = check;
    this.executor = executor;
  }

  /**
   * Returns a feed that checks every signature itself, and gives only what is valid under {@code
   * keys} as they then stand. So the gateway can forge nothing. It can still withhold, repeat or
   * reorder messages.
   *
   * @param rejected is given each other message, in its place in the order, and uses up no demand.
   *     If it throws, the subscription ends with that
   */
  public MessageFeed verifiedBy(TrustedKeys keys, BiConsumer<Published, Verdict> rejected) {
    requireNonNull(rejected);
    Verifier verifier = Verifier.of(keys);
    Predicate<Published> isValid =
        message -> {
          Verdict verdict = verifier.verify(message.signed());
          if (!verdict.isValid()) {
            rejected.accept(message, verdict);
          }
          return verdict.isValid();
        };
    return new MessageFeed(pages, start, check.and(isValid), executor);
  }

  /**
   * Returns this feed with its changes, as {@link GatewayClient#readChanges} has them. After {@link
   * #verifiedBy}, a message that is no longer valid goes to that handler, and an {@link Erased} is
   * given unchecked.
   */
  public Flow.Publisher<PageEntry> withChanges() {
    Predicate<PageEntry> passes =
        entry -> !(entry instanceof Published message) || check.test(message);
    return subscriber ->
        new FeedSubscription<>(pages::changes, start, passes, requireNonNull(subscriber), executor)
            .start();
  }

  @Override
  public void subscribe(Flow.Subscriber<? super Published> subscriber) {
    new FeedSubscription<>(pages::messages, start, check, requireNonNull(subscriber), executor)
        .start();
  }
}
