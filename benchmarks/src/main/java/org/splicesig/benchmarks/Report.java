package org.splicesig.benchmarks;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.util.Statistics;

/** The median rates of one run, in messages a second, each held against a peer of the same run. */
record Report(Map<String, ? extends Statistics> rates) {

  /** A member of the report, which must reach {@code factor} times {@code peer} if it has one. */
  record Member(String name, @Nullable String peer, double factor) {}

  static final List<Member> MEMBERS =
      List.of(
          new Member("hash_floor", null, 0),
          new Member("peer_sign", null, 0),
          new Member("peer_verify", null, 0),
          new Member("sign", "hash_floor", 0.4),
          new Member("verify", "hash_floor", 0.4),
          new Member("sign_ml_dsa", "peer_sign", 3),
          new Member("verify_ml_dsa", "peer_verify", 15),
          new Member("verify_sparse", "peer_verify", 5));

  private Statistics rate(String name) {
    Statistics rate = rates.get(name);
    if (rate == null) {
      throw new IllegalStateException("the run did not measure " + name);
    }
    return rate;
  }

  String json() {
    return MEMBERS.stream()
        .map(
            member ->
                "  \"" + member.name() + "\": " + Math.round(rate(member.name()).getPercentile(50)))
        .collect(Collectors.joining(",\n", "{\n", "\n}\n"));
  }

  String table() {
    return MEMBERS.stream().map(this::row).collect(Collectors.joining("\n", "", "\n"));
  }

  private String row(Member member) {
    Statistics rate = rate(member.name());
    String row =
        String.format(
            Locale.ROOT,
            "%-14s %,10.0f /s (%,9.0f to %,9.0f)",
            member.name(),
            rate.getPercentile(50),
            rate.getMin(),
            rate.getMax());
    if (member.peer() == null) {
      return row;
    }
    double ratio = rate.getPercentile(50) / rate(member.peer()).getPercentile(50);
    return row
        + String.format(
            Locale.ROOT,
            "  %6.2f x %-11s  target %5.2f  %s",
            ratio,
            member.peer(),
            member.factor(),
            ratio >= member.factor() ? "met" : "MISSED");
  }
}
