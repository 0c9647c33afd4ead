package org.splicesig.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Objects;
import org.splicesig.MalformedException;
import org.splicesig.internal.format.Limits;
import org.splicesig.internal.format.Utf16;
import org.splicesig.spi.LeastVersion;

/**
 * Reads documents that are exactly one JSON value in UTF-8. Safe for any thread.
 *
 * <p>The JDK decodes the bytes. Jackson would guess at UTF-16, and accept overlong forms and
 * encoded surrogates, so that two readers could see different messages in the same bytes.
 */
public final class JsonDocuments {
  private static final int MAX_DEPTH = 200;
  static final int MAX_NAME_OR_NUMBER = 1000;

  /** Up to here a document is decoded in one call; a longer one as it is parsed. */
  private static final int SHORT_DOCUMENT = 1 << 16;

  static {
    LeastVersion.require("jackson-core", "2.15", () -> StreamReadConstraints.class);
  }

  /** Reads the value whose first token is the parser's current one, up to its last. */
  @FunctionalInterface
  public interface ValueReader<T> {
    /** Returns what the value stands for. */
    T read(JsonParser parser) throws IOException, MalformedException;
  }

  private final JsonFactory factory;
  private final int maxBytes;

  /** Makes a reader whose strings can hold {@code maxBytes}, or any signature, in base64. */
  public JsonDocuments(int maxBytes) {
    this.maxBytes = maxBytes;
    long maxString = (Math.max(maxBytes, Limits.MAX_SIGNATURE) + 2L) / 3 * 4;
    factory =
        JsonFactory.builder()
            // The table of names would be shared between senders, who choose what goes in it.
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .disable(StreamReadFeature.AUTO_CLOSE_SOURCE)
            .streamReadConstraints(
                StreamReadConstraints.builder()
                    .maxStringLength(Math.toIntExact(maxString))
                    .maxNestingDepth(MAX_DEPTH)
                    .maxNumberLength(MAX_NAME_OR_NUMBER)
                    .build())
            .build();
  }

  /**
   * Returns whether the remaining bytes start like UTF-16, which is refused. A reader of many
   * documents can ask this of its input, and name the cause once.
   */
  public static boolean startsUtf16(ByteBuffer input) {
    return Utf16.startsText(input);
  }

  /** Reads the document that is a part of {@code json}. */
  public <T> T read(byte[] json, int offset, int length, ValueReader<T> reader)
      throws MalformedException {
    Objects.checkFromIndexSize(offset, length, json.length);
    if (Utf16.startsText(ByteBuffer.wrap(json, offset, length))) {
      throw new MalformedException("not JSON in UTF-8: this is UTF-16");
    }
    try {
      if (length > SHORT_DOCUMENT) {
        return read(new ByteArrayInputStream(json, offset, length), reader);
      }
      CharBuffer chars = UTF_8.newDecoder().decode(ByteBuffer.wrap(json, offset, length));
      return readWhole(factory.createParser(chars.array(), 0, chars.limit()), reader);
    } catch (CharacterCodingException e) {
      throw notUtf8();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Reads all of a stream. Throws {@link IOException} only if it or {@code reader} does. */
  public <T> T read(InputStream json, ValueReader<T> reader)
      throws IOException, MalformedException {
    return readWhole(factory.createParser(new InputStreamReader(json, UTF_8.newDecoder())), reader);
  }

  private <T> T readWhole(JsonParser parser, ValueReader<T> reader)
      throws IOException, MalformedException {
    try (parser) {
      if (parser.nextToken() == null) {
        throw new MalformedException("there is no JSON");
      }
      T value = reader.read(parser);
      requireEnd(parser);
      return value;
    } catch (CharacterCodingException e) {
      throw notUtf8();
    } catch (JsonProcessingException e) {
      if (e instanceof StreamConstraintsException
          && e.getOriginalMessage().startsWith("String value")) {
        throw MalformedException.ofTooLarge(
            "a string is too long; the limit for a message is " + maxBytes + " bytes");
      }
      throw new MalformedException(explain(e));
    }
  }

  private static void requireEnd(JsonParser parser) throws IOException, MalformedException {
    boolean ended;
    try {
      ended = parser.nextToken() == null;
    } catch (JsonProcessingException e) {
      ended = false;
    }
    if (!ended) {
      throw new MalformedException("something follows the JSON object");
    }
  }

  private static MalformedException notUtf8() {
    return new MalformedException("the JSON is not valid UTF-8");
  }

  /** Jackson's own messages quote the input, and give advice that is meant for programmers. */
  private static String explain(JsonProcessingException e) {
    String said = String.valueOf(e.getOriginalMessage());
    if (e instanceof StreamConstraintsException) {
      return said.contains("nesting")
          ? "the JSON is nested more than " + MAX_DEPTH + " deep"
          : "a name or number has more than " + MAX_NAME_OR_NUMBER + " characters";
    }
    if (said.contains("surrogate pair") || said.contains("surrogate in")) {
      // In a name the parser finds this itself, and cannot go on.
      return "a string holds half a surrogate pair";
    }
    if (e instanceof JsonEOFException || said.startsWith("Unexpected end-of-input")) {
      return "the JSON is cut short";
    }
    JsonLocation at = e.getLocation();
    return at == null ? "not JSON" : "not JSON, near character " + (at.getCharOffset() + 1);
  }
}
