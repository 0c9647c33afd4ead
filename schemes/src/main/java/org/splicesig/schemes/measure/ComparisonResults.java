package org.splicesig.schemes.measure;

import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** What a {@link SchemeComparison} found, held against what the papers did. */
public record ComparisonResults(List<Row> rows) {
  /** The times and the size for one message. */
  public record Row(String name, double signMicros, double verifyMicros, double signatureBytes) {}

  private enum Work {
    SIGNS(Row::signMicros),
    VERIFIES(Row::verifyMicros);

    @SuppressWarnings("ImmutableEnumChecker") // An accessor has no state.
    private final ToDoubleFunction<Row> micros;

    Work(ToDoubleFunction<Row> micros) {
      this.micros = micros;
    }
  }

  /** A paper has {@code scheme} doing this work {@code factor} times as fast as {@code peer}. */
  private record Claim(String scheme, Work work, String peer, double factor) {}

  // Each factor is the peer's milliseconds over the scheme's: from Wong and Lam's Table 8 at 1,024
  // bits and their Tables 3 and 6 at 512, and from Katsis, Singla and Bertino's Table 1.
  private static final List<Claim> CLAIMS =
      List.of(
          new Claim("effs-128-1", Work.SIGNS, "rsa-2048", 79.4 / 8.2),
          new Claim("effs-128-1", Work.VERIFIES, "rsa-2048", 1.1 / 1.1),
          new Claim("effs-128-1", Work.SIGNS, "ffs-128-1", 38.5 / 8.2),
          new Claim("effs-128-1", Work.VERIFIES, "ffs-128-1", 37.3 / 1.1),
          new Claim("effs-128-1-table-4", Work.SIGNS, "ffs-128-1", 13.72 / 5.08),
          new Claim("effs-128-1-no-table", Work.SIGNS, "ffs-128-1", 13.72 / 9.78),
          new Claim("effs-32-4-level-1", Work.VERIFIES, "effs-32-4", 1.22 / 0.34),
          new Claim("rabin-2048", Work.SIGNS, "rsa-2048", 79.4 / 95.9),
          new Claim("rabin-2048", Work.VERIFIES, "rsa-2048", 1.1 / 0.56),
          new Claim("elgamal-2048", Work.SIGNS, "rsa-2048", 79.4 / 18.9),
          new Claim("elgamal-2048", Work.VERIFIES, "rsa-2048", 1.1 / 350.3),
          new Claim("scra-3072-32", Work.SIGNS, "rsa-3072", 1.49 / 0.22),
          new Claim("scra-3072-32-aggregate-100", Work.VERIFIES, "rsa-3072", 0.063 / 0.040));

  /** Returns the table, and each of the papers' ratios whose two rows are in it. */
  public String text() {
    StringBuilder text = new StringBuilder();
    text.append(line("%-28s %11s %11s %9s", "", "sign, µs", "verify, µs", "bytes"));
    for (Row row : rows) {
      text.append(
          line(
              "%-28s %,11.1f %,11.1f %,9.0f%s",
              row.name(),
              row.signMicros(),
              row.verifyMicros(),
              row.signatureBytes(),
              warning(row.name())));
    }
    text.append(
        line(
            "\nFigures are for one message of %d bytes. A spliced batch has %,d.",
            SchemeTrial.MESSAGE_BYTES, SplicedTrial.BATCH));
    String ratios =
        CLAIMS.stream().map(this::ratio).flatMap(Optional::stream).collect(Collectors.joining());
    if (!ratios.isEmpty()) {
      text.append(line("\n%-52s %8s %8s", "times as fast", "here", "paper")).append(ratios);
    }
    return text.toString();
  }

  private static String warning(String name) {
    if (name.startsWith("scra")) {
      return "  forgeable";
    }
    return name.contains("-level-") ? "  a hint, not a verdict" : "";
  }

  private Optional<String> ratio(Claim claim) {
    Optional<Double> own = micros(claim.scheme(), claim.work());
    Optional<Double> peer = micros(claim.peer(), claim.work());
    if (own.isEmpty() || peer.isEmpty()) {
      return Optional.empty();
    }
    String work = claim.work().name().toLowerCase(Locale.ROOT);
    String what = claim.scheme() + " " + work + ", to " + claim.peer();
    return Optional.of(line("%-52s %8.3g %8.2g", what, peer.get() / own.get(), claim.factor()));
  }

  private Optional<Double> micros(String name, Work work) {
    return rows.stream()
        .filter(row -> row.name().equals(name))
        .map(work.micros::applyAsDouble)
        .findFirst();
  }

  @SuppressWarnings("AnnotateFormatMethod") // The module does not read Error Prone's annotations.
  private static String line(String pattern, Object... values) {
    return String.format(Locale.ROOT, pattern, values) + "\n";
  }
}
