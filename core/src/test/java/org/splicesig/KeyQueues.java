package org.splicesig;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CompletableFuture;

/** Uses a key as an application does: through a started queue and a verifier. */
final class KeyQueues {
  private static final String ORIGIN = "a.example";

  private KeyQueues() {}

  static SignQueue.Builder builder(SigningKey key) {
    return MerkleSigner.builder(ORIGIN, key);
  }

  static CompletableFuture<SignedMessage> submit(SignQueue queue) {
    return queue.submit(Message.of(KeyLab.DATA)).toCompletableFuture();
  }

  static void assertSigns(SigningKey key) {
    try (SignQueue queue = builder(key).start()) {
      assertSigns(queue, key);
    }
  }

  static void assertSigns(SignQueue queue, SigningKey key) {
    Verifier verifier = Verifier.of(TrustedKeys.of(ORIGIN, key.verifyingKey()));
    assertThat(verifier.verify(submit(queue).join()).name()).isEqualTo("valid");
    assertThat(queue.stats().keyFailing()).isFalse();
  }

  static void assertFails(SignQueue queue, String... causes) {
    assertThatThrownBy(() -> submit(queue).join())
        .cause()
        .isInstanceOf(SigningException.class)
        .hasMessageContainingAll(causes)
        .hasMessageNotContaining("\n");
    assertThat(queue.stats().keyFailing()).isTrue();
  }

  static void assertCannotStart(SigningKey key, String... causes) {
    assertThatThrownBy(() -> builder(key).start().close())
        .isInstanceOf(SigningException.class)
        .hasMessageContainingAll(causes)
        .hasMessageNotContaining("\n");
  }
}
