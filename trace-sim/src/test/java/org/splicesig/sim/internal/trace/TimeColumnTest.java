package org.splicesig.sim.internal.trace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.sim.Fixtures;

class TimeColumnTest {
  private static long micros(String header, String first, String second, String format)
      throws IOException {
    String csv = "%s,user\n\"%s\",a\n\"%s\",b\n".formatted(header, first, second);
    return Fixtures.read(csv.getBytes(UTF_8), List.of(), format, null).durationMicros();
  }

  @Test
  void aStrayZeroDoesNotTurnSecondsIntoMilliseconds() {
    assertThatThrownBy(() -> Fixtures.read("ts,user\n" + "1767225600,a\n".repeat(20) + "0,a\n"))
        .hasMessageContaining("--time-format s or ms");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          time             | 0                                | 60000                             |
          time             | 1767225600                       | 1767225660                        |
          ts               | 1767225600.000100                | 1767225660.000100                 |
          ts               | 1,767,225,600.25                 | 1.767.225.660,250                 |
          time             | 1.7672256E9                      | 1.76722566E9                      |
          time             | 1767225600000                    | 1767225660000.0                   |
          origin_server_ts | 1767225600000                    | 1767225660000                     |
          timestamp        | 1767225600000000                 | 1767225660000000                  |
          timestamp        | 1767225600000000123              | 1767225660000000123               |
          time_us          | 5                                | 60000005                          |
          time_ns          | 0                                | 60000000000                       |
          time             | 46023                            | 46023.0006944444                  |
          time             | 20230923135948                   | 20230923140048                    |
          time             | 20230923135948250                | 20230923140048250                 |
          time             | 202309231359                     | 202309231400                      |
          time             | 20230923_135948                  | 20230923 14:00:48                 |
          time             | 2026-01-01 00:00:00 UTC          | 2026-01-01 00:01:00.000000 UTC    |
          time             | 2026-01-01 00:00:00.5+00         | 2026-01-01 05:31:00.5+05:30       |
          time             | 2026-01-01 00:00:00-0330         | 2026-01-01 05:31:00 GMT+2         |
          time             | 2026-01-01 01:00:00 +0100 CET    | 2026-01-01T00:01Z[UTC]            |
          time             | 2026-10-25 02:59:30 CEST         | 2026-10-25 02:00:30 CET           |
          time             | 2026-03-08 01:59:30 EST          | 2026-03-08 03:00:30 EDT           |
          time             | 2026-01-01 00:00:00 IST          | 2026-01-01 00:01:00 IST           |
          time             | 2026-03-29 01:59:30 Europe/Paris | 2026-03-29T03:00:30[Europe/Paris] |
          time             | 2026/1/1 9:59                    | 2026/1/1 10:00                    |
          date             | 17-May-20 11:59 AM               | 17-May-20 12:00 PM                |
          date             | 10/12/2023 11:59 PM              | 10/13/2023 12:00 AM               |
          date             | 12/10/2023 23:59                 | 13/10/2023 00:00                  |
          date             | 01.02.2024 23:59                 | 02.02.2024 00:00                  |
          date             | 01/02/2024 10:00                 | 01/02/2024 10:01                  |
          date             | Wed, 31 Dec 2025 23:59:30 GMT    | Thu, 1 Jan 2026 00:00:30 +0000    |
          date             | Jan 31, 2026, 11:59:30 PM        | February 1, 2026 at 12:00:30 am   |
          time             | 0.5                              | 60.5                              | s
          time_ms          | 1767225600000000                 | 1767225660000000                  | us
          date             | 01/02/2024 23:59                 | 01/03/2024 00:00                  | mdy
          date             | Wed Oct 10 20:19:24 +0000 2018   | Wed Oct 10 21:20:24 +0100 2018    | EEE MMM dd HH:mm:ss Z yyyy
          """)
  void theseAreAMinuteApartInEitherOrder(String header, String first, String second, String format)
      throws IOException {
    assertThat(micros(header, first, second, format)).isEqualTo(60_000_000);
    assertThat(micros(header, second, first, format)).isEqualTo(60_000_000);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          date    | 01/02/2024 23:59     | 01/03/2024 00:00     |       | --time-format dmy or mdy
          time    | 0.5                  | 60.25                |       | --time-format s or ms
          time    | 46023                | 46024                |       | --time-format ms or days
          time    | 900000000            | 900000060            |       | --time-format ms or s
          time    | 2026010100           | 2026010101           |       | --time-format s or ymd
          time    | 1767225600           | 1767225660000        |       | line 3: the time '1767225660000' under 'time'
          time_ms | 1767225600000000     | 1767225660000000     |       | under 'time_ms' is not a date, nor a count
          time_ms | 20260101000000       | 20260101000100       |       | --time-format
          time_s  | 1767225600000        | 1767225660000        |       | --time-format
          time    | 2026-01-01 00:00 IST | 2026-01-01 00:01 GMT |       | the zone IST, whose offset is not known
          time    | 09:30:00             | 09:31:00             |       | under 'time' is not a date
          time    | 2026-01-01 00:00     | 2026-01-01 00:01     | s     | cannot be read with seconds
          time    | 09:30                | 09:31                | HH:mm | give a whole date and time
          """)
  void whatIsUnclearIsNamed(String header, String first, String second, String format, String why) {
    assertThatThrownBy(() -> micros(header, first, second, format)).hasMessageContaining(why);
  }
}
