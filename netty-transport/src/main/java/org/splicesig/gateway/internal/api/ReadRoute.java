package org.splicesig.gateway.internal.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.io.CountingOutputStream;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.gateway.internal.federation.Excerpt;
import org.splicesig.gateway.internal.federation.Reading;
import org.splicesig.gateway.internal.http.Application;
import org.splicesig.gateway.internal.http.Call;
import org.splicesig.gateway.internal.http.Memory;
import org.splicesig.gateway.internal.http.Reply;
import org.splicesig.gateway.internal.server.Federation;
import org.splicesig.gateway.internal.store.Cursor;
import org.splicesig.json.MessageWriter;

/** {@code GET /v1/messages}, as a page or as server-sent events, and {@code /v1/conversations}. */
final class ReadRoute {
  private static final String EVENTS = "text/event-stream";
  private static final int DEFAULT_LIMIT = 100;
  private static final int DEFAULT_CONVERSATIONS = 1000;
  private static final int FIRST_SLICE = 16 << 10;

  /** So that proxies keep a quiet stream open, and a dead client is noticed. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final Access access;
  private final Federation federation;
  private final long maxReplyBytes;

  ReadRoute(Access access, Federation federation, Memory memory) {
    this.access = access;
    this.federation = federation;
    maxReplyBytes = Math.min(8 << 20, memory.limit() / 16);
  }

  Application.Handler messages(HttpRequest head) {
    Token token = access.require(head, Scope.READ);
    var query = new Query(head);
    String conversation = query.conversation();
    Access.requireReach(token, conversation, "");
    boolean stream =
        head.headers().getAll(HttpHeaderNames.ACCEPT).stream()
            .anyMatch(accept -> Ascii.toLowerCase(accept).contains(EVENTS));
    Optional<Cursor> after =
        Optional.ofNullable(Strings.emptyToNull(head.headers().get("last-event-id")))
            .filter(id -> stream)
            .map(Query::cursor)
            .or(query::after);
    Optional<Integer> last = query.last();
    int limit = query.limit(DEFAULT_LIMIT);
    Duration patience = query.patience();
    return call -> {
      var read = new Read(call, head, conversation, limit);
      return start(after, last, count -> federation.reading.beforeLast(conversation, count))
          .thenCompose(
              cursor -> {
                var start = new Start(cursor, /* chosenHere= */ !cursor.equals(after));
                // A stream's first part comes at once, so that the client has its status.
                return stream ? read.events(start, Duration.ZERO) : read.page(start, patience);
              });
    };
  }

  /** Finds the start once, so that a wait does not move it past the news that it waits for. */
  private CompletionStage<Optional<Cursor>> start(
      Optional<Cursor> after, Optional<Integer> last, IntFunction<Cursor> beforeLast) {
    return after.isPresent() || last.isEmpty()
        ? CompletableFuture.completedFuture(after)
        : CompletableFuture.supplyAsync(
            () -> Optional.of(beforeLast.apply(last.get())), federation.readers);
  }

  /** Where a read starts, and whether {@code last} chose that, so that the client has no cursor. */
  private record Start(Optional<Cursor> after, boolean chosenHere) {}

  private final class Read {
    final Call call;
    final HttpRequest head;
    final String conversation;
    final int limit;

    Read(Call call, HttpRequest head, String conversation, int limit) {
      this.call = call;
      this.head = head;
      this.conversation = conversation;
      this.limit = limit;
    }

    CompletionStage<Reply> page(Start start, Duration patience) {
      return poll(start, patience, page -> call.reply(FIRST_SLICE, out -> writeJson(page, out)));
    }

    /** A chosen start is named, so that a client that reconnects before any message has an id. */
    CompletionStage<Reply> events(Start start, Duration patience) {
      return poll(
          start,
          patience,
          page -> {
            var next = new AtomicReference<>(page.start());
            Reply part =
                call.reply(
                    FIRST_SLICE, out -> next.set(writeEvents(page, start.chosenHere(), out)));
            return part.streamed(
                EVENTS,
                () ->
                    events(
                        new Start(Optional.of(requireNonNull(next.get())), /* chosenHere= */ false),
                        HEARTBEAT));
          });
    }

    private CompletionStage<Reply> poll(
        Start start, Duration patience, Function<Excerpt, Reply> writer) {
      return LongPoll.of(
          federation,
          call,
          Optional.of(conversation),
          patience,
          last -> {
            access.require(head, Scope.READ); // It may have been removed meanwhile.
            Excerpt page =
                start.chosenHere()
                    ? federation.reading.lastPage(conversation, start.after().orElseThrow(), limit)
                    : federation.reading.page(conversation, start.after(), limit);
            return page.isEmpty() && !last
                ? new LongPoll.Found.Nothing(page.isBehind())
                : new LongPoll.Found.Answer(writer.apply(page));
          });
    }

    private void writeJson(Excerpt page, OutputStream reply) throws IOException {
      var out = new CountingOutputStream(reply);
      var encoder = new SignatureEncoder();
      try (JsonGenerator json = MessageWriter.generator(out)) {
        json.writeStartObject();
        json.writeArrayFieldStart("messages");
        Cursor next =
            page.read(
                limit,
                (message, revoked, cursor) -> {
                  write(message, revoked, json, encoder);
                  return out.getCount() < maxReplyBytes;
                });
        json.writeEndArray();
        json.writeStringField("next", next.toString());
        json.writeEndObject();
      }
    }

    /** JSON escapes line breaks, so no message can end its event or start another. */
    private Cursor writeEvents(Excerpt page, boolean namesStart, OutputStream reply)
        throws IOException {
      var out = new CountingOutputStream(reply);
      var encoder = new SignatureEncoder();
      try (JsonGenerator json = MessageWriter.generator(out)) {
        json.setRootValueSeparator(null);
        if (page.isEmpty()) {
          json.writeRaw(namesStart ? "id: " + page.start() + "\n\n" : ":\n\n");
        }
        return page.read(
            limit,
            (message, revoked, cursor) -> {
              json.writeRaw("id: " + cursor + "\ndata: ");
              write(message, revoked, json, encoder);
              json.writeRaw("\n\n");
              return out.getCount() < maxReplyBytes;
            });
      }
    }
  }

  private static void write(
      SignedMessage message, boolean revoked, JsonGenerator json, SignatureEncoder encoder)
      throws IOException {
    json.writeStartObject();
    MessageWriter.writeMembers(message, json, encoder);
    if (revoked) {
      json.writeBooleanField("revoked", true);
    }
    json.writeEndObject();
  }

  Application.Handler conversations(HttpRequest head) {
    String prefix = access.require(head, Scope.READ).prefix();
    var query = new Query(head);
    Optional<Cursor> after = query.after();
    Optional<Integer> last = query.last();
    int limit = query.limit(DEFAULT_CONVERSATIONS);
    Duration patience = query.patience();
    return call ->
        start(after, last, count -> federation.reading.beforeLastNews(prefix, count))
            .thenCompose(start -> news(call, head, start, limit, patience));
  }

  private CompletionStage<Reply> news(
      Call call, HttpRequest head, Optional<Cursor> after, int limit, Duration patience) {
    return LongPoll.of(
        federation,
        call,
        Optional.empty(),
        patience,
        last -> {
          String prefix = access.require(head, Scope.READ).prefix();
          Reading.Headlines news = federation.reading.news(prefix, after, limit);
          return news.conversations().isEmpty() && !last
              ? new LongPoll.Found.Nothing(/* soon= */ false)
              : new LongPoll.Found.Answer(call.reply(FIRST_SLICE, out -> write(news, out)));
        });
  }

  private static void write(Reading.Headlines news, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("conversations");
      for (String name : news.conversations()) {
        json.writeString(name);
      }
      json.writeEndArray();
      json.writeStringField("next", news.next().toString());
      json.writeEndObject();
    }
  }
}
