package org.splicesig.cli.lines;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.MalformedException;

class LineReaderTest {
  private static final int LIMIT = 2 * LineReader.BUFFER_BYTES;

  @Test
  void splitsLinesOfAnyLengthHoweverTheyArrive() throws Exception {
    var random = new Random(1);
    for (int round = 0; round < 100; round++) {
      List<byte[]> expected = new ArrayList<>();
      var input = new ByteArrayOutputStream();
      for (int left = 8; left > 0; left--) {
        // Lengths lie around none, the buffer's and the limit.
        int length = random.nextInt(3) * LineReader.BUFFER_BYTES + random.nextInt(7) - 3;
        byte[] line = new byte[Math.max(left == 1 ? 1 : 0, length)];
        random.nextBytes(line);
        for (int i = 0; i < line.length; i++) {
          line[i] = line[i] == '\n' || (line[i] == '\r' && i == line.length - 1) ? 11 : line[i];
        }
        expected.add(line);
        input.write(line);
        String end = List.of("\n", "\r\n", "").get(random.nextInt(left == 1 ? 3 : 2));
        input.write(end.getBytes(ISO_8859_1));
      }
      try (LineReader lines = LineReader.of(inPieces(input.toByteArray(), round), "in")) {
        for (byte[] line : expected) {
          assertThat(lines.next()).isTrue();
          if (line.length > LIMIT) {
            assertThatThrownBy(() -> lines.bytes(LIMIT)).isInstanceOf(MalformedException.class);
          } else if (random.nextInt(5) > 0) {
            assertThat(lines.bytes(LIMIT)).isEqualTo(line);
          }
        }
        assertThat(lines.next()).isFalse();
        assertThat(lines.number()).isEqualTo(expected.size());
      }
    }
  }

  private static InputStream inPieces(byte[] bytes, long seed) {
    var random = new Random(seed);
    return new ByteArrayInputStream(bytes) {
      @Override
      public synchronized int read(byte[] into, int offset, int length) {
        return super.read(into, offset, 1 + random.nextInt(random.nextBoolean() ? 3 : length));
      }
    };
  }

  @Test
  void aSlowDiskIsNotAPause() throws Exception {
    InputStream slow =
        new ByteArrayInputStream("a\nb\nc\n".getBytes(ISO_8859_1)) {
          @Override
          public synchronized int read(byte[] into, int offset, int length) {
            LockSupport.parkNanos(40_000_000);
            return super.read(into, offset, 1);
          }
        };
    List<Long> pausedAfter = new ArrayList<>();
    try (LineReader lines = LineReader.of(slow, "in")) {
      lines.onPause(() -> pausedAfter.add(lines.number()));
      while (lines.number() < 3) {
        assertThat(lines.next()).isTrue();
      }
    }
    assertThat(pausedAfter).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1})
  void anErrorInTheReadingThreadReachesTheConsumer(int available) throws Exception {
    var error = new OutOfMemoryError("of this test");
    var paused = new Semaphore(available);
    InputStream failing =
        new FilterInputStream(InputStream.nullInputStream()) {
          @Override
          public int available() {
            return available;
          }

          @Override
          public int read(byte[] into, int offset, int length) {
            paused.acquireUninterruptibly();
            throw error;
          }
        };
    try (LineReader lines = LineReader.of(failing, "in")) {
      lines.onPause(paused::release);
      assertThatThrownBy(lines::next).isSameAs(error);
      assertThatThrownBy(lines::next).isSameAs(error);
    }
  }

  @Test
  void aFailedReadIsNotTheEnd() throws Exception {
    InputStream closed = InputStream.nullInputStream();
    closed.close();
    try (LineReader lines = LineReader.of(closed, "in")) {
      assertThatThrownBy(lines::next)
          .isInstanceOf(IOException.class)
          .hasMessageStartingWith("in: ");
    }
  }
}
