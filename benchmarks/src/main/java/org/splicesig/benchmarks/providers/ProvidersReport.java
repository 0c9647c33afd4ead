package org.splicesig.benchmarks.providers;

import static java.util.Locale.ROOT;

import com.google.common.base.Ascii;
import com.google.common.collect.Table;
import com.google.common.collect.TreeBasedTable;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.splicesig.Algorithm;
import org.splicesig.benchmarks.providers.Timing.Operation;

/** Prints BouncyCastle's time for each root operation, and how many times as fast the rest are. */
public final class ProvidersReport {
  private static final int WARM_UP_TURNS = 4;
  private static final int TURNS = 5;

  private ProvidersReport() {}

  public static void main(String[] args) throws GeneralSecurityException, IOException {
    List<Algorithm> algorithms;
    try {
      algorithms =
          args.length == 0
              ? List.of(Algorithm.values())
              : Stream.of(args).map(Algorithm::parse).toList();
    } catch (IllegalArgumentException e) {
      System.err.println(e.getMessage());
      System.exit(2);
      return;
    }
    System.out.println("Java " + Runtime.version() + ". Microseconds, then speed as a ratio.");
    row("", "", Stream.of(RootProvider.values()).map(RootProvider::toString).toList());
    List<Algorithm> javaOnly = new ArrayList<>();
    for (Algorithm algorithm : algorithms) {
      Map<RootProvider, RootProvider.Key> keys = new EnumMap<>(RootProvider.class);
      add(keys, algorithm, RootProvider.CORRETTO, RootProvider.CONSCRYPT);
      if (keys.isEmpty()) {
        javaOnly.add(algorithm);
      } else {
        add(keys, algorithm, RootProvider.BOUNCYCASTLE, RootProvider.SPLICESIG);
        print(algorithm, measure(keys));
      }
    }
    List<String> firstUse = new ArrayList<>();
    for (RootProvider contender : RootProvider.values()) {
      firstUse.add(String.format(ROOT, "%.0f ms", FirstUse.medianMillis(contender)));
    }
    row("first use", "", firstUse);
    if (!javaOnly.isEmpty()) {
      System.out.println("Neither native provider has " + javaOnly);
    }
  }

  private static void add(
      Map<RootProvider, RootProvider.Key> keys, Algorithm algorithm, RootProvider... contenders)
      throws GeneralSecurityException {
    for (RootProvider contender : contenders) {
      contender.generate(algorithm).ifPresent(key -> keys.put(contender, key));
    }
  }

  /** The keys take turns, so that a machine whose speed drifts slows them alike. */
  private static Table<Operation, RootProvider, Timing> measure(
      Map<RootProvider, RootProvider.Key> keys) throws GeneralSecurityException {
    Table<Operation, RootProvider, Timing> timings = TreeBasedTable.create();
    for (Operation operation : Operation.values()) {
      for (var key : keys.entrySet()) {
        timings.put(operation, key.getKey(), new Timing(key.getValue(), operation));
      }
    }
    for (int turn = -WARM_UP_TURNS; turn < TURNS; turn++) {
      for (Timing timing : timings.values()) {
        timing.takeTurn(turn >= 0);
      }
    }
    return timings;
  }

  private static void print(Algorithm algorithm, Table<Operation, RootProvider, Timing> timings) {
    for (Operation operation : Operation.values()) {
      Map<RootProvider, Timing> row = timings.row(operation);
      double base = row.get(RootProvider.BOUNCYCASTLE).medianMicros();
      List<String> cells = new ArrayList<>(List.of(String.format(ROOT, "%,.0f", base)));
      for (RootProvider other :
          List.of(RootProvider.CORRETTO, RootProvider.CONSCRYPT, RootProvider.SPLICESIG)) {
        Timing timing = row.get(other);
        cells.add(timing == null ? "-" : String.format(ROOT, "%.2f", base / timing.medianMicros()));
      }
      row(algorithm.toString(), Ascii.toLowerCase(operation.name()), cells);
    }
  }

  private static void row(String algorithm, String operation, List<String> cells) {
    System.out.printf(
        ROOT,
        "%-18s %-7s %13s %10s %10s %10s%n",
        Stream.concat(Stream.of(algorithm, operation), cells.stream()).toArray());
  }
}
