package org.splicesig.federation.transport;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.io.IOException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import java.util.function.Function;

/**
 * Joins nodes in one process, with no socket, for tests. They speak the whole protocol, so what is
 * proven, stored and acknowledged is as on a real network.
 *
 * <pre>{@code
 * MemoryNetwork network = new MemoryNetwork();
 * Node a = Node.builder("a.example", key).store(file).transport(network.at("https://a.example")).start();
 * b.peers().add("a.example", "https://a.example", key.verifyingKey());
 * }</pre>
 */
public final class MemoryNetwork {
  @GuardedBy("this")
  private final Map<String, Function<FrameChannel, FrameReceiver>> listening = new HashMap<>();

  @GuardedBy("this")
  private final Set<String> disconnected = new HashSet<>();

  /** The dialling half of each open channel, and the two URLs that it joins. */
  @GuardedBy("this")
  private final Map<MemoryChannel, List<String>> channels = new HashMap<>();

  /** Makes an empty network. */
  public MemoryNetwork() {}

  /** Returns a transport for the node that others reach at {@code url}. */
  public Transport at(String url) {
    return new Transport() {
      private volatile boolean listens;

      @Override
      public void listen(Function<FrameChannel, FrameReceiver> onOpen, Consumer<Error> onError)
          throws IOException {
        register(url, onOpen);
        listens = true;
      }

      @Override
      public CompletionStage<Void> dial(
          String to, int failures, Function<FrameChannel, FrameReceiver> onOpen)
          throws IOException {
        connect(url, to, onOpen);
        return CompletableFuture.completedFuture(null);
      }

      @Override
      public void close() {
        if (listens) {
          listens = false;
          unregister(url);
        }
      }
    };
  }

  /** Breaks a node's channels, losing the frames in flight, and lets it open no more. */
  public synchronized void disconnect(String url) {
    disconnected.add(url);
    breakChannels(url);
  }

  /** Undoes {@link #disconnect}. The nodes dial again by themselves. */
  public synchronized void reconnect(String url) {
    disconnected.remove(url);
  }

  private synchronized void register(String url, Function<FrameChannel, FrameReceiver> onOpen)
      throws IOException {
    if (listening.putIfAbsent(url, onOpen) != null) {
      throw new IOException(url + " is in use by another node");
    }
  }

  private synchronized void unregister(String url) {
    listening.remove(url);
    breakChannels(url);
  }

  @GuardedBy("this")
  private void breakChannels(String url) {
    channels.forEach(
        (channel, urls) -> {
          if (urls.contains(url)) {
            channel.close();
          }
        });
  }

  private synchronized void connect(
      String from, String to, Function<FrameChannel, FrameReceiver> onOpen) throws IOException {
    Function<FrameChannel, FrameReceiver> accept = listening.get(to);
    if (accept == null || disconnected.contains(from) || disconnected.contains(to)) {
      throw new IOException(to + " cannot be reached");
    }
    channels.keySet().removeIf(MemoryChannel::isClosed);
    channels.put(MemoryChannel.open(from, onOpen, to, accept), List.of(from, to));
  }
}
