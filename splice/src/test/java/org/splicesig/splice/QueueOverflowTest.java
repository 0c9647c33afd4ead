package org.splicesig.splice;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.splice.Sender.KEY;
import static org.splicesig.splice.Sender.ORIGIN;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.Driven;
import org.splicesig.Group;
import org.splicesig.Message;
import org.splicesig.QueueClosedException;
import org.splicesig.SignQueue;
import org.splicesig.SignedMessage;
import org.splicesig.VerifyQueue;
import org.splicesig.WorkQueue;

/** Wherever in a queue's method the stack overflows, every stage still completes. */
@SuppressWarnings("FutureReturnValueIgnored")
class QueueOverflowTest {
  private static final Message HELLO = Message.of(new byte[] {1});
  private static final Group GROUP = Group.of("bob");

  private final List<SignedMessage> run = new Sender(1).run(2);

  /** A queue that holds work, the stages of that work, and a call to make at the stack's end. */
  private record Trial(WorkQueue queue, CompletionStage<?> held, Runnable call) {}

  @ParameterizedTest
  @ValueSource(strings = {"submit", "wait", "force", "room", "process", "close", "abandon"})
  void verifying(String call) throws Exception {
    overflowEverywhere(
        () -> {
          var builder = SplicedVerifier.builder(Sender.trusted()).onlyWhenForced();
          builder.maxBytes(call.equals("wait") || call.equals("room") ? 1 : 1 << 20);
          VerifyQueue queue = call.equals("process") ? builder.manual() : builder.start();
          var held = queue.submit(run.get(0), GROUP).verdict();
          Runnable action =
              switch (call) {
                case "force" -> () -> queue.force(GROUP);
                case "room" -> () -> queue.whenRoomFor(run.get(1));
                case "process" -> ((Driven) queue)::process;
                case "close" -> queue::close;
                case "abandon" -> () -> queue.close(Duration.ZERO);
                default -> () -> queue.submit(run.get(1), GROUP);
              };
          if (call.equals("process")) {
            queue.forceAll();
          }
          return new Trial(queue, held, action);
        });
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void signing(boolean full) throws Exception {
    overflowEverywhere(
        () -> {
          SignQueue queue = SplicedSigner.builder(ORIGIN, KEY).maxMessages(full ? 1 : 9).manual();
          return new Trial(queue, queue.submit(HELLO), () -> queue.submit(HELLO));
        });
  }

  /**
   * Starts at the end of a stack and makes the call one frame higher each time, until it returns.
   * When an overflow has ended a queue, it goes on from that height with a new one.
   */
  private static void overflowEverywhere(Supplier<Trial> trials) throws Exception {
    // Every class is loaded here, since one whose loading overflows stays broken.
    Trial warmUp = trials.get();
    warmUp.call().run();
    warmUp.queue().close();
    List<Trial> all = new ArrayList<>();
    Climb climb = new Climb();
    while (!climb.returned) {
      Trial trial = trials.get();
      all.add(trial);
      var task = new FutureTask<>(() -> climb.from(trial.call()), null);
      new Thread(null, task, "shallow", 160 << 10).start();
      task.get();
      trial.queue().close();
    }
    assertThat(climb.overflows).isPositive();
    for (Trial trial : all) {
      assertThat(trial.held().toCompletableFuture()).isDone();
      CompletableFuture<Void> terminated = trial.queue().terminated().toCompletableFuture();
      assertThat(terminated).isDone();
      Throwable failure = terminated.handle((ended, thrown) -> thrown).join();
      if (failure != null) {
        assertThat(failure).hasCauseInstanceOf(StackOverflowError.class);
      }
    }
  }

  private static final class Climb {
    int overflows;
    boolean returned;
    private int height;
    private boolean stopped;

    void from(Runnable call) {
      stopped = false;
      dive(call);
    }

    /** Returns how many frames this one is from the end of the stack. */
    @SuppressWarnings("InfiniteRecursion")
    private int dive(Runnable call) {
      int here;
      try {
        here = dive(call) + 1;
      } catch (StackOverflowError e) {
        here = 0;
      }
      if (!stopped && here >= height) {
        height = here + 1;
        try {
          call.run();
          returned = true;
          stopped = true;
        } catch (StackOverflowError e) {
          overflows++;
        } catch (QueueClosedException e) {
          height = here;
          stopped = true;
        }
      }
      return here;
    }
  }
}
