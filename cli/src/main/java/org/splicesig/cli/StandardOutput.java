package org.splicesig.cli;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Pipe;
import java.util.Objects;

/** Tells a reader that has gone, as {@code head} does, from a write that failed. */
public final class StandardOutput extends OutputStream {
  /** Nobody reads standard output any more. */
  public static final class ClosedException extends IOException {
    ClosedException(IOException cause) {
      super(cause);
    }
  }

  private final OutputStream out;

  StandardOutput(OutputStream out) {
    this.out = out;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) throws IOException {
    try {
      out.write(bytes, offset, length);
    } catch (IOException e) {
      throw explain(e);
    }
  }

  @Override
  public void flush() throws IOException {
    try {
      out.flush();
    } catch (IOException e) {
      throw explain(e);
    }
  }

  private static IOException explain(IOException e) {
    return isBrokenPipe(e)
        ? new ClosedException(e)
        : new IOException("cannot write to standard output: " + e.getMessage(), e);
  }

  /** Java gives no errno, only its text in the user's language. So break a pipe and compare. */
  private static boolean isBrokenPipe(IOException failure) {
    try {
      Pipe pipe = Pipe.open();
      pipe.source().close();
      try (Pipe.SinkChannel sink = pipe.sink()) {
        sink.write(ByteBuffer.allocate(1));
      }
      return false;
    } catch (IOException broken) {
      return Objects.equals(broken.getMessage(), failure.getMessage());
    }
  }
}
