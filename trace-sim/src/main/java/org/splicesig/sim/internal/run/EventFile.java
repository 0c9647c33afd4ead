package org.splicesig.sim.internal.run;

import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.util.Iterator;
import java.util.function.LongConsumer;
import java.util.stream.LongStream;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.sim.internal.model.VerifierEvent;
import org.splicesig.sim.internal.trace.ScratchFiles;

/**
 * A verifier's events, written to a temporary file ahead of a real-time run, so that the peers'
 * signing takes none of its time.
 */
final class EventFile implements Closeable {
  private final FileChannel file = ScratchFiles.open();
  private long count;

  EventFile() throws IOException {}

  void write(Iterator<VerifierEvent> events, LongConsumer progress) throws IOException {
    DataOutputStream out = ScratchFiles.writer(file);
    for (; events.hasNext(); count++) {
      VerifierEvent event = events.next();
      out.writeLong(event.time());
      out.writeBoolean(event instanceof VerifierEvent.MessageArrival);
      if (event instanceof VerifierEvent.MessageArrival arrival) {
        SignedMessage signed = arrival.signed();
        out.writeLong(arrival.room());
        out.writeBoolean(arrival.wanted());
        out.writeBoolean(arrival.forged());
        out.writeUTF(signed.origin());
        out.writeUTF(signed.message().context());
        writeBytes(out, signed.message().bytes().orElseThrow());
        writeBytes(out, signed.signature());
      } else if (event instanceof VerifierEvent.Attendance attendance) {
        out.writeLong(attendance.room());
        out.writeBoolean(attendance.online());
      }
      progress.accept(event.time());
    }
    out.flush();
  }

  private static void writeBytes(DataOutputStream out, byte[] bytes) throws IOException {
    out.writeInt(bytes.length);
    out.write(bytes);
  }

  /** Reads the events back. Each message is hashed again, as one from a network would be. */
  Iterator<VerifierEvent> read() throws IOException {
    DataInputStream in = ScratchFiles.reader(file);
    return LongStream.range(0, count).mapToObj(unused -> readEvent(in)).iterator();
  }

  private static VerifierEvent readEvent(DataInputStream in) {
    try {
      long time = in.readLong();
      if (!in.readBoolean()) {
        return new VerifierEvent.Attendance(time, in.readLong(), in.readBoolean());
      }
      long room = in.readLong();
      boolean wanted = in.readBoolean();
      boolean forged = in.readBoolean();
      String origin = in.readUTF();
      String context = in.readUTF();
      byte[] words = in.readNBytes(in.readInt());
      SignedMessage signed =
          SignedMessage.of(origin, Message.of(words, context), in.readNBytes(in.readInt()));
      return new VerifierEvent.MessageArrival(time, signed, room, words.length, wanted, forged);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
