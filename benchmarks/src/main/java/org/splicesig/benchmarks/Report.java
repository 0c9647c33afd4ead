package org.splicesig.benchmarks;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The figures of one run, each held against a peer of the same run.
 *
 * @param provider what did the root operations
 */
record Report(String provider, Map<String, Figure> figures) {
  /** A median, and the range of the samples that it comes from. */
  record Figure(double median, double least, double most) {
    static Figure of(double value) {
      return new Figure(value, value, value);
    }
  }

  /** What a member's figure counts, and whether its target is a floor or a ceiling. */
  private enum Unit {
    RATE("/s", "%,.0f"),
    MICROS("us", "%.1f"),
    BYTES("B", "%.1f");

    final String symbol;
    final String format;

    Unit(String symbol, String format) {
      this.symbol = symbol;
      this.format = format;
    }

    boolean meets(double value, double target) {
      return this == RATE ? value >= target : value <= target;
    }
  }

  /** A member, whose target is a multiple of its peer if it has one. A target of 0 is none. */
  private record Member(String name, Unit unit, @Nullable String peer, double target) {}

  private static final List<Member> MEMBERS =
      List.of(
          new Member("hash_floor", Unit.RATE, null, 0),
          new Member("peer_sign", Unit.RATE, null, 0),
          new Member("peer_verify", Unit.RATE, null, 0),
          new Member("sign_mixed", Unit.RATE, "hash_floor", 0.6),
          new Member("verify_mixed", Unit.RATE, "hash_floor", 0.55),
          new Member("verify_one_peer", Unit.RATE, "hash_floor", 0.3),
          new Member("sign", Unit.RATE, "hash_floor", 0.6),
          new Member("verify", Unit.RATE, "hash_floor", 0.6),
          new Member("sign_ml_dsa", Unit.RATE, "peer_sign", 3),
          new Member("verify_ml_dsa", Unit.RATE, "peer_verify", 15),
          new Member("verify_sparse", Unit.RATE, "peer_verify", 8),
          new Member("sign_two_cores", Unit.RATE, "sign", 1.5),
          new Member("verify_two_cores", Unit.RATE, "verify", 1.5),
          new Member("sign_bundled", Unit.RATE, "peer_sign", 7),
          new Member("verify_bundled", Unit.RATE, "peer_verify", 30),
          new Member("bundled_bytes", Unit.BYTES, null, 25),
          new Member("root_us", Unit.MICROS, null, 0),
          new Member("idle_us", Unit.MICROS, "root_us", 2),
          new Member("root_ml_dsa_us", Unit.MICROS, null, 0),
          new Member("idle_ml_dsa_us", Unit.MICROS, "root_ml_dsa_us", 2));

  private Figure figure(String name) {
    Figure figure = figures.get(name);
    if (figure == null) {
      throw new IllegalStateException("the run did not measure " + name);
    }
    return figure;
  }

  String json() {
    return MEMBERS.stream()
        .map(
            member ->
                format(
                    "  \"%s\": " + member.unit().format.replace(",", ""),
                    member.name(),
                    figure(member.name()).median()))
        .collect(Collectors.joining(",\n", "{\n", "\n}\n"));
  }

  String table() {
    List<String> lines = new ArrayList<>();
    lines.add("JDK " + Runtime.version().feature() + ", root operations on " + provider);
    MEMBERS.forEach(member -> lines.add(row(member).stripTrailing()));
    return String.join("\n", lines) + "\n";
  }

  private String row(Member member) {
    Figure figure = figure(member.name());
    Unit unit = member.unit();
    String range =
        figure.least() == figure.most()
            ? ""
            : format("(" + unit.format + " to " + unit.format + ")", figure.least(), figure.most());
    String row =
        format(
            "%-16s %10s %-2s %-24s",
            member.name(), format(unit.format, figure.median()), unit.symbol, range);
    if (member.target() == 0) {
      return row;
    }
    String peer = member.peer();
    double value = peer == null ? figure.median() : figure.median() / figure(peer).median();
    return row
        + format(
            " %-23s target %5.2f  %s",
            peer == null ? "" : format("%6.2f x %s", value, peer),
            member.target(),
            unit.meets(value, member.target()) ? "met" : "MISSED");
  }

  @SuppressWarnings("AnnotateFormatMethod") // Some formats are put together from a unit's.
  private static String format(String format, Object... values) {
    return String.format(Locale.ROOT, format, values);
  }
}
