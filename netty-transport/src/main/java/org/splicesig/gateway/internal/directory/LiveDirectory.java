package org.splicesig.gateway.internal.directory;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.splicesig.federation.Node;

/**
 * Keeps a running gateway in step with its directory, so that no request touches the files. Each is
 * reloaded on its own: one that is damaged holds back no change to another.
 */
public final class LiveDirectory {
  private final Directory directory;
  private final FaultLog faults = new FaultLog();
  private final List<Runnable> watched = new ArrayList<>();
  private final Runnable purges;
  private volatile Tokens tokens;

  public LiveDirectory(Directory directory, PurgingTrust trust, Node node) throws IOException {
    this.directory = directory;
    tokens = directory.tokens();
    watched.add(watchDocument("the tokens", () -> tokens = directory.tokens(), Directory.TOKENS));
    if (!directory.isShared()) { // A node hears of a change in its database by itself.
      watched.add(watchFiles("the peers", node.peers()::reload, Directory.PEERS));
    }
    watched.add(watchFiles("the keys", node.keys()::reload, Directory.KEYS, Directory.PUBLIC_KEY));
    purges = watchDocument("the purges", () -> trust.purge(node.peers()), Directory.PURGES);
  }

  private Runnable watchDocument(String what, FaultLog.Step reload, String name) {
    return directory.isShared()
        ? () -> faults.attempt(what, reload)
        : watchFiles(what, reload, name);
  }

  private Runnable watchFiles(String what, FaultLog.Step reload, String... names) {
    var files =
        new WatchedFiles(what, Stream.of(names).map(directory.path()::resolve).toList(), reload);
    return () -> files.poll(faults);
  }

  /** Takes in whatever has changed. */
  public void poll() {
    watched.forEach(Runnable::run);
  }

  /**
   * Starts the purges that commands have asked for. It waits for the store's other writes, as
   * {@link #poll} never does.
   */
  public void pollPurges() {
    purges.run();
  }

  public Tokens tokens() {
    return tokens;
  }

  /** Returns why files could not be read. */
  public List<String> faults() {
    return faults.causes();
  }
}
