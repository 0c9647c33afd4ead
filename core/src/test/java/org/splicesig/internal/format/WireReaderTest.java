package org.splicesig.internal.format;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.CodedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** An unknown field ends where protobuf's own reader says, or both refuse it. */
class WireReaderTest {
  private static final int REFUSED = -1;
  private static final List<String> PIECES =
      List.of(
          "00",
          "01",
          "02",
          "50",
          "59",
          "62",
          "6b",
          "6b",
          "6c",
          "6c",
          "73",
          "74",
          "75",
          "56",
          "57",
          "80",
          "81",
          "d0",
          "e2",
          "eb",
          "ff",
          "10",
          "80808080",
          "ffffffff",
          "0102030405060708");

  @Test
  void onSeededFields() {
    var random = new Random(1);
    int skipped = 0;
    for (int round = 0; round < 100_000; round++) {
      var bytes = new ByteArrayOutputStream();
      for (int pieces = 1 + random.nextInt(8); pieces > 0; pieces--) {
        bytes.writeBytes(HexFormat.of().parseHex(PIECES.get(random.nextInt(PIECES.size()))));
      }
      skipped += agreedEnd(bytes.toByteArray()) == REFUSED ? 0 : 1;
    }
    assertThat(skipped).isBetween(10_000, 90_000);
  }

  @Test
  void onTheDeepestGroups() {
    assertThat(agreedEnd(nested(100))).isEqualTo(200);
    assertThat(agreedEnd(nested(101))).isEqualTo(REFUSED);
  }

  private static byte[] nested(int depth) {
    return HexFormat.of().parseHex("6b".repeat(depth) + "6c".repeat(depth));
  }

  private static int agreedEnd(byte[] field) {
    int end = ownEnd(field);
    assertThat(end).as(() -> HexFormat.of().formatHex(field)).isEqualTo(protobufEnd(field));
    return end;
  }

  private static int ownEnd(byte[] field) {
    var in = new WireReader();
    in.open(field);
    try {
      in.skipField(0);
      return in.position();
    } catch (IOException e) {
      return REFUSED;
    }
  }

  private static int protobufEnd(byte[] field) {
    var in = CodedInputStream.newInstance(field);
    try {
      return in.skipField(in.readTag()) ? in.getTotalBytesRead() : REFUSED;
    } catch (IOException e) {
      return REFUSED;
    }
  }
}
