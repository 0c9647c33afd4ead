package org.splicesig.netty.internal.http;

import static java.util.Comparator.comparingInt;
import static java.util.Comparator.comparingLong;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.net.Inet6Address;
import java.net.InetAddress;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * One listener's connections, and who gives one up when there are too many. Safe for any thread.
 *
 * <p>A connection is anonymous until it carries a client's request, and then takes one of a limited
 * number of places. There is always room for some anonymous ones beside those, so no client can
 * lock out a request that needs no place, and no anonymous connection can displace a client's.
 * Within each kind, whoever has the most makes room: a client, or the source of anonymous ones.
 */
final class ConnectionTable {
  private static final long IDLE_NANOS = SECONDS.toNanos(1);

  /** What other threads may ask of a connection. No method blocks. */
  interface Connection {
    /** Returns for how long there has been no request, or 0 if there is one. */
    long idleNanos(long now);

    /** Ends the connection if its client has taken too long. */
    void checkTime();

    /** Ends any wait, and closes once the request in hand is answered. */
    void end();

    /** Closes, whatever it is doing. */
    void close();
  }

  /** Where a connection is from, and the client whose place it has, if any. */
  private record Entry(String source, @Nullable String client) {}

  private final int places;
  private final int maxOpen;
  private final LongSupplier nanos;

  @GuardedBy("this")
  private final Map<Connection, Entry> entries = new HashMap<>();

  @GuardedBy("this")
  private final SetMultimap<String, Connection> byClient = LinkedHashMultimap.create();

  /** Each source's oldest is first. */
  @GuardedBy("this")
  private final SetMultimap<String, Connection> anonymous = LinkedHashMultimap.create();

  ConnectionTable(int places, LongSupplier nanos) {
    this.places = places;
    this.nanos = nanos;
    maxOpen = places + Math.max(64, places / 4);
  }

  /** Adds a new connection. If there is no room, an older anonymous one is closed. */
  void add(Connection connection, InetAddress from) {
    Connection oldest = null;
    synchronized (this) {
      if (entries.size() >= maxOpen) {
        oldest = largest(anonymous).iterator().next();
        remove(oldest);
      }
      put(connection, new Entry(source(from), null));
    }
    if (oldest != null) {
      oldest.close();
    }
  }

  /** One machine can have all the addresses of an IPv6 network, which is their first half. */
  private static String source(InetAddress address) {
    byte[] bytes = address.getAddress();
    return HexFormat.of()
        .formatHex(address instanceof Inet6Address ? Arrays.copyOf(bytes, 8) : bytes);
  }

  /** Gives a connection one of a client's places, and returns false if it cannot have one. */
  synchronized boolean claim(Connection connection, String client) {
    Entry entry = entries.get(connection);
    if (entry == null || client.equals(entry.client())) {
      return entry != null;
    }
    if (entry.client() == null && byClient.size() >= places && !makeRoomFor(client)) {
      return false;
    }
    put(connection, new Entry(entry.source(), client));
    return true;
  }

  /** A busy connection goes only if that leaves the two clients' shares more even. */
  @GuardedBy("this")
  private boolean makeRoomFor(String client) {
    long now = nanos.getAsLong();
    Collection<Connection> most = largest(byClient);
    Connection idlest = Collections.max(most, comparingLong(it -> it.idleNanos(now)));
    if (idlest.idleNanos(now) <= IDLE_NANOS && most.size() <= byClient.get(client).size() + 1) {
      return false;
    }
    release(idlest);
    idlest.end();
    return true;
  }

  /** Frees a connection's place, if it has one. It is anonymous again. */
  synchronized void release(Connection connection) {
    Entry entry = entries.get(connection);
    if (entry != null && entry.client() != null) {
      put(connection, new Entry(entry.source(), null));
    }
  }

  @GuardedBy("this")
  private void put(Connection connection, Entry entry) {
    remove(connection);
    entries.put(connection, entry);
    if (entry.client() == null) {
      anonymous.put(entry.source(), connection);
    } else {
      byClient.put(entry.client(), connection);
    }
  }

  /** Forgets a connection that has closed or has been handed over, if it is still here. */
  synchronized void remove(Connection connection) {
    Entry entry = entries.remove(connection);
    if (entry != null) {
      anonymous.remove(entry.source(), connection);
      byClient.remove(entry.client(), connection);
    }
  }

  private static Collection<Connection> largest(SetMultimap<String, Connection> groups) {
    return Collections.max(groups.asMap().values(), comparingInt(Collection::size));
  }

  synchronized int size() {
    return entries.size();
  }

  synchronized List<Connection> all() {
    return List.copyOf(entries.keySet());
  }
}
