package org.splicesig.cli.flow;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.abort;

import com.google.common.net.InetAddresses;
import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.MulticastSocket;
import java.net.NetworkInterface;
import java.nio.channels.Channels;
import java.nio.channels.Pipe;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.cli.Run;

class FlowCommandTest extends WithFlowKeys {
  private Listener listen() throws Exception {
    return Listener.start("--key", pub, "--listen", ANY_PORT);
  }

  @ParameterizedTest
  @ValueSource(strings = {"2", "3", "STAR"})
  void linesArriveAsTheyWere(String degree) throws Exception {
    Path file =
        Files.writeString(dir.resolve("lines"), "same\n\nsame\r\n\377\0\033 \\n\nlast", ISO_8859_1);
    byte[] expected = "same\n\nsame\n\377\0\033 \\n\nlast\n".getBytes(ISO_8859_1);
    try (Listener listener = listen()) {
      send("", listener, "--degree", degree, "--block", 4, "--period", 10, "--rate", 5000, file)
          .succeeded();
      assertThat(listener.awaitBytes(expected.length)).isEqualTo(expected);
    }
  }

  @Test
  void countsEachKindOfDatagramAndExplainsOnlyTheFirst() throws Exception {
    List<byte[]> block = datagrams("one", "two\nforged", "three");
    byte[] damaged = block.get(2).clone();
    damaged[32] ^= 1;
    try (Listener listener = listen()) {
      deliver(
          listener.socketAddress(),
          new byte[0],
          new byte[9000],
          damaged,
          block.get(0),
          block.get(0),
          block.get(1),
          block.get(2));
      listener.assertPrints("one\nthree\n");
      listener.close();
      assertThat(listener.errors().subList(1, 5))
          .containsExactly(
              "splicesig: first malformed datagram: the datagram is not a packet of a flow, version 1",
              "splicesig: first invalid datagram: the root signature does not match this origin, context, message and proof",
              "splicesig: first multi-line datagram: it is authentic, but its payload holds a line feed",
              "splicesig: 7 received, 4 rejected, 1 repeated, 2 accepted");
    }
  }

  @Test
  void aRecordingIsLateUnlessTheSkewCoversIt() throws Exception {
    byte[] recorded = datagrams(Instant.now().minusSeconds(60), "recorded").get(0);
    byte[] live = datagrams("live").get(0);
    try (Listener listener = listen()) {
      deliver(listener.socketAddress(), recorded, live);
      listener.assertPrints("live\n");
      assertThat(listener.errors().get(1)).contains("first late datagram", "--skew");
    }
    try (Listener listener = Listener.start("--key", pub, "--listen", ANY_PORT, "--skew", 3600)) {
      deliver(listener.socketAddress(), recorded, live);
      listener.assertPrints("recorded\nlive\n");
    }
  }

  @Test
  void endsWhenIdle() throws Exception {
    try (Listener listener = Listener.start("--key", pub, "--listen", ANY_PORT, "--idle", "0.05")) {
      assertThat(listener.status()).isZero();
      assertThat(listener.errors())
          .hasSize(2)
          .endsWith("splicesig: 0 received, 0 rejected, 0 repeated, 0 accepted");
    }
  }

  @Test
  void endsWhenNobodyReadsItsOutput() throws Exception {
    Pipe pipe = Pipe.open();
    pipe.source().close();
    try (var out = Channels.newOutputStream(pipe.sink());
        var listener = new Listener(out, false, "--key", pub, "--listen", ANY_PORT)) {
      deliver(listener.socketAddress(), datagrams("one").get(0));
      assertThat(listener.status()).isEqualTo(141);
      assertThat(listener.errors().get(1)).startsWith("splicesig: 1 received");
    }
  }

  @Test
  void aTerminalIsNotSentControls() throws Exception {
    try (var listener = new Listener(null, true, "--key", pub, "--listen", ANY_PORT)) {
      deliver(listener.socketAddress(), datagrams("a\033[2J").get(0));
      listener.assertPrints("a\\u{1b}[2J\n");
    }
  }

  @ParameterizedTest
  @CsvSource({
    "65129, a payload of 65129 bytes and 379 for its signature do not fit a datagram of 65507",
    "2000000, more than 1048576 bytes"
  })
  void aLineThatDoesNotFitIsRefusedAfterThoseBeforeItAreSent(int length, String sizes)
      throws Exception {
    try (Listener listener = listen()) {
      send("first\n" + "x".repeat(length) + "\nlast\n", listener, "--period", 999_999)
          .failedWith("standard input, line 2", sizes, "the longest payload is 65128");
      listener.assertPrints("first\n");
    }
  }

  @Test
  void researchKeysNeedTheFlagAtBothEnds() throws Exception {
    Run.of("keygen", "--research", "--algorithm", "rabin-2048", "--out", dir.resolve("r"))
        .succeeded();
    Path standard = pub;
    key = dir.resolve("r.key");
    pub = dir.resolve("r.pub");
    Run.of("flow", "receive", "--key", pub, "--origin", "a", "--listen", ANY_PORT)
        .failedWith("r.pub", "--research");
    try (Listener listener =
        Listener.start("--research", "--key", standard, "--key", pub, "--listen", ANY_PORT)) {
      send("no\n", listener).failedWith("r.key", "--research");
      send("no\n", listener, "--research", "--max-datagram", 200)
          .failedWith("holds 200", "for the root signature (rabin-2048)");
      send("yes\n", listener, "--research").succeeded();
      listener.assertPrints("yes\n");
    }
  }

  @Test
  void theKeysDeadlineHolds() throws Exception {
    try (Listener listener = listen()) {
      Run.of(
              "flow",
              "send",
              "--key-command",
              "sleep 60",
              "--public-key",
              pub,
              "--key-deadline",
              1,
              "--max-signatures-per-second",
              5,
              "--origin",
              "a",
              "--to",
              listener.address())
          .failedWith("no signature within 1000 ms");
    }
  }

  @Test
  void worksOverIpv6() throws Exception {
    try {
      new DatagramSocket(new InetSocketAddress(InetAddresses.forString("::1"), 0)).close();
    } catch (IOException e) {
      abort("loopback has no IPv6: " + e.getMessage());
    }
    try (Listener listener = Listener.start("--key", pub, "--listen", "[::1]:0")) {
      assertThat(listener.address()).startsWith("[::1]:");
      send("six\n", listener).succeeded();
      listener.assertPrints("six\n");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"239.255.83.70", "[ff11::5346]"})
  void eachMemberOfAGroupGetsTheFlow(String group) throws Exception {
    NetworkInterface loopback = NetworkInterface.getByInetAddress(InetAddress.getLoopbackAddress());
    assumeMulticast(InetAddress.getByName(group), loopback);
    String via = loopback.getName();
    try (Listener one = Listener.start("--key", pub, "--listen", group + ":0", "--interface", via);
        Listener two =
            Listener.start("--key", pub, "--listen", one.address(), "--interface", via)) {
      send("to\nall\n", one, "--interface", via, "--ttl", 0).succeeded();
      one.assertPrints("to\nall\n");
      two.assertPrints("to\nall\n");
    }
  }

  /** Tries it with the JDK alone: Linux carries IPv4 groups on loopback without saying so. */
  private static void assumeMulticast(InetAddress group, NetworkInterface loopback) {
    try (var socket = new MulticastSocket(0)) {
      var address = new InetSocketAddress(group, socket.getLocalPort());
      socket.setNetworkInterface(loopback);
      socket.setTimeToLive(0);
      socket.setSoTimeout(1000);
      socket.joinGroup(address, loopback);
      socket.send(new DatagramPacket(new byte[1], 1, address));
      socket.receive(new DatagramPacket(new byte[1], 1));
    } catch (IOException e) {
      abort("loopback has no multicast for " + group.getHostAddress() + ": " + e.getMessage());
    }
  }

  @Test
  void namesBadUse() throws Exception {
    for (String address : List.of("127.0.0.1", "4000", ":4000", "::1:4000", "127.0.0.1:65536")) {
      Run.of(sending(address)).failedWith("'" + address + "' is not HOST:PORT");
    }
    Run.of(sending(ANY_PORT)).failedWith("port 0");
    try (Listener listener = listen()) {
      send("", listener, "--degree", 1).failedWith("'1' is not a degree");
      send("", listener, "--block", 70_000).failedWith("1 to 65536 packets");
      send("", listener, "--block", 4096, "--degree", "star").failedWith("131184", "65507");
      send("", listener, "--rate", 0).failedWith("--rate");
      send("", listener, "--ttl", 1).failedWith("--ttl goes only with a multicast group");
      send("", listener, "--interface", "absent0").failedWith("'absent0' is not one of");
      send("", listener, dir.resolve("absent")).failedWith("no such file");
      Run.of("flow", "receive", "--key", pub, "--origin", "a", "--listen", listener.address())
          .failedWith("cannot listen on " + listener.address());
    }
  }
}
