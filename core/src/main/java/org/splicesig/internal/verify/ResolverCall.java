package org.splicesig.internal.verify;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.splicesig.KeyResolver;
import org.splicesig.KeyStatus;

/** One call to the application's resolver, with each way that it can go wrong made an answer. */
final class ResolverCall {
  private ResolverCall() {}

  /** A key's status, which is unknown if there is a {@code failure} to tell of. */
  record Answer(KeyStatus status, @Nullable String failure) {
    static Answer failed(String why) {
      return new Answer(KeyStatus.unknown(), why);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes go to done.
  static void start(
      KeyResolver resolver, KeyLookups.Name name, Consumer<Answer> done, Consumer<Error> onError) {
    CompletableFuture.completedFuture(name)
        .thenCompose(unused -> resolver.resolve(name.origin(), name.keyId()))
        .whenComplete(
            (status, failure) -> {
              if (failure != null && failure.getCause() instanceof Error error) {
                onError.accept(error);
              } else if (failure != null) {
                Throwable cause =
                    failure instanceof CompletionException ? failure.getCause() : null;
                done.accept(
                    Answer.failed("the lookup failed with " + (cause == null ? failure : cause)));
              } else if (status == null) {
                done.accept(Answer.failed("the lookup gave null"));
              } else if (status instanceof KeyStatus.Trusted trusted
                  && !trusted.key().id().equals(name.keyId())) {
                done.accept(Answer.failed("the lookup gave the key " + trusted.key().id()));
              } else {
                done.accept(new Answer(status, null));
              }
            });
  }
}
