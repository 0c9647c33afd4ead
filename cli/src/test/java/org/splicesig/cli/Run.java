package org.splicesig.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.cli.main.Splicesig;

/** What one run of the command gave. */
public record Run(int status, String out, String err) {
  /** Runs in this process, with empty input. */
  public static Run of(Object... args) {
    return withInput("", args);
  }

  public static Run withInput(String input, Object... args) {
    return in(Map.of(), new ByteArrayInputStream(input.getBytes(UTF_8)), args);
  }

  public static Run in(Map<String, String> environment, InputStream input, Object... args) {
    var out = new ByteArrayOutputStream();
    var err = new ByteArrayOutputStream();
    int status = Splicesig.run(Session.of(input, out, err, environment), strings(args));
    return new Run(status, out.toString(UTF_8), err.toString(UTF_8));
  }

  /** Spells out each argument, and those inside an array. */
  static String[] strings(Object... args) {
    return Arrays.stream(args)
        .flatMap(
            arg -> Arrays.stream(arg instanceof Object[] more ? strings(more) : new Object[] {arg}))
        .map(String::valueOf)
        .toArray(String[]::new);
  }

  /** Requires status 0 and a silent standard error. */
  public Run succeeded() {
    assertThat(complaints()).isEmpty();
    assertThat(status).isZero();
    return this;
  }

  /** Requires status 2, and one line on standard error that holds each of {@code words}. */
  public Run failedWith(String... words) {
    assertThat(complaints()).startsWith("splicesig: ").contains(words).hasLineCount(1);
    assertThat(status).isEqualTo(2);
    return this;
  }

  /** Returns standard error without the lines of progress, which a busy machine can bring on. */
  public String complaints() {
    return err.replaceAll("(?m)^splicesig: still .*\\R", "");
  }

  List<String> lines() {
    return out.lines().toList();
  }

  List<SignedMessage> signed() throws MalformedException {
    MessageJson reader = MessageJson.reader();
    List<SignedMessage> signed = new ArrayList<>();
    for (String line : lines()) {
      byte[] json = line.getBytes(UTF_8);
      signed.add(reader.parseSigned(json, 0, json.length));
    }
    return signed;
  }

  /** Returns one member of each line of output. */
  List<String> column(String name) {
    return out.lines().map(line -> members(line).get(name)).toList();
  }

  static Map<String, String> members(String flatObject) {
    Map<String, String> members = new LinkedHashMap<>();
    try (JsonParser parser = new JsonFactory().createParser(flatObject)) {
      assertThat(parser.nextToken()).isEqualTo(JsonToken.START_OBJECT);
      while (parser.nextValue() != JsonToken.END_OBJECT) {
        members.put(parser.currentName(), parser.getText());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return members;
  }
}
