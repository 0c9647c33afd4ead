package org.splicesig.sim.internal.cost;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.Optional;
import java.util.function.DoubleConsumer;
import org.splicesig.sim.KeySpec;

/**
 * Keeps what was measured, in a file for each algorithm, platform and provider. No two measurements
 * agree exactly, so without it the same seed would not give the same run.
 */
public final class CostStore {

  private final ObjectMapper json = new ObjectMapper();
  private final Path directory;
  private final Duration each;

  /** Makes a store whose measurements spend at least {@code each} on a figure. */
  public CostStore(Path directory, Duration each) {
    this.directory = directory;
    this.each = each;
  }

  /** Returns the costs that {@code key} names, before the times that it gives itself. */
  public Costs costs(KeySpec key, DoubleConsumer progress) {
    Path file =
        directory.resolve(
            "costs-%s-%s-java%d.json"
                .formatted(
                    RealKeys.withProvider(key.algorithm()),
                    System.getProperty("os.arch"),
                    Runtime.version().feature()));
    return switch (key.costs()) {
      case PAPER -> Costs.paper(key.algorithm());
      case MACHINE -> read(file).orElseGet(() -> measure(key.algorithm(), file, progress));
      case REMEASURE -> measure(key.algorithm(), file, progress);
    };
  }

  private Optional<Costs> read(Path file) {
    try {
      return Optional.ofNullable(
          json.readerFor(Costs.class)
              .with(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
              .readValue(Files.readString(file)));
    } catch (IOException missingOrDamaged) {
      return Optional.empty();
    }
  }

  private Costs measure(String algorithm, Path file, DoubleConsumer progress) {
    progress.accept(0);
    CostMeter meter = new CostMeter(RealKeys.generate(algorithm), each);
    // A rehearsal, so that the compiler has seen all the code before any of it is timed.
    meter.measure(done -> progress.accept(done / 2));
    Costs costs = meter.measure(done -> progress.accept(0.5 + done / 2));
    try {
      Files.createDirectories(directory);
      // Moved into place, so that another run never reads half of it and measures again.
      Path draft = Files.createTempFile(directory, "costs", ".tmp");
      Files.writeString(draft, json.writerWithDefaultPrettyPrinter().writeValueAsString(costs));
      Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      return costs;
    } catch (IOException e) {
      return new Costs(
          "measured for this run alone, since " + file + " cannot be written",
          costs.algorithm(),
          costs.rootSignatureBytes(),
          costs.signRoot(),
          costs.checkRoot(),
          costs.rejectRoot(),
          costs.perByte(),
          costs.signMessage(),
          costs.verifyMessage());
    }
  }
}
