package org.splicesig.sim.internal.model;

import static com.google.common.base.Preconditions.checkArgument;

import com.google.common.collect.Iterators;
import it.unimi.dsi.fastutil.HashCommon;
import java.time.Duration;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.SplittableRandom;
import org.splicesig.SpliceHint;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.internal.trace.Relation;
import org.splicesig.sim.internal.trace.Trace;

/** The part of a trace that concerns the observed server. */
public final class TraceTraffic implements Traffic {
  private static final double MAX_YEARS = 100;

  private final Trace trace;
  private final FederationModel federation;
  private final UserPlacement homes;
  private final Copies copies;
  private final double nanosPerMicro;
  private final long untilMicros;
  private final long signerSalt;

  public TraceTraffic(Trace trace, Scenario scenario) {
    this.trace = trace;
    federation = scenario.federation();
    SplittableRandom random = new SplittableRandom(scenario.seed());
    signerSalt = random.nextLong();
    homes = new UserPlacement(trace, federation.servers(), random);
    copies = new Copies(trace, scenario.load(), random);
    nanosPerMicro = 1000 / scenario.load().speed();
    Double seconds = scenario.load().seconds();
    untilMicros =
        seconds == null
            ? copies.spanMicros()
            : Math.min(copies.spanMicros(), (long) Math.ceil(seconds * 1e9 / nanosPerMicro));
    checkArgument(
        untilMicros * nanosPerMicro <= MAX_YEARS * Duration.ofDays(365).toNanos(),
        "the replay would span more than 100 years; give the times' unit with --time-format");
  }

  private long nanos(long micros) {
    return Math.round(micros * nanosPerMicro);
  }

  private boolean sendsEverything() {
    return federation.fanOut() == FederationModel.FanOut.EVERYTHING;
  }

  @Override
  public long durationNanos() {
    return Math.max(1, nanos(untilMicros));
  }

  @Override
  public Iterator<Post> outgoing() {
    boolean toMembers = federation.hint() == FederationModel.Hint.DESTINATION && !sendsEverything();
    return Iterators.transform(
        localRows(untilMicros),
        row ->
            post(
                row,
                toMembers
                    ? homes.destinations(row.copy(), row.conversation())
                    : Hints.of(federation.hint(), room(row))));
  }

  @Override
  public Iterator<Post> incoming() {
    return Iterators.transform(
        copies.rows(
            untilMicros,
            (copy, user, conversation) ->
                sendsEverything()
                    || (homes.hasLocalMember(copy, conversation) && !homes.isLocal(copy, user))),
        row -> post(row, Hints.of(federation.hint(), room(row))));
  }

  @Override
  public Iterator<VerifierEvent.Attendance> attendance() {
    if (sendsEverything()) {
      return Collections.emptyIterator();
    }
    long window = Math.round(federation.onlineSeconds() * 1e6);
    OnlineUsers presence =
        new OnlineUsers(localRows(untilMicros + window), window, trace.memberships(), homes);
    return Iterators.transform(
        Iterators.filter(presence, change -> change.time() < untilMicros),
        change ->
            new VerifierEvent.Attendance(nanos(change.time()), change.room(), change.online()));
  }

  private Iterator<Copies.PlayedRow> localRows(long until) {
    return copies.rows(until, (copy, user, conversation) -> homes.isLocal(copy, user));
  }

  private static long room(Copies.PlayedRow row) {
    return Relation.pair(row.cast(), row.conversation());
  }

  private Post post(Copies.PlayedRow row, List<SpliceHint> hints) {
    long chance = HashCommon.murmurHash3(Relation.pair(row.cast(), row.user()) + signerSalt);
    int signer = Math.floorMod(chance, federation.signers());
    return new Post(nanos(row.micros()), signer, room(row), row.bytes(), sendsEverything(), hints);
  }
}
