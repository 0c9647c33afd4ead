package org.splicesig.internal.verify;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.splicesig.KeyResolver;
import org.splicesig.KeyStatus;

/** One call to the application's resolver, with each way that it can go wrong made an answer. */
final class ResolverCall {
  private ResolverCall() {}

  /** Gives {@code done} the key's status, and what to say if it is unknown. */
  @SuppressWarnings("FutureReturnValueIgnored") // Both outcomes go to done.
  static void start(
      KeyResolver resolver, KeyLookups.Name name, BiConsumer<KeyStatus, String> done) {
    CompletableFuture.completedFuture(name)
        .thenCompose(unused -> resolver.resolve(name.origin(), name.keyId()))
        .whenComplete(
            (status, failure) -> {
              KeyStatus unknown = KeyStatus.Untrusted.UNKNOWN;
              if (failure != null) {
                Throwable cause =
                    failure instanceof CompletionException ? failure.getCause() : null;
                done.accept(unknown, "the lookup failed with " + (cause == null ? failure : cause));
              } else if (status instanceof KeyStatus.Trusted trusted
                  && !trusted.key().id().equals(name.keyId())) {
                done.accept(unknown, "the lookup gave the key " + trusted.key().id());
              } else {
                done.accept(status == null ? unknown : status, "the lookup found none");
              }
            });
  }
}
