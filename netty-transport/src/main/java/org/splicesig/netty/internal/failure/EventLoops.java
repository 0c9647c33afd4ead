package org.splicesig.netty.internal.failure;

import io.netty.channel.Channel;
import io.netty.channel.ChannelFuture;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.SingleThreadIoEventLoop;
import io.netty.channel.nio.NioIoHandler;
import io.netty.util.concurrent.DefaultThreadFactory;
import io.netty.util.concurrent.ScheduledFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Netty's event loops, which report the errors in their tasks and timers. Netty catches an error in
 * a handler or a listener before the loop sees it, so a handler's {@code exceptionCaught} must call
 * {@link #report}, and a listener must be a {@link #listener}.
 */
public final class EventLoops extends MultiThreadIoEventLoopGroup {
  public EventLoops(int threads, String name, FatalErrors errors) {
    super(threads, new DefaultThreadFactory(name), NioIoHandler.newFactory(), errors);
    forEach(loop -> loop.terminationFuture().addListener(ended -> errors.report(ended.cause())));
  }

  /** Netty calls this from its constructor, with that constructor's last arguments. */
  @Override
  protected IoEventLoop newChild(Executor executor, IoHandlerFactory io, Object... arguments) {
    return new Loop(this, executor, io, (FatalErrors) arguments[arguments.length - 1]);
  }

  /** Reports a failure to the gateway that a channel belongs to. For any thread. */
  public static void report(Channel channel, @Nullable Throwable failure) {
    if (failure != null && channel.eventLoop() instanceof Loop loop) {
      loop.errors.report(failure);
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

  private static final class Loop extends SingleThreadIoEventLoop {
    private final FatalErrors errors;
    private final Executor guarded;

    Loop(IoEventLoopGroup parent, Executor executor, IoHandlerFactory io, FatalErrors errors) {
      super(parent, executor, io);
      this.errors = errors;
      guarded = errors.guard(super::execute);
    }

    @Override
    public void execute(Runnable task) {
      guarded.execute(task);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
      return super.schedule(() -> errors.run(task), delay, unit);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(
        Runnable task, long first, long delay, TimeUnit unit) {
      return super.scheduleWithFixedDelay(() -> errors.run(task), first, delay, unit);
    }
  }
}
