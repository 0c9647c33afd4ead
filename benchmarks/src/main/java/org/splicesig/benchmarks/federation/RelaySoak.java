package org.splicesig.benchmarks.federation;

import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.collect.Lists;
import com.google.common.io.Closer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.splicesig.Algorithm;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.benchmarks.gateway.Part;
import org.splicesig.federation.trust.Peer;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.MemberEdit;

/** Ten gateways write to one conversation through one of them, and all are killed at random. */
final class RelaySoak {
  private static final int GATEWAYS = 10;
  private static final String ROOM = "room";

  private RelaySoak() {}

  /**
   * Returns whether both the relay and a member were killed, and throws if a message goes astray.
   */
  static boolean run(Closer closer, Duration length, SplittableRandom random)
      throws IOException, InterruptedException {
    TrustedKeys keys = TrustedKeys.empty();
    List<PlannedMember> planned = new ArrayList<>();
    for (int i = 0; i < GATEWAYS; i++) {
      planned.add(PlannedMember.of("m" + i + ".example", Algorithm.ML_DSA_65, keys, closer));
    }
    List<Member> all = new ArrayList<>();
    for (PlannedMember each : planned) {
      all.add(join(each, planned, closer));
    }

    long until = System.nanoTime() + length.toNanos();
    List<MemberTraffic> traffic =
        all.stream().map(member -> new MemberTraffic(member, ROOM, Letter::of, 1, 5)).toList();
    List<Part> jobs = new ArrayList<>();
    for (MemberTraffic each : traffic) {
      SplittableRandom own = random.split();
      jobs.add(() -> each.write(until));
      jobs.add(() -> each.author.harass(own, until));
      jobs.add(() -> TrafficReader.read(each.author, traffic, Verifier.of(keys), until));
    }
    Jobs.runTogether(jobs);

    int ofRelay = all.get(0).kills();
    int ofOthers = all.stream().skip(1).mapToInt(Member::kills).sum();
    report(
        "relay: %d kills of the relay and %d of members; %,d messages were acknowledged, and each of %d gateways read each once and in its origin's order",
        ofRelay, ofOthers, traffic.stream().mapToLong(MemberTraffic::acknowledged).sum(), GATEWAYS);
    if (ofRelay == 0 || ofOthers == 0) {
      report("relay: the run did not kill both the relay and a member; give it longer");
    }
    return ofRelay > 0 && ofOthers > 0;
  }

  /** Starts a gateway. The first of {@code all} is the relay, and the others link to it alone. */
  private static Member join(PlannedMember own, List<PlannedMember> all, Closer closer)
      throws IOException, InterruptedException {
    PlannedMember relay = all.get(0);
    boolean isRelay = own.equals(relay);
    List<Peer> peers =
        all.stream()
            .filter(other -> !other.equals(own))
            .map(other -> isRelay || other.equals(relay) ? other.peer() : other.pinned())
            .toList();
    Member member = own.start(closer, PlannedMember.VICTIM, peers);
    MemberEdit listed = MemberEdit.none().adding(Lists.transform(peers, Peer::origin));
    MemberEdit edit = isRelay ? listed.relaying(true) : listed.sendingVia(relay.origin());
    member.call(client -> client.changeMembers(ROOM, edit));
    return member;
  }
}
