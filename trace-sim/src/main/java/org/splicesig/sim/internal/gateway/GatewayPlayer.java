package org.splicesig.sim.internal.gateway;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.base.Throwables;
import com.google.common.collect.Lists;
import java.io.IOException;
import java.net.ConnectException;
import java.nio.ByteBuffer;
import java.nio.channels.UnresolvedAddressException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CompletionStage;
import java.util.function.DoubleConsumer;
import java.util.random.RandomGenerator;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.GatewayClient;
import org.splicesig.gateway.GatewayException;
import org.splicesig.gateway.Letter;
import org.splicesig.gateway.TokenGrant;
import org.splicesig.sim.GatewayTarget;
import org.splicesig.sim.internal.model.Post;
import org.splicesig.sim.internal.model.Traffic;
import org.splicesig.sim.internal.model.Upcoming;
import org.splicesig.sim.internal.run.ReplayClock;
import org.splicesig.sim.internal.run.WaitRecorder;

/**
 * Writes a trace to a running gateway, as one Java client does: a request holds all that fell due
 * while the last was open. A failed request ends the run, and is not made again.
 */
public final class GatewayPlayer {
  private static final int REQUEST_MESSAGES = 1000;
  private static final int REQUEST_BYTES = 1 << 20;
  private static final long PROGRESS_NANOS = MILLISECONDS.toNanos(500);

  private final GatewayTarget target;
  private final GatewayClient client;
  private final TokenGrant grant;
  private final ConversationNames names;
  private ByteBuffer lastRoot = ByteBuffer.allocate(0);
  private long messages;
  private long bodyBytes;
  private long requests;
  private long rootSignatures;

  /** Asks the gateway what the token may do, and writes nothing yet. */
  public GatewayPlayer(GatewayTarget target, RandomGenerator random) throws IOException {
    this.target = target;
    client = GatewayClient.of(target.url(), target.token());
    grant = await(client.self());
    checkArgument(
        grant.scopes().contains("send"),
        "the token lacks the scope send; it has %s",
        String.join(", ", grant.scopes()));
    names = new ConversationNames(grant.prefix(), random.nextInt(ConversationNames.RUNS));
  }

  /** Says what {@link #play} would write. */
  public String describe(long count) {
    return "writing %s real, signed messages as %s, in conversations named %s*; they stay in its store%s"
        .formatted(
            count,
            grant.origin(),
            names.prefix(),
            target.to().isEmpty() ? "" : ", and go to " + String.join(", ", target.to()));
  }

  /** Plays traffic that has at least one message. */
  public GatewayRun play(
      Traffic traffic, ReplayClock clock, boolean stopAtOverload, DoubleConsumer progress)
      throws IOException {
    var waits = new WaitRecorder(traffic.durationNanos(), WaitRecorder.PATIENCE);
    var posts = new Upcoming<Post>(traffic.outgoing(), Post::time);
    // The first goes ahead of the clock, or the loading of this process's code would be timed.
    send(List.of(posts.take()));
    clock.start();
    while (posts.time() != Upcoming.NEVER && !(stopAtOverload && waits.overloaded())) {
      progress.accept((double) Math.min(posts.time(), clock.now()) / traffic.durationNanos());
      clock.waitUntil(Math.min(posts.time(), clock.now() + PROGRESS_NANOS));
      List<Post> due = takeDue(posts, clock.now());
      if (!due.isEmpty()) {
        send(due);
        long now = clock.now();
        for (Post post : due) {
          waits.arrived(post.time());
          waits.done(post.time(), now);
          waits.timed(post.time(), now);
        }
      }
    }
    return new GatewayRun(
        target.url().toString(),
        grant.origin(),
        target.to(),
        names.prefix(),
        names.count(),
        messages,
        bodyBytes,
        requests,
        rootSignatures,
        waits.close());
  }

  private static List<Post> takeDue(Upcoming<Post> posts, long now) {
    List<Post> due = new ArrayList<>();
    long bytes = 0;
    while (posts.time() <= now && due.size() < REQUEST_MESSAGES && bytes < REQUEST_BYTES) {
      Post post = posts.take();
      due.add(post);
      bytes += post.bytes();
    }
    return due;
  }

  private void send(List<Post> posts) throws IOException {
    List<Letter> letters =
        Lists.transform(posts, post -> Letter.of(names.message(post), target.to()));
    for (SignedMessage signed : await(client.sendAll(letters))) {
      ByteBuffer root = SignatureParts.of(signed).rootSignature();
      rootSignatures += root.equals(lastRoot) ? 0 : 1;
      lastRoot = root;
    }
    requests++;
    messages += posts.size();
    bodyBytes += posts.stream().mapToLong(Post::bytes).sum();
  }

  private <T> T await(CompletionStage<T> answer) throws IOException {
    try {
      return answer.toCompletableFuture().join();
    } catch (CompletionException e) {
      String written = messages == 0 ? "" : "; it had taken " + messages + " of the messages";
      throw new IOException(
          target + " " + describe(requireNonNullElse(e.getCause(), e)) + written, e);
    }
  }

  /** The JDK's failures to connect have a type in place of a message. */
  private static String describe(Throwable failure) {
    if (failure instanceof GatewayException refusal) {
      return "answered " + refusal.getMessage();
    }
    if (Throwables.getRootCause(failure) instanceof UnresolvedAddressException) {
      return "cannot be reached: its host is not known";
    }
    return failure instanceof ConnectException
        ? "cannot be reached: no connection could be made"
        : "gave no answer: " + requireNonNullElse(failure.getMessage(), failure.toString());
  }
}
