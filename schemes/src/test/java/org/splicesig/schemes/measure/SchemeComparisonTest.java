package org.splicesig.schemes.measure;

import static org.assertj.core.api.Assertions.assertThat;

import java.security.SecureRandom;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.splicesig.SigningKey;
import org.splicesig.schemes.ResearchKeys;
import org.splicesig.schemes.internal.key.ResearchSigner;
import org.splicesig.schemes.internal.scra.ScraScheme;

class SchemeComparisonTest {
  private final SchemeComparison comparison = new SchemeComparison();

  @Test
  void hasARowForEachFastScheme() {
    assertThat(comparison.select(List.of()))
        .containsAll(
            ResearchKeys.names().stream()
                .filter(name -> name.matches("(rabin|elgamal|e?ffs|scra)-.*"))
                .toList());
    assertThat(comparison.select(List.of("EFFS_128_1", "rsa", "rsa-2048")))
        .containsExactly("rsa-2048", "rsa-3072", "effs-128-1");
  }

  @Test
  void sharesAnAggregateOrASampleAmongItsMessages() {
    SigningKey key = ResearchSigner.generate(new ScraScheme(512, 2), new SecureRandom());
    SchemeTrial aggregated = KeyTrials.aggregated(key, 100);
    SchemeTrial sampled = KeyTrials.sampled(key, 0.1);

    assertThat(aggregated.signatureBytes()).isEqualTo(0.64);
    assertThat(sampled.signatureBytes()).isBetween(5.0, 8.0);
    assertThat(List.of(aggregated, sampled))
        .allMatch(trial -> trial.sign().test(0) && trial.verify().test(0));
  }

  @Test
  void givesEachRatioWhoseRowsWereTimed() {
    var standings =
        new ComparisonResults(
            List.of(
                new ComparisonResults.Row("rsa-3072", 3000, 80, 384),
                new ComparisonResults.Row("scra-3072-32", 250, 100, 384)));

    assertThat(standings.text())
        .containsPattern("scra-3072-32 +250.0 +100.0 +384  forgeable\n")
        .containsPattern("scra-3072-32 signs, to rsa-3072 +12.0 +6.8\n")
        .doesNotContain("effs", "aggregate");
  }
}
