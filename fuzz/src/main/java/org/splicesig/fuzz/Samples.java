package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.splicesig.Algorithm;
import org.splicesig.Bundle;
import org.splicesig.Inspection;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignQueue;
import org.splicesig.SignedBatch;
import org.splicesig.SignedMessage;
import org.splicesig.SigningKey;
import org.splicesig.SpliceHint;
import org.splicesig.TrustedKeys;
import org.splicesig.sim.internal.cost.SeededRandom;
import org.splicesig.splice.SigningMode;

/**
 * Messages and bundles that the product signed from a fixed seed, and all that their key signed.
 */
public final class Samples {
  static final String ORIGIN = "a.example";
  static final SigningKey KEY = key(1);
  static final TrustedKeys TRUSTED = TrustedKeys.of(ORIGIN, KEY.verifyingKey());

  private static final int[] BATCHES = {1, 2, 1, 5, 3, 1, 7};

  final List<SignedMessage> messages = new ArrayList<>();
  final List<Bundle> bundles = new ArrayList<>();

  /** The root signature of each checkpoint. Ed25519 has no second one that a stranger can make. */
  private final Map<String, ByteString> roots = new HashMap<>();

  /** Returns the first message of {@link #ofEveryMode}: the text "0.0", in the empty context. */
  public static SignedMessage first() throws MalformedException {
    return ofEveryMode().messages.get(0);
  }

  /** Returns samples of every mode. */
  static Samples ofEveryMode() throws MalformedException {
    return new Samples()
        .sign(SigningMode.SPLICED, KEY, BATCHES)
        .sign(SigningMode.MERKLE, KEY, 3, 4)
        .sign(SigningMode.SIMPLE, KEY, 1);
  }

  /** Returns the spliced tree of {@link #ofEveryMode}, grown by {@code key} a little further. */
  static Samples extended(SigningKey key) throws MalformedException {
    int[] batches = IntStream.concat(IntStream.of(BATCHES), IntStream.of(2, 1, 3)).toArray();
    return new Samples().sign(SigningMode.SPLICED, key, batches);
  }

  /**
   * Returns a tree that the true key began as that of {@link #ofEveryMode}, and went on otherwise.
   */
  static Samples forked() throws MalformedException {
    return new Samples().sign(SigningMode.SPLICED, KEY, 1, 2, 1, 2, 3, 3);
  }

  static SigningKey key(int seed) {
    return SigningKey.generate(Algorithm.ED25519, new SeededRandom(seed));
  }

  /** The seed fixes the tree's id and its salts, so equal batches give equal leaves. */
  private Samples sign(SigningMode mode, SigningKey key, int... batches) throws MalformedException {
    try (SignQueue.Manual signer =
        mode.builder(ORIGIN, key).random(new SeededRandom(mode.name().hashCode())).manual()) {
      for (int batch = 0; batch < batches.length; batch++) {
        List<Outgoing> outgoing = new ArrayList<>();
        for (int i = 0; i < batches[batch]; i++) {
          Message message = Message.of((batch + "." + i).getBytes(UTF_8), i < 2 ? "" : "café");
          outgoing.add(Outgoing.of(message, SpliceHint.of((batch + i) % 3)));
        }
        add(signAll(signer, outgoing));
      }
    }
    return this;
  }

  static SignedBatch signAll(SignQueue.Manual signer, List<Outgoing> outgoing) {
    CompletableFuture<SignedBatch> signed = signer.submitAll(outgoing).toCompletableFuture();
    while (!signed.isDone()) {
      signer.process();
    }
    return signed.join();
  }

  private void add(SignedBatch batch) throws MalformedException {
    messages.addAll(batch.split());
    bundles.addAll(batch.bundles());
    for (SpliceHint hint : List.of(SpliceHint.of(0), SpliceHint.of(1))) {
      bundles.addAll(batch.bundlesByHint().getOrDefault(hint, List.of()));
    }
    Inspection claim = batch.cut(0).inspect();
    roots.put(claim.checkpoint(), ByteString.copyFrom(claim.rootSignature()));
  }

  /** Returns the verdict that format 1 gives a well-formed signature, with no use of the key. */
  String verdict(Reference claim) {
    if (!claim.origin().equals(ORIGIN) || !claim.keyId().equals(KEY.verifyingKey().id())) {
      return "unknown-key";
    }
    return claim.fields().getRootSignature().equals(roots.get(claim.checkpoint()))
        ? "valid"
        : "invalid";
  }
}
