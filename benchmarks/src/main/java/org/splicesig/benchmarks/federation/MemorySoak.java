package org.splicesig.benchmarks.federation;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.splicesig.benchmarks.gateway.Part.report;

import com.google.common.io.Closer;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.splicesig.Algorithm;
import org.splicesig.Message;
import org.splicesig.TrustedKeys;
import org.splicesig.Verifier;
import org.splicesig.benchmarks.gateway.Part;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.PageRequest;

/**
 * One gateway lives throughout, since a process that starts afresh shows no leak, and writes to and
 * reads from two peers that are killed at random.
 */
final class MemorySoak {
  private static final Duration SAMPLE_EVERY = Duration.ofSeconds(4);

  /** The heap is resident from the start, so that RSS moves only with what lies outside it. */
  private static final List<String> SURVIVOR =
      List.of("-Xms256m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC", "-XX:MarkSweepDeadRatio=0");

  private final Closer closer;
  private final TrustedKeys keys = TrustedKeys.empty();
  private final List<Footprint> samples = new ArrayList<>();

  MemorySoak(Closer closer) {
    this.closer = closer;
  }

  /** Returns whether memory was flat, and throws if a message goes astray. */
  boolean run(Duration length, SplittableRandom random) throws IOException, InterruptedException {
    PlannedMember a = PlannedMember.of("a.example", Algorithm.ED25519, keys, closer);
    // Their large root signatures soon fill the survivor's cache of roots.
    PlannedMember b = PlannedMember.of("b.example", Algorithm.ML_DSA_65, keys, closer);
    PlannedMember c = PlannedMember.of("c.example", Algorithm.ML_DSA_65, keys, closer);
    Member survivor = a.start(closer, SURVIVOR, List.of(b.peer(), c.peer()));
    List<Member> victims =
        List.of(
            b.start(closer, PlannedMember.VICTIM, List.of(a.peer())),
            c.start(closer, PlannedMember.VICTIM, List.of(a.peer())));

    Jobs.runTogether(
        victims.stream()
            .<Part>map(victim -> () -> prime(victim, survivor, Flatness.ROOTS / victims.size()))
            .toList());

    long until = System.nanoTime() + length.toNanos();
    List<Part> jobs = new ArrayList<>();
    List<MemberTraffic> traffic = new ArrayList<>();
    traffic.add(flow(survivor, victims, 3, 200, until, jobs));
    for (Member victim : victims) {
      traffic.add(flow(victim, List.of(survivor), 5, 10, until, jobs));
      SplittableRandom own = random.split();
      jobs.add(() -> victim.harass(own, until));
    }
    jobs.add(() -> sample(survivor, until));
    Jobs.runTogether(jobs);

    report(
        "memory: %d kills; %,d messages were acknowledged, and each was read once and in order",
        victims.stream().mapToInt(Member::kills).sum(),
        traffic.stream().mapToLong(MemberTraffic::acknowledged).sum());
    return judge();
  }

  /** Adds the jobs that write a conversation of one author, and read it. */
  private MemberTraffic flow(
      Member author,
      List<Member> readers,
      int requestsPerSecond,
      int messages,
      long until,
      List<Part> jobs) {
    List<String> to = readers.stream().map(reader -> reader.origin).toList();
    var traffic =
        new MemberTraffic(
            author, author.origin, message -> Letter.of(message, to), requestsPerSecond, messages);
    jobs.add(() -> traffic.write(until));
    for (Member reader : readers) {
      jobs.add(() -> TrafficReader.read(reader, List.of(traffic), Verifier.of(keys), until));
    }
    return traffic;
  }

  /**
   * Each message is read before the next is sent, so each leaves a checked root with the reader.
   */
  private static void prime(Member author, Member reader, int roots)
      throws IOException, InterruptedException {
    String conversation = "priming " + author.origin;
    PageRequest request = PageRequest.first().waitUpTo(Duration.ofMinutes(1));
    for (int i = 0; i < roots; i++) {
      Letter letter = Letter.of(Message.of(new byte[0], conversation), List.of(reader.origin));
      author.call(client -> client.send(letter));
      PageRequest asked = request;
      request = request.after(reader.call(client -> client.read(conversation, asked)).next());
    }
  }

  private void sample(Member survivor, long until) throws IOException, InterruptedException {
    System.err.println("seconds\theap\trss\tthreads\tdescriptors\tsigned\troot_checks");
    long start = System.nanoTime();
    for (long due = start; until - due > 0; due += SAMPLE_EVERY.toNanos()) {
      NANOSECONDS.sleep(due - System.nanoTime());
      Footprint now = Footprint.of(survivor.process);
      samples.add(now);
      System.err.printf(
          "%s\t%s\t%s\t%s\t%s\t%s\t%s%n",
          NANOSECONDS.toSeconds(System.nanoTime() - start),
          now.heap(),
          now.resident(),
          now.threads(),
          now.descriptors(),
          now.signed(),
          now.rootChecks());
    }
  }

  private boolean judge() {
    var flatness = new Flatness(samples);
    if (!flatness.isLongEnough()) {
      report("memory is not judged: a half of the run did not fill a tree; give it longer");
      return false;
    }
    for (Flatness.Peaks peaks : flatness.peaks()) {
      report(
          "%s: peak %.1f in the first half and %.1f in the second (margin %d): %s",
          peaks.name(),
          (double) peaks.earlier() / peaks.unit(),
          (double) peaks.later() / peaks.unit(),
          peaks.margin() / peaks.unit(),
          peaks.isFlat() ? "flat" : "GROWING");
    }
    return flatness.peaks().stream().allMatch(Flatness.Peaks::isFlat);
  }
}
