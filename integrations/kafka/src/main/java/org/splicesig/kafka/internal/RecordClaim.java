package org.splicesig.kafka.internal;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.kafka.SignedRecords.CONTEXT;
import static org.splicesig.kafka.SignedRecords.COVERS;
import static org.splicesig.kafka.SignedRecords.ORIGIN;
import static org.splicesig.kafka.SignedRecords.SIGNATURE;

import com.google.common.base.Utf8;
import java.util.Optional;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/**
 * What a record says of itself. All of it is authentic if {@code signed} is valid.
 *
 * @param bound whether the signature covers the record's key
 * @param deletes whether it is a tombstone with a key
 */
public record RecordClaim(SignedMessage signed, String context, boolean bound, boolean deletes) {
  public static RecordClaim read(
      Iterable<Header> headers, byte @Nullable [] key, byte @Nullable [] value)
      throws MalformedException {
    byte[] signature = required(headers, SIGNATURE);
    String origin = new String(required(headers, ORIGIN), ISO_8859_1);
    String context = context(required(headers, CONTEXT));
    boolean bound = isBound(headers);
    Message message =
        bound ? RecordMessages.bound(context, key, value) : RecordMessages.unbound(context, value);
    return new RecordClaim(
        SignedMessage.of(origin, message, signature), context, bound, key != null && value == null);
  }

  private static String context(byte[] bytes) throws MalformedException {
    // Decoding would turn different bytes into one U+FFFD, and so into one context.
    if (!Utf8.isWellFormed(bytes)) {
      throw new MalformedException("the header " + CONTEXT + " is not UTF-8");
    }
    try {
      return ContextRule.require(new String(bytes, UTF_8));
    } catch (IllegalArgumentException e) {
      throw new MalformedException(String.valueOf(e.getMessage()));
    }
  }

  private static boolean isBound(Iterable<Header> headers) throws MalformedException {
    Optional<byte[]> covers = optional(headers, COVERS);
    if (covers.isPresent()
        && !new String(covers.get(), ISO_8859_1).equals(RecordMessages.KEY_AND_VALUE)) {
      throw new MalformedException(
          "the header " + COVERS + " is not '" + RecordMessages.KEY_AND_VALUE + "'");
    }
    return covers.isPresent();
  }

  private static byte[] required(Iterable<Header> headers, String name) throws MalformedException {
    return optional(headers, name)
        .orElseThrow(() -> new MalformedException("the header " + name + " is missing"));
  }

  /** Of two headers with one name, some readers take the first and some the last. */
  private static Optional<byte[]> optional(Iterable<Header> headers, String name)
      throws MalformedException {
    Header found = null;
    for (Header header : headers) {
      if (header.key().equals(name)) {
        if (found != null) {
          throw new MalformedException("the header " + name + " is there more than once");
        }
        found = header;
      }
    }
    if (found == null) {
      return Optional.empty();
    }
    if (found.value() == null) {
      throw new MalformedException("the header " + name + " has no value");
    }
    return Optional.of(found.value());
  }
}
