package org.splicesig.federation.transport;

import java.io.IOException;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens channels to other nodes, and accepts theirs. It serves one node, which closes it. */
public interface Transport extends AutoCloseable {
  /** The largest frame. A transport closes a channel that brings more. */
  int MAX_FRAME_BYTES = 5 << 20;

  /**
   * All that a channel may bring before its other side {@linkplain FrameReceiver#isProven is
   * proven}.
   */
  int MAX_UNPROVEN_BYTES = 1 << 20;

  /**
   * Starts to accept channels, and gives each to {@code onOpen} before any of its frames.
   *
   * @param onError ends the node. Give it any error on the transport's own threads
   */
  void listen(Function<FrameChannel, FrameReceiver> onOpen, Consumer<Error> onError)
      throws IOException;

  /**
   * Starts to open a channel. It should not block, since a few threads dial all peers. The stage
   * completes once {@code onOpen} has been given the channel, or else fails, and does either within
   * a bounded time.
   *
   * @param failures counts the attempts that have failed, so that each may try another address
   */
  CompletionStage<Void> dial(String url, int failures, Function<FrameChannel, FrameReceiver> onOpen)
      throws IOException;

  /** Stops accepting, and frees its threads and sockets. */
  @Override
  void close();
}
