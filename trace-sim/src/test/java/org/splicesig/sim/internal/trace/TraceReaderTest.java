package org.splicesig.sim.internal.trace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.TraceException;

class TraceReaderTest {
  private static final String CLEAN =
      Fixtures.HEADER + "0,ann,red,10\n1500,bob,red,2000\n1500,ann,blue,30\n61000,bob,red,0\n";
  private static final List<String> ROWS =
      List.of("0 0 red 10", "1500000 0 blue 30", "1500000 1 red 2000", "61000000 1 red 0");

  private static List<String> rows(Trace trace) {
    TraceRows rows = trace.rows();
    return IntStream.range(0, rows.size())
        .mapToObj(
            i ->
                "%d %d %s %d"
                    .formatted(
                        rows.micros(i),
                        rows.user(i),
                        trace.conversations().get(rows.conversation(i)),
                        rows.bytes(i)))
        .toList();
  }

  private static String withTimes(String header, String... times) {
    return header
        + ",user,conversation,bytes\n%s,ann,red,10\n%s,bob,red,2000\n%s,ann,blue,30\n%s,bob,red,0\n"
            .formatted(times[0], times[1], times[1], times[2]);
  }

  static Stream<String> spellings() {
    return Stream.of(
        CLEAN,
        CLEAN.strip(),
        CLEAN.replace(',', ';'),
        CLEAN.replace(',', '\t'),
        CLEAN.replace(",", " , "),
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace("\n", "\n\n,,,\n"),
        CLEAN.replace("\n", ",,\n"),
        CLEAN.replace("2000", "\"2,000\""),
        CLEAN.replace("2000", "2000.0"),
        CLEAN.replace("\n1500,ann", "\n" + Fixtures.HEADER + "1500,ann"),
        CLEAN.replace(Fixtures.HEADER, "Time (ms),USER,\"Conversation\",Bytes\n"),
        "\ufeff" + CLEAN,
        "\"Export of time, user\nand more\n\n" + CLEAN,
        "sep=;\n" + CLEAN.replace(',', ';'),
        Fixtures.HEADER + "61000,bob,red,0\n1500,ann,blue,30\n1500,bob,red,2000\n0,ann,red,10\n",
        "bytes,note,conversation,user,time_ms\n10,,red,ann,0\n2000,\"a\nb\",red,bob,1500\n30,,blue,ann,1500\n0,,red,bob,61000",
        withTimes("time_s", "0", "1.5", "61"),
        withTimes("time", "1456824600000", "1456824601500", "1456824661000"),
        withTimes("time_ms", "1456824600", "1456826100", "1456885600"),
        withTimes(
            "time", "2016-03-01T09:30Z", "2016-03-01T10:30:01.5+01:00", "20160301T043101-0500"),
        withTimes(
            "timestamp",
            "2016-03-01 09:30:00",
            "\"2016-03-01 09:30:01,500\"",
            "2016-03-01t09:31:01"));
  }

  @ParameterizedTest
  @MethodSource("spellings")
  void readsEverySpellingAlike(String csv) throws IOException {
    assertThat(rows(Fixtures.read(csv))).isEqualTo(ROWS);
  }

  @Test
  void readsGzipInSeveralMembersAndUtf16() throws IOException {
    var zipped = new ByteArrayOutputStream();
    for (String part : List.of(CLEAN.substring(0, 50), CLEAN.substring(50))) {
      try (var gzip = new GZIPOutputStream(zipped)) {
        gzip.write(part.getBytes(UTF_8));
      }
    }
    assertThat(rows(Fixtures.read(zipped.toByteArray()))).isEqualTo(ROWS);
    assertThat(rows(Fixtures.read(("\ufeff" + CLEAN).getBytes(UTF_16LE)))).isEqualTo(ROWS);
    assertThatThrownBy(() -> Fixtures.read(Arrays.copyOf(zipped.toByteArray(), 40)))
        .hasMessageEndingWith("the gzip file is cut short");
  }

  @Test
  void takesNamedColumns() throws IOException {
    String csv = CLEAN.replace(Fixtures.HEADER, "Sent,From,Room,Length\n");
    assertThat(rows(Fixtures.read(csv, "sent", "from", "room", "length"))).isEqualTo(ROWS);
    assertThat(
            rows(Fixtures.read(csv, "bytes=Length", "user=From", "time=Sent", "conversation=Room")))
        .isEqualTo(ROWS);
    assertThatThrownBy(() -> Fixtures.read(CLEAN, "bytes=Length"))
        .hasMessageContaining("lacks 'Length'");
    assertThatThrownBy(() -> Fixtures.read(CLEAN, "colour=x")).hasMessageContaining("'colour='");
  }

  @Test
  void takesAnyTextAsANameAndNoSizes() throws IOException {
    Trace trace =
        Fixtures.read(
            "time_ms,user,conversation\n1,Zoë,\"a,\"\"b\"\"\nc\"\n2,zoë,007\n3,Zoe\u0308,7\n");
    assertThat(trace.conversations()).containsExactly("a,\"b\"\nc", "007", "7");
    assertThat(trace.users()).isEqualTo(2);
    assertThat(trace.meanBytes()).isEqualTo(TraceReader.DEFAULT_BYTES);
  }

  @Test
  void takesAChatExportOfOneRoom() throws IOException {
    Trace trace =
        Fixtures.read(
            """
            AuthorID,Author,Date,Content,Attachments
            1,ann,2026-01-01T00:00:00.0000000+03:00,héllo,
            2,ann,2026-01-01T00:01:00.0000000+03:00,,cat.png
            """);

    assertThat(rows(trace)).containsExactly("0 0 (no name) 6", "60000000 1 (no name) 0");
    assertThat(trace.reading()).contains("'AuthorID'", "all are one", "the length of 'Content'");
  }

  @ParameterizedTest
  @ValueSource(strings = {"channel,user,ts", "room_id,sender,created_at", "chat,from,date"})
  void rowsWithNoUserAreOneUsers(String header) throws IOException {
    Trace trace = Fixtures.read(header + "\nr,ann,1767225600\nr,,1767225601\n,\" \",1767225602\n");

    assertThat(rows(trace))
        .containsExactly("0 0 r 256", "1000000 1 r 256", "2000000 1 (no name) 256");
  }

  @Test
  void joinsADateToATimeOfDay() throws IOException {
    Trace trace = Fixtures.read("Date,Time,User\n2026-01-01,23:59:30,a\n2026-01-02,0:00:30,a\n");

    assertThat(trace.durationMicros()).isEqualTo(60_000_000);
  }

  static Stream<Arguments> faults() {
    return Stream.of(
        Arguments.of("", "the file is empty"),
        Arguments.of(Fixtures.HEADER, "no messages follow the header on line 1"),
        Arguments.of(
            "Title\ntime,who,conversation\n",
            "line 2, 'time,who,conversation', is no header: it lacks user"),
        Arguments.of("time,time_ms,user,conversation\n", "line 1: both 'time' and 'time_ms'"),
        Arguments.of("Title\n\n" + CLEAN + "\nTotal,,,2040\n", "line 9: the time 'Total'"),
        Arguments.of(CLEAN + "1,\"a\nb\",c,1\n01/02/2024,a,b,1\n", "line 8: the time '01/02/2024'"),
        Arguments.of(CLEAN + ",ann,red,1\n", "line 6: it has nothing under 'time_ms'"),
        Arguments.of(CLEAN + "1,ann\n", "line 6: it ends before 'conversation'"),
        Arguments.of("ts,sender,author\n", "both 'sender' and 'author' could be the user"),
        Arguments.of(CLEAN + "1,Smith, Ann,red,1\n", "line 6: it has 5 cells"),
        Arguments.of(CLEAN + "1,\"ann,red,1\n2,bob,red,1\n", "line 6: a quote is not closed"),
        Arguments.of(CLEAN + "1,ann,red,-1\n", "line 6: the size '-1'"),
        Arguments.of(CLEAN + "1,ann,red,99999999\n", "limit of 16 MiB"),
        Arguments.of(CLEAN + "1.45682E+12,ann,red,1\n", "rounded by a spreadsheet"),
        Arguments.of(CLEAN + "2016-03-01T09:30Z,ann,red,1\n", "cannot be read with milliseconds"),
        Arguments.of(
            CLEAN.replace(',', ';') + "1.500;ann;red;1\n", "line 6: the time '1.500' could have"),
        Arguments.of(
            withTimes("time", "2016-03-01T09:30Z", "2016-03-01T09:31", ""),
            "line 3: the time '2016-03-01T09:31' has no zone, but the first had a known zone"),
        Arguments.of(
            withTimes("time", "2016-02-30T09:30Z", "", ""),
            "line 2: the time '2016-02-30T09:30Z' under 'time' is not a date"));
  }

  @ParameterizedTest
  @MethodSource("faults")
  void namesTheLineAndTheCause(String csv, String message) {
    assertThatThrownBy(() -> Fixtures.read(csv))
        .isInstanceOf(TraceException.class)
        .hasMessageContaining(message);
  }

  @Test
  void refusesOtherEncodingsRatherThanMergeNames() {
    assertThatThrownBy(() -> Fixtures.read((CLEAN + "1,José,red,1\n").getBytes(ISO_8859_1)))
        .hasMessageContaining("not UTF-8");
  }

  @Test
  void refusesARowThatNeverEnds() {
    assertThatThrownBy(() -> Fixtures.read(CLEAN + "1,\"" + "x".repeat(21 << 20)))
        .hasMessageContaining("a row has more than");
  }
}
