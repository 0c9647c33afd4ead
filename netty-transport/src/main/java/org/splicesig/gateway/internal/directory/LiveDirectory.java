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
  private final List<WatchedFiles> watched = new ArrayList<>();
  private final WatchedFiles purges;
  private volatile Tokens tokens;

  public LiveDirectory(Directory directory, PurgingTrust trust, Node node) throws IOException {
    this.directory = directory;
    tokens = directory.tokens();
    watch("the tokens", () -> tokens = directory.tokens(), Directory.TOKENS);
    watch("the peers", node.peers()::reload, Directory.PEERS);
    watch("the keys", node.keys()::reload, Directory.KEYS, Directory.PUBLIC_KEY);
    purges =
        new WatchedFiles(
            "the purges",
            List.of(directory.path().resolve(Directory.PURGES)),
            () -> trust.purge(node.peers()));
  }

  private void watch(String what, FaultLog.Step reload, String... names) {
    watched.add(
        new WatchedFiles(what, Stream.of(names).map(directory.path()::resolve).toList(), reload));
  }

  /** Takes in whatever has changed. */
  public void poll() {
    watched.forEach(files -> files.poll(faults));
  }

  /**
   * Starts the purges that commands have asked for. It waits for the store, as {@link #poll} never
   * does.
   */
  public void pollPurges() {
    purges.poll(faults);
  }

  public Tokens tokens() {
    return tokens;
  }

  /** Returns why files could not be read. */
  public List<String> faults() {
    return faults.causes();
  }
}
