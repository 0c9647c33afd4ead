package org.splicesig.cli.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.DatagramPacket;
import java.net.DatagramSocket;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.Algorithm;
import org.splicesig.SigningKey;
import org.splicesig.cli.Run;
import org.splicesig.schemes.flow.FlowSigner;

/** A key pair in files, and ways to send what it signs. */
abstract class WithFlowKeys {
  static final String ANY_PORT = "127.0.0.1:0";

  final SigningKey signingKey = SigningKey.generate(Algorithm.ED25519);
  @TempDir Path dir;
  Path key;
  Path pub;

  @BeforeEach
  final void writeKeys() throws IOException {
    key = dir.resolve("a.key");
    pub = dir.resolve("a.pub");
    signingKey.write(key);
    signingKey.verifyingKey().write(pub);
  }

  Object[] sending(String to, Object... options) {
    return new Object[] {
      "flow", "send", "--key", key, "--origin", "a.example", "--to", to, options
    };
  }

  Run send(String input, Listener to, Object... options) {
    return Run.withInput(input, sending(to.address(), options));
  }

  /** Returns one block of a new flow, dated so that no receiver of this test starts after it. */
  List<byte[]> datagrams(String... payloads) {
    return datagrams(Instant.now().plusSeconds(3600), payloads);
  }

  List<byte[]> datagrams(Instant signedAt, String... payloads) {
    List<byte[]> bytes = Stream.of(payloads).map(text -> text.getBytes(UTF_8)).toList();
    return FlowSigner.builder("a.example", signingKey).build().sign(bytes, signedAt);
  }

  static void deliver(InetSocketAddress to, byte[]... datagrams) throws IOException {
    try (var socket = new DatagramSocket(0, InetAddress.getLoopbackAddress())) {
      for (byte[] datagram : datagrams) {
        socket.send(new DatagramPacket(datagram, datagram.length, to));
      }
    }
  }
}
