package org.splicesig.schemes.measure;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.ObjDoubleConsumer;
import java.util.function.Supplier;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.schemes.Effs;
import org.splicesig.schemes.ResearchKeys;

/**
 * The fast-signing schemes, a standard algorithm of each family, and spliced signatures, as rows to
 * be timed here or by JMH. A key is made when a row first needs it. For one thread.
 */
public final class SchemeComparison {
  private final Map<String, Supplier<SchemeTrial>> rows = new LinkedHashMap<>();
  private final Map<String, SigningKey> keys = new HashMap<>();

  /** Lists the rows, and makes no key yet. */
  public SchemeComparison() {
    each("ed25519", "ecdsa-p256", "rsa-2048", "rsa-3072", "dsa-2048");
    each("ml-dsa-65", "slh-dsa-sha2-128f");
    each("rabin-2048", "elgamal-2048", "ffs-128-1", "effs-128-1");
    variant("effs-128-1", "table-4", key -> KeyTrials.each(Effs.withTableBits(key, 4)));
    variant("effs-128-1", "no-table", key -> KeyTrials.each(Effs.withTableBits(key, 1)));
    each("effs-64-2", "effs-32-4");
    variant("effs-32-4", "level-1", KeyTrials::firstLevel);
    each("scra-3072-32");
    variant("scra-3072-32", "aggregate-100", key -> KeyTrials.aggregated(key, 100));
    variant("scra-3072-32", "sample-10", key -> KeyTrials.sampled(key, 0.1));
    each("scra-2048-64");
    for (String root : List.of("ed25519", "rsa-2048", "ml-dsa-65", "effs-128-1")) {
      rows.put("spliced-" + root, () -> SplicedTrial.of(key(root)));
    }
  }

  private void each(String... algorithms) {
    for (String algorithm : algorithms) {
      rows.put(algorithm, () -> KeyTrials.each(key(algorithm)));
    }
  }

  private void variant(String algorithm, String suffix, Function<SigningKey, SchemeTrial> trial) {
    rows.put(algorithm + "-" + suffix, () -> trial.apply(key(algorithm)));
  }

  private SigningKey key(String algorithm) {
    return keys.computeIfAbsent(
        algorithm,
        name ->
            ResearchKeys.lookUp(name).isPresent()
                ? ResearchKeys.generate(name)
                // Given its randomness, a key stays on BouncyCastle: Java is compared with Java.
                : SigningKey.generate(Algorithm.parse(name), new SecureRandom()));
  }

  /**
   * Returns the rows that {@code wanted} selects, or all if it is empty. A row's whole name selects
   * that row, and any other word the rows that begin with it, in any letter case.
   *
   * @throws IllegalArgumentException for a word that selects nothing
   */
  public List<String> select(List<String> wanted) {
    List<String> chosen = new ArrayList<>();
    for (String word : wanted.isEmpty() ? List.of("") : wanted) {
      String start = Ascii.toLowerCase(word.strip()).replace('_', '-');
      List<String> found =
          rows.containsKey(start)
              ? List.of(start)
              : rows.keySet().stream().filter(name -> name.startsWith(start)).toList();
      checkArgument(
          !found.isEmpty(),
          "no row begins with '%s'; choose from %s",
          word,
          String.join(", ", rows.keySet()));
      chosen.addAll(found);
    }
    return rows.keySet().stream().filter(chosen::contains).toList();
  }

  /** Makes the key and the inputs of a row that {@link #select} gave. */
  public SchemeTrial prepare(String name) {
    return requireNonNull(rows.get(name), name).get();
  }

  /**
   * Times the rows that {@link #select} gave, in turns on the calling thread.
   *
   * @param each the time for one row's signing, and again for its verifying
   * @param progress is told what is being done, and the share of that stage that is over
   */
  public ComparisonResults run(
      List<String> names, Duration each, ObjDoubleConsumer<String> progress) {
    InterleavedTimer timer = InterleavedTimer.onThisThread();
    List<Supplier<ComparisonResults.Row>> results = new ArrayList<>();
    for (String name : names) {
      progress.accept("preparing " + name, (double) results.size() / names.size());
      SchemeTrial trial = prepare(name);
      InterleavedTimer.Operation sign = timer.add(name + " sign", trial.messages(), trial.sign());
      InterleavedTimer.Operation verify =
          timer.add(name + " verify", trial.messages(), trial.verify());
      results.add(
          () ->
              new ComparisonResults.Row(
                  name, sign.micros(), verify.micros(), trial.signatureBytes()));
    }
    timer.run(each, done -> progress.accept("timing", done));
    return new ComparisonResults(results.stream().map(Supplier::get).toList());
  }
}
