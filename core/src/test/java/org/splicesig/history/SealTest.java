package org.splicesig.history;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.splicesig.history.Author.NOON;

import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.MalformedException;
import org.splicesig.Message;

class SealTest {
  private static final String ROOT = "Nk4RBaSxzvq7VvuM2ReiO4XQEVtc/N9hyz+AcyzFqqo=";
  private static final String TEXT = "cm9vbS03\n*\n5\n" + ROOT + "\n2026-01-31T09:30:00Z\n";

  private static Seal parse(String text) throws MalformedException {
    return Seal.parse(text.getBytes(UTF_8));
  }

  @Test
  void readsFiveLinesAndIgnoresTheRest() throws MalformedException {
    Seal seal = parse(TEXT);
    assertThat(seal)
        .extracting(Seal::conversation, Seal::audience, Seal::size, Seal::time)
        .containsExactly("room-7", "*", 5L, Instant.parse("2026-01-31T09:30:00Z"));
    assertThat(seal.toBytes()).asString(UTF_8).isEqualTo(TEXT);
    assertThat(parse(TEXT + "é\n".repeat(1000))).isEqualTo(seal).hasSameHashCodeAs(seal);
  }

  @Test
  void theShortestAndTheLongestComeBack() throws MalformedException {
    Instant last = Instant.parse("9999-12-31T23:59:59.9Z");
    for (Seal seal :
        List.of(
            new Seal("", "A", 1, new byte[32], Instant.EPOCH),
            new Seal(
                "\n€".repeat(63) + "end", "a".repeat(255), Seal.MAX_SIZE, new byte[32], last))) {
      assertThat(Seal.parse(seal.toBytes())).isEqualTo(seal);
    }
  }

  @ParameterizedTest
  @CsvSource({
    "0, cm9vbQ",
    "0, cm9vbR==",
    "0, /w==",
    "0, c3BsaWNlc2lnL3NlYWw=",
    "0, room-7",
    "1, ''",
    "1, B.example",
    "1, **",
    "1, 'b '",
    "2, 0",
    "2, 05",
    "2, +5",
    "2, -5",
    "2, 1000000000000000000",
    "2, ٥",
    "2, ''",
    "3, AAAA",
    "3, Nk4RBaSxzvq7VvuM2ReiO4XQEVtc/N9hyz+AcyzFqqp=",
    "3, Nk4RBaSxzvq7VvuM2ReiO4XQEVtc/N9hyz+AcyzFqqo",
    "4, 2026-01-31T09:30:00.5Z",
    "4, 2026-01-31T09:30:00+00:00",
    "4, 2026-01-31t09:30:00z",
    "4, 2026-02-30T09:30:00Z",
    "4, 2026-01-31T24:00:00Z",
    "4, 2016-12-31T23:59:60Z",
    "4, 1969-12-31T23:59:59Z",
    "4, +10000-01-01T00:00:00Z"
  })
  void refusesAnyOtherSpelling(int line, String spelling) {
    List<String> lines = new ArrayList<>(TEXT.lines().toList());
    lines.set(line, spelling);
    assertThatThrownBy(() -> parse(String.join("\n", lines) + "\n"))
        .isInstanceOf(MalformedException.class)
        .hasMessageStartingWith("not a seal: ");
  }

  @Test
  void refusesOtherLineEndsAndOtherContexts() {
    assertThatThrownBy(() -> parse(TEXT.strip())).hasMessageContaining("five lines");
    assertThatThrownBy(() -> parse(TEXT.replace("\n", "\r\n"))).hasMessageContaining("not a seal");
    Author a = Author.named("a.example");
    assertThatThrownBy(() -> Seal.parse(a.sign(Author.text(TEXT)))).hasMessageContaining("context");
    Message digest = Message.of(TEXT.getBytes(UTF_8), Seal.CONTEXT).withoutBytes();
    assertThatThrownBy(() -> Seal.parse(a.sign(digest))).hasMessageContaining("digest");
  }

  @Test
  void aBlockIsTheLastOneTo256Leaves() {
    assertThat(Stream.of(1, 256, 257, 512, 513).map(size -> Seal.blockStart(size)))
        .containsExactly(0L, 0L, 256L, 256L, 512L);
  }

  @Test
  void theNewestHasTheLatestTimeAndThenTheGreatestSize() {
    Seal small = new Seal("", "*", 1, new byte[32], NOON);
    Seal large = new Seal("", "*", 9, new byte[32], NOON);
    Seal late = new Seal("", "*", 2, new byte[32], NOON.plusSeconds(1));
    assertThat(Stream.of(late, large, small).sorted(Seal.NEWEST_LAST))
        .containsExactly(small, large, late);
  }
}
