package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Strings;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.Verifier;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.Page;
import org.splicesig.gateway.PageRequest;
import org.splicesig.gateway.Published;

/** One member's numbered messages, which it sends at a steady rate and its peers read. */
final class MemberTraffic {
  private static final Duration DRAIN = Duration.ofMinutes(2);

  private final Member author;
  private final List<Member> readers;
  private final int requestsPerSecond;
  private final int messagesPerRequest;
  private final AtomicLong acknowledged = new AtomicLong();
  private volatile boolean ended;

  MemberTraffic(
      Member author, List<Member> readers, int requestsPerSecond, int messagesPerRequest) {
    this.author = author;
    this.readers = readers;
    this.requestsPerSecond = requestsPerSecond;
    this.messagesPerRequest = messagesPerRequest;
  }

  List<Member> readers() {
    return readers;
  }

  long acknowledged() {
    return acknowledged.get();
  }

  private Message message(long number) {
    String text = Strings.padEnd(Long.toString(number), GatewayProcess.MESSAGE_BYTES, ' ');
    return Message.of(text.getBytes(US_ASCII), author.origin);
  }

  /** Sends until a time. A request that a kill left unanswered goes again, with the same ids. */
  void write(long untilNanos) throws IOException, InterruptedException {
    List<String> to = readers.stream().map(reader -> reader.origin).toList();
    long step = 1_000_000_000 / requestsPerSecond;
    for (long due = System.nanoTime(); untilNanos - System.nanoTime() > 0; due += step) {
      NANOSECONDS.sleep(due - System.nanoTime());
      List<Letter> letters =
          LongStream.range(acknowledged(), acknowledged() + messagesPerRequest)
              .mapToObj(number -> Letter.of(message(number), to))
              .toList();
      acknowledged.addAndGet(author.call(client -> client.sendAll(letters)).size());
    }
    ended = true;
  }

  /** Fails unless a member reads just what was acknowledged, in order, each valid alone. */
  void read(Member reader, Verifier verifier, long untilNanos)
      throws IOException, InterruptedException {
    PageRequest request = PageRequest.first().limit(1000).waitUpTo(Duration.ofSeconds(2));
    long count = 0;
    for (boolean done = false; !done; ) {
      boolean complete = ended && count >= acknowledged();
      PageRequest asked = request;
      Page<Published> page = reader.call(client -> client.read(author.origin, asked));
      for (Published item : page.items()) {
        SignedMessage signed = item.signed();
        if (!signed.message().equals(message(count))
            || !signed.origin().equals(author.origin)
            || !verifier.verify(signed).isValid()) {
          throw new IOException(
              "%s read another message, or an invalid one, in place of number %s of %s"
                  .formatted(reader.origin, count, author.origin));
        }
        count++;
      }
      request = request.after(page.next());
      done = complete || System.nanoTime() - untilNanos > DRAIN.toNanos();
    }
    if (count != acknowledged()) {
      throw new IOException(
          "%s read %s messages, and %s acknowledged %s"
              .formatted(reader.origin, count, author.origin, acknowledged()));
    }
  }
}
