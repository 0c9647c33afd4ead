package org.splicesig.schemes.flow;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A bad network on loopback: it drops, damages, repeats and reorders, and keeps a record. */
final class Relay implements AutoCloseable {
  /** The datagrams, by their order of arrival here, of which a whole copy was sent on. */
  final Set<Long> intact = new HashSet<>();

  int damaged;
  int repeated;

  private final DatagramSocket socket = new DatagramSocket(Flows.ANY_PORT);
  private final Random random = new Random(4);
  private final List<byte[]> held = new ArrayList<>();
  private final InetSocketAddress to;
  private long taken;

  Relay(InetSocketAddress to) throws IOException {
    this.to = to;
    socket.setSoTimeout(60_000);
  }

  InetSocketAddress address() {
    return (InetSocketAddress) socket.getLocalSocketAddress();
  }

  /** Takes in {@code count} datagrams, and holds what it makes of them. */
  void take(int count) throws IOException {
    var packet = new DatagramPacket(new byte[65_536], 65_536);
    for (int i = 0; i < count; i++, taken++) {
      socket.receive(packet);
      byte[] datagram = Arrays.copyOf(packet.getData(), packet.getLength());
      if (random.nextInt(4) == 0) {
        held.add(damage(datagram));
        damaged++;
      }
      int copies = random.nextInt(4);
      held.addAll(Collections.nCopies(copies, datagram));
      if (copies > 0) {
        intact.add(taken);
        repeated += copies - 1;
      }
    }
  }

  private byte[] damage(byte[] datagram) {
    if (random.nextBoolean()) {
      return Arrays.copyOf(datagram, random.nextInt(datagram.length));
    }
    byte[] copy = datagram.clone();
    copy[random.nextInt(copy.length)] ^= (byte) (1 << random.nextInt(8));
    return copy;
  }

  /** Sends on any one of the datagrams that it holds, unless it holds only {@code keep}. */
  boolean passOne(int keep) throws IOException {
    if (held.size() <= keep) {
      return false;
    }
    byte[] datagram = held.remove(random.nextInt(held.size()));
    socket.send(new DatagramPacket(datagram, datagram.length, to));
    return true;
  }

  @Override
  public void close() {
    socket.close();
  }
}
