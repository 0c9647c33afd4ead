package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.collect.Iterables;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.splicesig.Bundle;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.ErasedMessage;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedBundle;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.StreamEntry;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.MemoryBudget;

/**
 * Writes pages of messages, as JSON or as events. A page that would take more than about {@code
 * maxBytes} is shortened, at the end from which its reader goes on.
 */
record PageWriter(long maxBytes) {
  /** The most for the JSON of a message's leaf, cursor, time and flags. */
  private static final int PLACE_BYTES = 192;

  /** Where the reader of a page goes on. */
  enum Direction {
    FORWARDS,
    /** It has started near the end, so it is told of what came before too. */
    BOTH,
    BACKWARDS
  }

  /** Those of a page's messages or bundles that fit a reply, and whether that is all of them. */
  private record Part<T>(Deque<T> items, boolean isWhole) {}

  static PageWriter within(MemoryBudget memory) {
    return new PageWriter(Math.min(8 << 20, memory.limit() / 16));
  }

  void write(Excerpt page, Format format, Direction direction, OutputStream out)
      throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      Optional<Cursor> cut =
          format == Format.BUNDLES
              ? writeBundles(page, direction, json)
              : writeMessages(page, direction, json);
      boolean backwards = direction == Direction.BACKWARDS;
      json.writeStringField("next", (backwards ? page.next() : cut.orElse(page.next())).toString());
      if (direction != Direction.FORWARDS) {
        Optional<Cursor> previous = backwards ? cut.or(page::previous) : page.previous();
        json.writeStringField("previous", previous.map(Cursor::toString).orElse(null));
      }
      json.writeEndObject();
    }
  }

  /** Returns the cursor of the message at the end where the page was shortened, if it was. */
  private Optional<Cursor> writeMessages(Excerpt page, Direction direction, JsonGenerator json)
      throws IOException {
    Part<StreamEntry> part = fit(page.entries(), PageWriter::size, direction);
    var encoder = new SignatureEncoder();
    json.writeArrayFieldStart("messages");
    for (StreamEntry message : part.items) {
      writeEntry(message, encoder, json);
    }
    json.writeEndArray();
    return cut(part, direction, message -> List.of(message.cursor()));
  }

  private Optional<Cursor> writeBundles(Excerpt page, Direction direction, JsonGenerator json)
      throws IOException {
    Set<ByteBuffer> counted = new TreeSet<>();
    Part<PublishedBundle> part = fit(page.bundles(), each -> size(each, counted), direction);
    var roots = new RootTable(Iterables.transform(part.items, PublishedBundle::bundle));
    roots.write(json);
    json.writeArrayFieldStart("bundles");
    for (PublishedBundle each : part.items) {
      List<Message> messages = each.bundle().messages();
      json.writeStartObject();
      roots.writeSignature(each.bundle(), json);
      json.writeStringField("context", messages.get(0).context());
      writeArrival(each.receivedAt(), each.revoked(), each.sealed(), json);
      json.writeArrayFieldStart("messages");
      for (int i = 0; i < messages.size(); i++) {
        json.writeStartObject();
        MessageWriter.writeContent(messages.get(i), json);
        writePlace(each.ids().get(i), each.cursors().get(i), json);
        json.writeEndObject();
      }
      json.writeEndArray();
      json.writeEndObject();
    }
    json.writeEndArray();
    Optional<Cursor> cut = cut(part, direction, PublishedBundle::cursors);
    writeErased(page, cut, direction, json);
    return cut;
  }

  /** Erased messages are in no bundle. Those beyond the cut are left for the next page. */
  private static void writeErased(
      Excerpt page, Optional<Cursor> cut, Direction direction, JsonGenerator json)
      throws IOException {
    if (page.erased().isEmpty()) {
      return;
    }
    var encoder = new SignatureEncoder();
    json.writeArrayFieldStart("erased");
    for (ErasedMessage erased : page.erased()) {
      if (cut.isEmpty()
          || (erased.cursor().position() > cut.get().position())
              == (direction == Direction.BACKWARDS)) {
        writeEntry(erased, encoder, json);
      }
    }
    json.writeEndArray();
  }

  /**
   * Returns where to go on. JSON escapes line breaks, so no message can end its event or start
   * another.
   *
   * @param namesPlace whether an empty page is an {@code id}, and not only a comment
   */
  Cursor writeEvents(Excerpt page, boolean namesPlace, OutputStream out) throws IOException {
    Part<StreamEntry> part = fit(page.entries(), PageWriter::size, Direction.FORWARDS);
    var encoder = new SignatureEncoder();
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.setRootValueSeparator(null);
      if (page.isEmpty()) {
        json.writeRaw(namesPlace ? "id: " + page.next() + "\n\n" : ":\n\n");
      }
      for (StreamEntry message : part.items) {
        json.writeRaw("id: " + message.cursor() + "\ndata: ");
        writeEntry(message, encoder, json);
        json.writeRaw("\n\n");
      }
    }
    return part.isWhole ? page.next() : part.items.getLast().cursor();
  }

  private static void writeEntry(StreamEntry entry, SignatureEncoder encoder, JsonGenerator json)
      throws IOException {
    json.writeStartObject();
    if (entry instanceof PublishedMessage message) {
      MessageWriter.writeMembers(message.signed(), json, encoder);
      writeArrival(message.receivedAt(), message.revoked(), message.sealed(), json);
    } else if (entry instanceof ErasedMessage erased) {
      json.writeStringField("origin", erased.id().origin());
      json.writeStringField("context", erased.conversation());
      json.writeBooleanField("erased", true);
    }
    writePlace(entry.id(), entry.cursor(), json);
    json.writeEndObject();
  }

  private static void writePlace(MessageId id, Cursor cursor, JsonGenerator json)
      throws IOException {
    MessageWriter.writeBase64("leaf", id.leafHash(), json);
    json.writeStringField("cursor", cursor.toString());
  }

  private static void writeArrival(
      Instant receivedAt, boolean revoked, boolean sealed, JsonGenerator json) throws IOException {
    json.writeStringField("received_at", receivedAt.toString());
    if (revoked) {
      json.writeBooleanField("revoked", true);
    }
    if (sealed) {
      json.writeBooleanField("sealed", true);
    }
  }

  /** Keeps the oldest that fit, or going backwards the newest. One always does. */
  private <T> Part<T> fit(Iterable<T> all, ToLongFunction<T> size, Direction direction) {
    Deque<T> items = new ArrayDeque<>();
    Deque<Long> sizes = new ArrayDeque<>();
    long bytes = 0;
    boolean isWhole = true;
    for (T item : all) {
      if (direction != Direction.BACKWARDS && bytes >= maxBytes) {
        return new Part<>(items, /* isWhole= */ false);
      }
      items.add(item);
      sizes.add(size.applyAsLong(item));
      bytes += sizes.getLast();
      while (direction == Direction.BACKWARDS && bytes - sizes.getFirst() >= maxBytes) {
        items.remove();
        bytes -= sizes.remove();
        isWhole = false;
      }
    }
    return new Part<>(items, isWhole);
  }

  private static <T> Optional<Cursor> cut(
      Part<T> part, Direction direction, Function<T, List<Cursor>> cursors) {
    if (part.isWhole) {
      return Optional.empty();
    }
    boolean backwards = direction == Direction.BACKWARDS;
    List<Cursor> edge = cursors.apply(backwards ? part.items.getFirst() : part.items.getLast());
    return Optional.of(edge.get(backwards ? 0 : edge.size() - 1));
  }

  private static long size(StreamEntry entry) {
    if (!(entry instanceof PublishedMessage message)) {
      return PLACE_BYTES + entry.id().origin().length() + 6L * Contexts.MAX_BYTES;
    }
    SignedMessage signed = message.signed();
    return PLACE_BYTES
        + signed.origin().length()
        + SignatureSizes.maxInJson(signed.message())
        + signed.signatureLength() * 4L / 3;
  }

  /** Counts a root signature only if it is not yet among those {@code counted}. */
  private static long size(PublishedBundle published, Set<ByteBuffer> counted) {
    Bundle bundle = published.bundle();
    ByteBuffer root = SignatureParts.of(bundle).rootSignature();
    long signature = bundle.signatureLength() - (counted.add(root) ? 0L : root.remaining());
    long bytes = PLACE_BYTES + bundle.origin().length() + signature * 4 / 3;
    for (Message message : bundle.messages()) {
      bytes += PLACE_BYTES + SignatureSizes.maxInJson(message);
    }
    return bytes;
  }
}
