package org.splicesig.sim.internal.model;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterators;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.Playback;
import org.splicesig.sim.internal.trace.Trace;

class TraceTrafficTest {
  private static final long SECOND = 1_000_000_000;

  private static Traffic traffic(Trace trace, Playback load) {
    return new TraceTraffic(trace, Fixtures.scenario(load, FederationModel.PAPER));
  }

  private static List<Long> times(Iterator<Post> posts) {
    return Lists.newArrayList(Iterators.transform(posts, Post::time));
  }

  @Test
  void asManyCopiesAsServersSignEveryMessageOnce() throws IOException {
    Trace trace = Fixtures.wave(200, 10, 1);
    Traffic traffic = traffic(trace, new Playback(8, 1, false, null));

    assertThat(times(traffic.outgoing()))
        .hasSize(trace.rows().size())
        .isSorted()
        .allMatch(time -> time >= 0 && time < traffic.durationNanos());
    // Each message is received once by each server that its sender names as a destination.
    int sent =
        Lists.newArrayList(traffic.outgoing()).stream().mapToInt(post -> post.hints().size()).sum();
    assertThat(times(traffic.incoming())).isNotEmpty().hasSize(sent).isSorted();
    assertThat(Lists.newArrayList(Iterators.transform(traffic.attendance(), VerifierEvent::time)))
        .isSorted();
  }

  @Test
  void usersAreOnlineForAMinuteAroundTheirMessages() throws IOException {
    StringBuilder csv = new StringBuilder(Fixtures.HEADER);
    for (int second : new int[] {0, 100, 500, 1000}) {
      csv.append("%d,ann,red,1\n%<d,bob,red,1\n".formatted(second * 1000));
    }
    Traffic traffic = traffic(Fixtures.read(csv.toString()), new Playback(1, 2, false, null));

    // At twice the speed, so a minute is 30 seconds.
    assertThat(Lists.newArrayList(traffic.attendance()))
        .map(change -> (change.online() ? "in " : "out ") + change.time() / SECOND)
        .containsExactly("in 0", "out 80", "in 220", "out 280", "in 470");
  }

  @Test
  void foldingPlaysEachHourWithItsOwnUsers() throws IOException {
    Trace trace =
        Fixtures.read(Fixtures.HEADER + "0,a,r,1\n9000,a,r,1\n3605000,a,r,1\n36002000,a,r,1\n");
    FederationModel all = FederationModel.PAPER.with(FederationModel.FanOut.EVERYTHING);
    Traffic traffic =
        new TraceTraffic(trace, Fixtures.scenario(new Playback(1, 1, true, null), all));

    assertThat(traffic.durationNanos()).isEqualTo(3600 * SECOND);
    assertThat(times(traffic.incoming())).containsExactly(0L, 2 * SECOND, 5 * SECOND, 9 * SECOND);
    assertThat(Lists.newArrayList(traffic.incoming()).stream().map(Post::room).distinct())
        .hasSize(3);
  }
}
