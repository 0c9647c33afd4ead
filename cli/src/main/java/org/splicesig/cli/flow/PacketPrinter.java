package org.splicesig.cli.flow;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Bytes;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import org.splicesig.schemes.flow.Arrival;

/** Writes each accepted packet as exactly one line, and counts every arrival. */
final class PacketPrinter {
  private final OutputStream out;
  private final boolean terminal;
  private final DatagramCounts counts;

  PacketPrinter(Session session, DatagramCounts counts) {
    out = new BufferedOutputStream(session.out(), 1 << 16);
    terminal = session.outIsTerminal();
    this.counts = counts;
  }

  void take(Arrival arrival) throws IOException {
    if (arrival instanceof Arrival.Accepted packet) {
      print(packet);
    } else if (arrival instanceof Arrival.Rejected rejected) {
      counts.reject(rejected.verdict().name(), rejected.verdict().reason());
    } else if (arrival instanceof Arrival.Late) {
      counts.reject(
          "late",
          "it is authentic, but too old to tell from a replay; if the sender's clock is behind, set it or raise --skew");
    } else {
      counts.repeat();
    }
  }

  private void print(Arrival.Accepted packet) throws IOException {
    byte[] payload = packet.payload();
    // Printed, it would read as several packets that were never signed. An escape would make it
    // equal to some other payload, unless the bytes of ordinary lines were changed too.
    if (Bytes.contains(payload, (byte) '\n')) {
      counts.reject("multi-line", "it is authentic, but its payload holds a line feed");
      return;
    }
    counts.accept();
    out.write(terminal ? Text.printable(new String(payload, UTF_8)).getBytes(UTF_8) : payload);
    out.write('\n');
  }

  void flush() throws IOException {
    out.flush();
  }
}
