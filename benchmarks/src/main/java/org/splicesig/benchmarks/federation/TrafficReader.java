package org.splicesig.benchmarks.federation;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.splicesig.SignedMessage;
import org.splicesig.Verifier;
import org.splicesig.gateway.Page;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Published;

/** Reads what some members write to one conversation. */
final class TrafficReader {
  private static final Duration DRAIN = Duration.ofMinutes(2);

  private TrafficReader() {}

  /**
   * Fails unless a member reads just what was acknowledged, in each author's order, each valid
   * alone.
   */
  static void read(Member reader, List<MemberTraffic> traffic, Verifier verifier, long untilNanos)
      throws IOException, InterruptedException {
    Map<String, MemberTraffic> byAuthor = Maps.uniqueIndex(traffic, each -> each.author.name());
    Multiset<String> counts = HashMultiset.create();
    PageRequest request = PageRequest.first().limit(1000).waitUpTo(Duration.ofSeconds(2));
    for (boolean done = false; !done; ) {
      boolean complete =
          traffic.stream().allMatch(each -> each.endsBy(counts.count(each.author.name())));
      PageRequest asked = request;
      Page<Published> page = reader.call(client -> client.read(traffic.get(0).conversation, asked));
      for (Published item : page.items()) {
        SignedMessage signed = item.signed();
        String text = new String(signed.message().bytes().orElseThrow(), StandardCharsets.US_ASCII);
        String author = text.substring(0, text.indexOf(' '));
        MemberTraffic source = byAuthor.get(author);
        int number = counts.add(author, 1);
        if (source == null
            || !source.author.origin.equals(signed.origin())
            || !signed.message().equals(source.message(number))
            || !verifier.verify(signed).isValid()) {
          throw new IOException(
              "%s read another message, or an invalid one, in place of number %s of %s"
                  .formatted(reader.origin, number, signed.origin()));
        }
      }
      request = request.after(page.next());
      done = complete || System.nanoTime() - untilNanos > DRAIN.toNanos();
    }
    for (MemberTraffic each : traffic) {
      int read = counts.count(each.author.name());
      if (read != each.acknowledged()) {
        throw new IOException(
            "%s read %s messages, and %s acknowledged %s"
                .formatted(reader.origin, read, each.author.origin, each.acknowledged()));
      }
    }
  }
}
