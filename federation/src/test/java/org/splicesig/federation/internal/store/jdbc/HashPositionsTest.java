package org.splicesig.federation.internal.store.jdbc;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

class HashPositionsTest {
  @Test
  void itAgreesWithAMapThoughManyHashesShareAHalf() {
    var random = new Random(1);
    var positions = new HashPositions(random.nextLong());
    Map<List<Long>, Long> model = new HashMap<>();
    for (long position = 0; position < 5000; position++) {
      long high = random.nextLong(-40, 40);
      long low = random.nextLong(-40, 40);
      List<Long> hash = List.of(high, low);
      assertThat(positions.get(high, low)).isEqualTo(model.getOrDefault(hash, HashPositions.NONE));
      assertThat(positions.put(high, low, position)).isEqualTo(model.put(hash, position) == null);
    }
    assertThat(positions.sorted())
        .hasSize(model.size())
        .isSortedAccordingTo(Comparator.comparingLong(HashPositions.Entry::high))
        .allMatch(each -> model.get(List.of(each.high(), each.low())) == each.position());
  }
}
