package org.splicesig.sim.internal.synthetic;

import static java.nio.charset.StandardCharsets.UTF_8;

import it.unimi.dsi.fastutil.HashCommon;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.DoubleConsumer;
import java.util.function.Predicate;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVPrinter;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.sim.internal.trace.TraceBuilder;

/**
 * Makes the rows of a synthetic trace, in order of time. Each member of a conversation pays it one
 * visit: a run of messages with Table 5's gaps. Memory grows with the users, not the rows.
 */
public final class SyntheticWave {
  /** Sized so that 32 copies send one of eight servers the 9 million of the paper's Table 6. */
  private static final double MESSAGES_PER_USER_HOUR = 51;

  /** The chance that a member comes when the others do; Table 7 has half of all messages forced. */
  private static final double TOGETHER = 0.85;

  /** Below this a visit would have too few messages for the published shares to hold. */
  private static final int FEWEST_MINUTES_OF_MESSAGES = 15;

  // The paper gives no sizes.
  private static final int FEWEST_BYTES = 100;
  private static final int MOST_BYTES = 300;

  /** Takes the rows. */
  @FunctionalInterface
  public interface RowWriter {
    void row(long millis, String user, String conversation, int bytes) throws IOException;
  }

  private static final class Visit {
    final int user;
    final int conversation;
    final SplittableRandom gaps;
    int left;
    long next;

    Visit(int user, int conversation, long seed, int messages, long start) {
      this.user = user;
      this.conversation = conversation;
      gaps = new SplittableRandom(seed);
      left = messages;
      next = start;
    }
  }

  private final long millis;
  private final Random random;
  private final Gaps gaps;
  private final PriorityQueue<Visit> visits =
      new PriorityQueue<>(Comparator.comparingLong(visit -> visit.next));
  private long rows;

  public SyntheticWave(int users, int minutes, long seed) {
    millis = minutes * 60_000L;
    random = new Random(HashCommon.murmurHash3(seed));
    gaps = new Gaps(millis);
    List<int[]> cast = ConversationMembers.of(users, random);
    double messages = messages(users, minutes);
    double alone = messages * WaveStatistics.MESSAGES_IN_ONE_USER_CONVERSATIONS;
    schedule(cast, members -> members.length == 1, alone);
    schedule(cast, members -> members.length > 1, messages - alone);
  }

  /** Returns about how many rows a trace of this size has. */
  public static double messages(int users, int minutes) {
    return MESSAGES_PER_USER_HOUR * users * Math.max(minutes, FEWEST_MINUTES_OF_MESSAGES) / 60;
  }

  /** Shares {@code messages} among the visits to one kind of conversation, at least one each. */
  private void schedule(List<int[]> cast, Predicate<int[]> kind, double messages) {
    int count = cast.stream().filter(kind).mapToInt(members -> members.length).sum();
    double[] weights = random.doubles(count).map(u -> -StrictMath.log1p(-u)).toArray();
    double perWeight = (messages - count) / Arrays.stream(weights).sum();
    int visit = 0;
    for (int conversation = 0; conversation < cast.size(); conversation++) {
      if (kind.test(cast.get(conversation))) {
        double meeting = random.nextDouble();
        for (int user : cast.get(conversation)) {
          int length = 1 + (int) Math.round(weights[visit++] * perWeight);
          add(
              user,
              conversation,
              length,
              random.nextDouble() < TOGETHER ? meeting : random.nextDouble());
        }
      }
    }
  }

  /** Adds a visit that fits within the trace, as near as it can be to the share {@code when}. */
  private void add(int user, int conversation, int messages, double when) {
    for (int count = messages; ; count -= (count + 9) / 10) {
      long seed = random.nextLong();
      SplittableRandom rehearsal = new SplittableRandom(seed);
      long length = 0;
      for (int i = 1; i < count; i++) {
        length += gaps.next(rehearsal);
      }
      if (length < millis) {
        long start = (long) (when * (millis - length));
        visits.add(new Visit(user, conversation, seed, count, start));
        rows += count;
        return;
      }
    }
  }

  /** Gives out every row, once, and returns their number. */
  public long drainTo(RowWriter sink, DoubleConsumer progress) throws IOException {
    long done = 0;
    for (Visit visit = visits.poll(); visit != null; visit = visits.poll()) {
      int bytes = random.nextInt(FEWEST_BYTES, MOST_BYTES + 1);
      sink.row(visit.next, String.valueOf(visit.user), Trace.SYNTHETIC + visit.conversation, bytes);
      if (--visit.left > 0) {
        visit.next += gaps.next(visit.gaps);
        visits.add(visit);
      }
      if (++done % 4096 == 0) {
        progress.accept((double) done / rows);
      }
    }
    return done;
  }

  /** Returns the rows as a trace, with no file in between. */
  public Trace toTrace(DoubleConsumer progress) throws IOException {
    try (TraceBuilder trace = new TraceBuilder()) {
      drainTo((at, user, room, bytes) -> trace.add(at * 1000, user, room, bytes), progress);
      return trace.build("a workload after Wave");
    }
  }

  /**
   * Writes the rows as CSV, with gzip if the name ends in {@code .gz}, and returns their number.
   */
  public long write(Path file, DoubleConsumer progress) throws IOException {
    boolean gzip = file.toString().toLowerCase(Locale.ROOT).endsWith(".gz");
    CSVFormat format = CSVFormat.DEFAULT.builder().setRecordSeparator('\n').get();
    try (OutputStream out = Files.newOutputStream(file);
        Writer text =
            new BufferedWriter(
                new OutputStreamWriter(gzip ? new GZIPOutputStream(out, 1 << 16) : out, UTF_8));
        CSVPrinter csv = new CSVPrinter(text, format)) {
      csv.printRecord("time_ms", "user", "conversation", "bytes");
      return drainTo(csv::printRecord, progress);
    }
  }
}
