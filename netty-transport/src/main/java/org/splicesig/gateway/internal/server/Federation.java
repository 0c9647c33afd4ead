package org.splicesig.gateway.internal.server;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.splicesig.Fork;
import org.splicesig.gateway.internal.config.Config;
import org.splicesig.gateway.internal.failure.FatalErrors;
import org.splicesig.gateway.internal.federation.Courier;
import org.splicesig.gateway.internal.federation.Forwarder;
import org.splicesig.gateway.internal.federation.HostCredentials;
import org.splicesig.gateway.internal.federation.Housekeeping;
import org.splicesig.gateway.internal.federation.Publisher;
import org.splicesig.gateway.internal.federation.Reading;
import org.splicesig.gateway.internal.federation.Services;
import org.splicesig.gateway.internal.federation.Signing;
import org.splicesig.gateway.internal.link.Acceptor;
import org.splicesig.gateway.internal.link.Dialler;
import org.splicesig.gateway.internal.store.Database;

/** Puts the parts of federation together, with the store and the threads that they run on. */
public final class Federation {
  /** Readers and forwarders take turns at the store, so more threads would only hold more pages. */
  private static final int READERS = 4;

  public final Services services;
  public final Courier courier;
  public final Publisher publisher;
  public final Reading reading;
  public final Forwarder forwarder;
  public final Acceptor acceptor;

  /** Where requests wait for the store. A connection has at most one task here. */
  public final Executor readers;

  /** Histories are long, so they take turns here and hold up no reader. */
  public final Executor histories;

  private final List<ExecutorService> pools = new ArrayList<>();
  private final Dialler dialler;
  private final Faults files;

  Federation(
      Config config,
      Database database,
      Contents contents,
      Signing signing,
      Consumer<Fork> onFork,
      ThreadFactory linkThreads,
      FatalErrors errors)
      throws IOException {
    readers = errors.guard(pool(READERS, "splicesig-reader"));
    histories = errors.guard(pool(1, "splicesig-history"));
    // A thread for the courier, and for each link that has work.
    ExecutorService links = Executors.newCachedThreadPool(linkThreads);
    pools.add(links);
    Executor threads = errors.guard(links);
    services = new Services(config.federation(), database, contents, signing, System::nanoTime);
    files = contents.faults();
    var credentials = new HostCredentials(services, new SecureRandom());
    dialler = new Dialler(services, credentials, threads, System::nanoTime, errors);
    acceptor = new Acceptor(services, credentials, threads, dialler::hurry);
    courier = new Courier(services, config.limits().queueMessages(), threads, dialler::wake);
    publisher = new Publisher(services, onFork);
    reading = new Reading(services, publisher, readers);
    forwarder = new Forwarder(services, reading, dialler::wake);
  }

  private Executor pool(int threads, String name) {
    ExecutorService pool =
        Executors.newFixedThreadPool(threads, new DefaultThreadFactory(name, true));
    pools.add(pool);
    return pool;
  }

  /**
   * Returns what is wrong with the directory's files, the store or the disk; nothing if all is
   * well.
   */
  public List<String> diskFaults() {
    return Stream.concat(files.causes().stream(), services.diskTrouble().stream()).toList();
  }

  void start(Upkeep upkeep) {
    upkeep.every(Duration.ofMillis(200), dialler::poll);
    upkeep.every(Duration.ofMillis(200), acceptor::poll);
    upkeep.whileBusy(Duration.ofMillis(200), new Housekeeping(services, publisher)::step);
  }

  /** Whatever a link has in flight is in an outbox, and goes again. */
  void close() {
    dialler.close();
    pools.forEach(ExecutorService::shutdown);
  }
}
