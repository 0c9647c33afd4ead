package org.splicesig.benchmarks.federation;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Strings;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.splicesig.Message;
import org.splicesig.benchmarks.gateway.GatewayProcess;
import org.splicesig.gateway.Letter;

/** One member's numbered messages, which it sends to a conversation at a steady rate. */
final class MemberTraffic {
  final Member author;
  final String conversation;
  private final Function<Message, Letter> addressing;
  private final int requestsPerSecond;
  private final int messagesPerRequest;
  private final AtomicLong acknowledged = new AtomicLong();
  private volatile boolean ended;

  MemberTraffic(
      Member author,
      String conversation,
      Function<Message, Letter> addressing,
      int requestsPerSecond,
      int messagesPerRequest) {
    this.author = author;
    this.conversation = conversation;
    this.addressing = addressing;
    this.requestsPerSecond = requestsPerSecond;
    this.messagesPerRequest = messagesPerRequest;
  }

  long acknowledged() {
    return acknowledged.get();
  }

  /** Returns whether no more will be sent than so many. */
  boolean endsBy(long count) {
    return ended && count >= acknowledged();
  }

  Message message(long number) {
    String text = Strings.padEnd(author.name() + " " + number, GatewayProcess.MESSAGE_BYTES, ' ');
    return Message.of(text.getBytes(US_ASCII), conversation);
  }

  /** Sends until a time. A request that a kill left unanswered goes again, with the same ids. */
  void write(long untilNanos) throws IOException, InterruptedException {
    long step = 1_000_000_000 / requestsPerSecond;
    for (long due = System.nanoTime(); untilNanos - System.nanoTime() > 0; due += step) {
      NANOSECONDS.sleep(due - System.nanoTime());
      List<Letter> letters =
          LongStream.range(acknowledged(), acknowledged() + messagesPerRequest)
              .mapToObj(this::message)
              .map(addressing)
              .toList();
      acknowledged.addAndGet(author.call(client -> client.sendAll(letters)).size());
    }
    ended = true;
  }
}
