package org.splicesig.internal.verify;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyResolver;
import org.splicesig.KeyStatus;

/** One call to the application's resolver, with each exception made an answer. */
final class ResolverCall {
  private ResolverCall() {}

  /** A key's status, which is unknown if there is a {@code failure} to tell of. */
  record Answer(KeyStatus status, @Nullable String failure) {
    static Answer failed(String why) {
      return new Answer(KeyStatus.unknown(), why);
    }
  }

  /** Gives the answer to {@code done}, or an error to {@code endQueue}, on any thread. */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes are passed on.
  static void start(
      KeyResolver resolver, KeyLookups.Name name, Consumer<Answer> done, Consumer<Error> endQueue) {
    CompletableFuture.completedFuture(name)
        .thenCompose(unused -> resolver.resolve(name.origin(), name.keyId()))
        .thenApply(status -> answer(name, status))
        .whenComplete(
            (answer, thrown) -> {
              if (thrown == null) {
                done.accept(answer);
              } else if (causeOf(thrown) instanceof Error error) {
                endQueue.accept(error);
              } else {
                done.accept(Answer.failed("the lookup failed with " + causeOf(thrown)));
              }
            });
  }

  private static Answer answer(KeyLookups.Name name, @Nullable KeyStatus status) {
    if (status == null) {
      return Answer.failed("the lookup gave null");
    }
    if (status instanceof KeyStatus.Trusted trusted && !trusted.key().id().equals(name.keyId())) {
      return Answer.failed("the lookup gave the key " + trusted.key().id());
    }
    return new Answer(status, null);
  }

  private static Throwable causeOf(Throwable thrown) {
    return thrown instanceof CompletionException && thrown.getCause() != null
        ? thrown.getCause()
        : thrown;
  }
}
