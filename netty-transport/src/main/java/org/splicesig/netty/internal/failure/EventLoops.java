package org.splicesig.netty.internal.failure;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.DefaultSelectStrategyFactory;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.util.concurrent.AbstractScheduledEventExecutor;
import io.netty.util.concurrent.DefaultEventExecutorChooserFactory;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.Future;
import io.netty.util.concurrent.RejectedExecutionHandlers;
import io.netty.util.concurrent.ThreadPerTaskExecutor;
import java.nio.channels.spi.SelectorProvider;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Netty's event loops, which report the errors in their tasks and timers. Netty catches an error in
 * a handler or a listener before the loop sees it, so a handler's {@code exceptionCaught} must call
 * {@link #report}, and a listener must be a {@link #listener}.
 */
@SuppressWarnings("deprecation") // Netty 4.1 lacks what takes this group's place in 4.2.
public final class EventLoops extends NioEventLoopGroup {
  private final FatalErrors errors;

  public EventLoops(int threads, String name, FatalErrors errors) {
    super(
        threads,
        errors.guard(new ThreadPerTaskExecutor(new DefaultThreadFactory(name))),
        DefaultEventExecutorChooserFactory.INSTANCE,
        SelectorProvider.provider(),
        DefaultSelectStrategyFactory.INSTANCE,
        RejectedExecutionHandlers.reject(),
        capacity -> new Tasks(errors));
    this.errors = errors;
    forEach(loop -> loop.terminationFuture().addListener(ended -> errors.report(ended.cause())));
  }

  /** Reports a failure to the gateway that a channel belongs to. For any thread. */
  public static void report(Channel channel, @Nullable Throwable failure) {
    if (failure != null && channel.eventLoop().parent() instanceof EventLoops loops) {
      loops.errors.report(failure);
    }
  }

  /** Reports the failure of a stage that works for a channel, if it fails. */
  public static void watch(Channel channel, CompletionStage<?> stage) {
    stage.whenComplete((result, failure) -> report(channel, failure));
  }

  /** Returns a listener that reports an error in the operation, or in {@code action}. */
  public static ChannelFutureListener listener(Consumer<ChannelFuture> action) {
    return done -> {
      report(done.channel(), done.cause());
      try {
        action.accept(done);
      } catch (RuntimeException | Error e) {
        report(done.channel(), e);
        throw e;
      }
    };
  }

  /** A loop's queue. Every task passes through it, and so does a timer when it is due. */
  private static final class Tasks extends ConcurrentLinkedQueue<Runnable> {
    /** Netty wakes a loop with an empty task from this class, and must know it again. */
    private static final String WAKE_UP = AbstractScheduledEventExecutor.class.getName();

    private final FatalErrors errors;

    Tasks(FatalErrors errors) {
      this.errors = errors;
    }

    @Override
    public boolean offer(Runnable task) {
      try {
        return super.offer(task.getClass().getName().startsWith(WAKE_UP) ? task : () -> run(task));
      } catch (Error e) {
        errors.report(e);
        throw e;
      }
    }

    private void run(Runnable task) {
      errors.run(task);
      // A timer keeps what it throws.
      if (task instanceof Future<?> timer && !timer.isCancelled()) {
        errors.report(timer.cause());
      }
    }
  }
}
