package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import java.io.IOException;
import java.io.InputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.splicesig.Algorithm;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.benchmarks.gateway.Part;
import org.splicesig.gateway.Letter;
import org.splicesig.history.Audit;
import org.splicesig.history.AuditReport;

/**
 * Three processes of one origin on PostgreSQL, and a peer, all write and read, and are killed at
 * random.
 */
final class ClusterSoak {
  private static final int PROCESSES = 3;
  private static final String ROOM = "room";

  private ClusterSoak() {}

  /**
   * Returns whether a process was killed, and throws if a message goes astray or a seal branches.
   */
  static boolean run(Closer closer, Duration length, SplittableRandom random)
      throws IOException, InterruptedException {
    TrustedKeys keys = TrustedKeys.empty();
    PlannedMember shared = PlannedMember.of("a.example", Algorithm.ML_DSA_65, keys, closer);
    PlannedMember other = PlannedMember.of("b.example", Algorithm.ML_DSA_65, keys, closer);
    ScratchSchema schema = closer.register(new ScratchSchema());
    var first =
        closer.register(
            new GatewayProcess(
                shared.origin(),
                shared.key(),
                "[federation]\nseal_after_seconds = 2",
                schema.url(),
                List.of(other.peer()),
                PlannedMember.VICTIM));
    List<Member> all = Lists.newArrayList(new Member(shared.origin(), first, shared.door()));
    while (all.size() < PROCESSES) {
      all.add(
          new Member(
              shared.origin(), closer.register(first.another()), closer.register(new LinkProxy())));
    }
    closer.register(shared.door()::refuse);
    Member peer = other.start(closer, PlannedMember.VICTIM, List.of(shared.peer()));
    all.add(peer);

    long until = System.nanoTime() + length.toNanos();
    List<MemberTraffic> traffic = new ArrayList<>();
    for (Member each : all) {
      List<String> to = List.of(each.equals(peer) ? shared.origin() : other.origin());
      traffic.add(new MemberTraffic(each, ROOM, message -> Letter.of(message, to), 5, 5));
    }
    List<Part> jobs = new ArrayList<>();
    for (MemberTraffic each : traffic) {
      SplittableRandom own = random.split();
      jobs.add(() -> each.write(until));
      jobs.add(() -> each.author.harass(own, until));
      jobs.add(() -> TrafficReader.read(each.author, traffic, Verifier.of(keys), until));
    }
    Jobs.runTogether(jobs);

    long messages = traffic.stream().mapToLong(MemberTraffic::acknowledged).sum();
    LinkedGateways.await(
        "the peer's link", () -> peer.process.status().contains("\"incoming\":{\"up\":true"));
    try (InputStream archive = peer.process.open("/v1/archive?wait=60&conversation=" + ROOM)) {
      AuditReport report =
          new Audit()
              .trust(shared.origin(), shared.key().verifyingKey())
              .trust(other.origin(), other.key().verifyingKey())
              .check(archive);
      LinkedGateways.requireSealed(report, messages);
    }
    int kills = all.subList(0, PROCESSES).stream().mapToInt(Member::kills).sum();
    report(
        "cluster: %d kills of its processes and %d of the peer; %,d messages were acknowledged, each was read once and in order at all four, and the peer's archive is sealed",
        kills, peer.kills(), messages);
    return kills > 0;
  }
}
