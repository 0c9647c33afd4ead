package org.splicesig.internal.verify;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import org.jspecify.annotations.Nullable;
import org.splicesig.VerifyingKey;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.value.Anchor;
import org.splicesig.internal.value.Proof;

/**
 * Root checks that passed, within a bound in bytes. It answers only for the same checkpoint,
 * signature and key, so it can never change a standalone verdict. Thread-safe.
 */
final class PassedChecks {
  private static final int ENTRY_BYTES = 600;

  private final Cache<Checkpoint, Anchor> passed;

  PassedChecks(long bytes) {
    passed =
        CacheBuilder.newBuilder()
            .maximumWeight(bytes)
            .<Checkpoint, Anchor>weigher(
                (checkpoint, anchor) ->
                    ENTRY_BYTES
                        + checkpoint.tree().origin().length()
                        + anchor.rootSignature().length)
            .build();
  }

  @Nullable Anchor find(Proof proof, VerifyingKey key) {
    Anchor anchor = passed.getIfPresent(proof.claim());
    return anchor != null
            && proof.fields().hasRootSignature(anchor.rootSignature())
            && anchor.wasCheckedWith(key)
        ? anchor
        : null;
  }

  Anchor add(RootCheck check) {
    Anchor anchor = check.anchor();
    passed.put(check.checkpoint(), anchor);
    return anchor;
  }
}
