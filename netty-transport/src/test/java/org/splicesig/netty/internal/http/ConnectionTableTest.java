package org.splicesig.netty.internal.http;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.net.InetAddresses;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Who makes room. There are no sockets here, and an address is only a label. */
class ConnectionTableTest {
  private static final int PLACES = 12;
  private static final int MAX_OPEN = PLACES + 64;

  private final ConnectionTable table = new ConnectionTable(PLACES, () -> 0);

  private static final class Recorded implements ConnectionTable.Connection {
    long idleSeconds;
    boolean placed;
    boolean ended;
    boolean closed;

    @Override
    public long idleNanos(long now) {
      return SECONDS.toNanos(idleSeconds);
    }

    @Override
    public void checkTime() {}

    @Override
    public void end() {
      ended = true;
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  private Recorded open(String from) {
    var connection = new Recorded();
    table.add(connection, InetAddresses.forString(from));
    return connection;
  }

  private List<Recorded> ask(String client, int count) {
    return IntStream.range(0, count)
        .mapToObj(
            i -> {
              Recorded connection = open("192.0.2.1");
              connection.placed = table.claim(connection, client);
              return connection;
            })
        .toList();
  }

  private static long held(List<Recorded> connections) {
    return connections.stream().filter(it -> it.placed && !it.ended && !it.closed).count();
  }

  @Test
  void oneClientMayHaveEveryPlaceUntilOthersWantTheirShare() {
    List<Recorded> first = ask("first", 20);
    assertThat(held(first)).isEqualTo(12);
    List<Recorded> second = ask("second", 20);
    assertThat(List.of(held(first), held(second))).containsOnly(6L);
    List<Recorded> third = ask("third", 20);
    assertThat(List.of(held(first), held(second), held(third))).containsOnly(4L);
    assertThat(held(ask("first", 20))).isZero();
  }

  @Test
  void theLargestClientsIdleConnectionGoesAndAQuietClientsStays() {
    Recorded quiet = ask("quiet", 1).get(0);
    List<Recorded> busy = ask("busy", 11);
    quiet.idleSeconds = 100;
    assertThat(held(ask("busy", 1))).isZero();

    busy.get(5).idleSeconds = 2;
    assertThat(held(ask("busy", 1))).isOne();
    assertThat(busy).filteredOn(it -> it.ended).containsExactly(busy.get(5));
    assertThat(quiet.ended).isFalse();
  }

  @Test
  void aPlaceThatIsReleasedOrClosedIsFreeAtOnce() {
    List<Recorded> all = ask("only", PLACES);
    table.release(all.get(0));
    table.remove(all.get(1));
    table.remove(all.get(1));
    assertThat(table.size()).isEqualTo(PLACES - 1);
    assertThat(table.claim(all.get(1), "only")).isFalse();
    assertThat(held(ask("only", 5))).isEqualTo(2);
  }

  @Test
  void anonymousConnectionsDisplaceOnlyTheOldestOfTheirOwnNetwork() {
    List<Recorded> placed = ask("client", PLACES);
    Recorded bystander = open("2001:db8:1::1");
    List<Recorded> flood =
        IntStream.range(0, 1_000).mapToObj(i -> open("2001:db8:2::" + i)).toList();

    assertThat(table.size()).isEqualTo(MAX_OPEN);
    assertThat(held(placed)).isEqualTo(PLACES);
    assertThat(bystander.closed).isFalse();
    assertThat(flood).filteredOn(it -> !it.closed).isEqualTo(flood.subList(1_000 - 63, 1_000));
  }
}
