package org.splicesig.sim.internal.cost;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.KeySpec;

class CostStoreTest {
  @TempDir Path directory;

  private static Costs costs(Path directory) {
    return new CostStore(directory, Duration.ofMillis(1))
        .costs(Fixtures.key(KeySpec.RootSource.AUTO), done -> {});
  }

  @Test
  void measuresOnceSoThatRunsRepeatAndAgainIfTheFileIsDamaged() throws IOException {
    Costs first = costs(directory);
    assertThat(first.rootSignatureBytes()).isEqualTo(64);
    assertThat(costs(directory)).isEqualTo(first);

    assertThat(directory.toFile().list()).hasSize(1);
    Path file = Files.writeString(directory.toFile().listFiles()[0].toPath(), "{}");
    assertThat(costs(directory)).isEqualTo(costs(directory));
    assertThat(file).content().contains("signRoot");
  }

  @Test
  void saysSoWhenItCannotKeepThem() throws IOException {
    Path notADirectory = Files.createFile(directory.resolve("file"));
    assertThat(costs(notADirectory).source()).contains("cannot be written");
  }
}
