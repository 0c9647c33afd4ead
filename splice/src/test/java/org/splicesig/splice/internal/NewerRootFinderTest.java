package org.splicesig.splice.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.splicesig.KeyId;
import org.splicesig.internal.format.Checkpoint;
import org.splicesig.internal.format.TreeName;

class NewerRootFinderTest {
  private final NewerRootFinder finder = new NewerRootFinder();

  private static Commitment commitment(long size) {
    TreeName tree = new TreeName("a.example", new KeyId(1), 2, 3);
    Commitment commitment = new Commitment(new Checkpoint(tree, size, new byte[32]));
    commitment.offer(new byte[64]);
    return commitment;
  }

  private Commitment above(Commitment older, long size) {
    Commitment newer = commitment(size);
    older.newer.add(new Claim.Edge(newer, older, null));
    finder.edgeAdded();
    return newer;
  }

  private List<Long> climb(Commitment start) {
    return finder.newestAbove(start, 2).stream().map(found -> found.checkpoint.size()).toList();
  }

  @Test
  void findsTheNewestWithSomethingToTryOnAnyBranch() {
    Commitment start = commitment(1);
    Commitment failed = above(above(above(start, 2), 50), 90);
    failed.fail(failed.anyUntried());
    above(above(start, 40), 41);
    above(start, 60);
    assertThat(climb(start)).containsExactly(60L, 50L);
  }

  @Test
  void aPileOfCommitmentsIsClimbedOnlyAsOftenAsItHasPaidFor() {
    int pile = 100_000;
    Commitment start = commitment(1);
    Commitment top = start;
    for (int size = 2; size <= pile + 1; size++) {
      top = above(top, size);
    }
    assertThat(climb(start)).containsExactly(pile + 1L, (long) pile);

    long steps = pile;
    for (int force = 1; force < 100; force++) {
      steps += climb(start).get(0) - 1;
    }
    assertThat(steps)
        .isEqualTo(NewerRootFinder.STEPS_PER_EDGE * pile + 100 * NewerRootFinder.ALLOWANCE);
  }
}
