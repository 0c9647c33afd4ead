package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.splicesig.KeyId;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.netty.internal.http.Problem;

/** The query of a request. A fault is a 400 that names the parameter. */
final class Query {
  private static final int MAX_LIMIT = Node.MAX_PAGE;
  private static final int MAX_WAIT_SECONDS = 300;

  private final Map<String, List<String>> parameters;

  Query(HttpRequest head) {
    // A byte to a character, so that what is not UTF-8 can be refused and not replaced.
    try {
      parameters =
          new QueryStringDecoder(head.uri(), StandardCharsets.ISO_8859_1, true, 64, true)
              .parameters();
    } catch (IllegalArgumentException e) {
      throw new Problem(400, "the query has a % that two hex digits do not follow");
    }
  }

  /** Throws unless each parameter is one of {@code known}, and is there once. */
  static void requireOnly(HttpRequest head, List<String> known) {
    if (head.uri().indexOf('?') < 0) {
      return;
    }
    new Query(head)
        .parameters.forEach(
            (name, values) -> {
              if (!known.contains(name)) {
                throw new Problem(
                    400,
                    "the query has the unknown parameter %s; this route takes %s"
                        .formatted(
                            Problem.quote(
                                new String(name.getBytes(StandardCharsets.ISO_8859_1), UTF_8)),
                            known.isEmpty() ? "none" : String.join(", ", known)));
              }
              if (values.size() > 1) {
                throw new Problem(400, "the query has " + name + " more than once");
              }
            });
  }

  /** Returns a parameter; one that is empty counts as absent. */
  private Optional<String> given(String name) {
    return raw(name).filter(value -> !value.isEmpty());
  }

  private Optional<String> raw(String name) {
    return parameters.getOrDefault(name, List.of()).stream().findFirst();
  }

  String conversation() {
    return name("conversation")
        .orElseThrow(() -> new Problem(400, "the query needs conversation=NAME"));
  }

  /** Returns the prefix that stands in place of a conversation. It may be empty. */
  Optional<String> prefix() {
    if (raw("prefix").isPresent() == raw("conversation").isPresent()) {
      throw new Problem(400, "the query needs conversation=NAME or prefix=PREFIX, and not both");
    }
    return name("prefix");
  }

  private Optional<String> name(String parameter) {
    Optional<byte[]> name = raw(parameter).map(text -> text.getBytes(StandardCharsets.ISO_8859_1));
    if (name.filter(it -> it.length > Contexts.MAX_BYTES || !Utf8.isWellFormed(it)).isPresent()) {
      throw new Problem(400, "a conversation's name is at most 255 bytes of UTF-8");
    }
    return name.map(bytes -> new String(bytes, UTF_8));
  }

  /** Reads a leaf's hash in either alphabet of base64. A + that was not escaped came as a space. */
  byte[] leaf() {
    String text = given("leaf").orElse("").replaceAll("[ -]", "+").replace('_', '/');
    if (!text.matches("[A-Za-z0-9+/]{43}=?")) {
      throw new Problem(400, "leaf must be a message's \"leaf\": 32 bytes in base64");
    }
    return Base64.getDecoder().decode(text);
  }

  Format format() {
    return switch (given("format").orElse("messages")) {
      case "messages" -> Format.MESSAGES;
      case "bundles" -> Format.BUNDLES;
      default -> throw new Problem(400, "format must be messages or bundles");
    };
  }

  /**
   * Returns the cursor from which to read backwards. Like {@code after}, it overrules {@code last}.
   */
  Optional<Cursor> before() {
    if (given("before").isPresent() && given("after").isPresent()) {
      throw new Problem(400, "give either before or after, and not both");
    }
    return given("before")
        .map(
            text ->
                Cursor.parse(text)
                    .orElseThrow(
                        () ->
                            new Problem(
                                400,
                                "before must be a message's \"cursor\", or the \"previous\" of an earlier reply")));
  }

  /**
   * A cursor comes before {@code last}, so that one URL serves a first request and all the others.
   */
  ReadFrom from() {
    return given("after")
        .map(text -> ReadFrom.after(cursor(text)))
        .or(() -> last().map(ReadFrom::last))
        .orElse(ReadFrom.oldest());
  }

  static Cursor cursor(String text) {
    return Cursor.parse(text)
        .orElseThrow(() -> new Problem(400, "after must be the \"next\" of an earlier reply"));
  }

  /** Returns how many of the newest to start with, if there is no cursor. */
  private Optional<Integer> last() {
    Optional<String> text = given("last");
    if (text.filter(it -> !it.matches("[0-9]{1,9}") || Integer.parseInt(it) > MAX_LIMIT)
        .isPresent()) {
      throw new Problem(400, "last must be a whole number from 0 to " + MAX_LIMIT);
    }
    return text.map(Integer::valueOf);
  }

  /** A limit that is too high is lowered, as a page may always be shorter than was asked. */
  int limit(int otherwise) {
    String text = given("limit").orElse("" + Math.max(otherwise, last().orElse(0)));
    if (!text.matches("0*[1-9][0-9]{0,17}")) {
      throw new Problem(400, "limit must be a whole number from 1");
    }
    return (int) Math.min(Long.parseLong(text), MAX_LIMIT);
  }

  boolean changes() {
    return switch (given("changes").orElse("false")) {
      case "true" -> true;
      case "false" -> false;
      default -> throw new Problem(400, "changes must be true or false");
    };
  }

  Optional<KeyId> key() {
    try {
      return given("key").map(KeyId::parse);
    } catch (IllegalArgumentException e) {
      throw new Problem(400, "key must be a key's id: 16 hex digits");
    }
  }

  Optional<Instant> beforeTime() {
    try {
      return given("before").map(Instant::parse);
    } catch (DateTimeParseException e) {
      throw new Problem(400, "before must be a time such as 2026-01-31T09:30:00Z");
    }
  }

  Duration waitTime() {
    return waitTime(Duration.ZERO);
  }

  Duration waitTime(Duration otherwise) {
    String text = given("wait").orElse("" + otherwise.toSeconds());
    if (!text.matches("[0-9]{1,9}(\\.[0-9]{1,20})?")) {
      throw new Problem(400, "wait must be a number of seconds");
    }
    return Duration.ofMillis(
        Math.round(1000 * Math.min(Double.parseDouble(text), MAX_WAIT_SECONDS)));
  }
}
