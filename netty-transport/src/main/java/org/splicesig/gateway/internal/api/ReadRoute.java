package org.splicesig.gateway.internal.api;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.google.common.base.Ascii;
import com.google.common.io.CountingOutputStream;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.PublishedMessage;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.MemoryBudget;
import org.splicesig.netty.internal.http.Reply;

/** {@code GET /v1/messages}, as a page or as server-sent events, and {@code /v1/conversations}. */
final class ReadRoute {
  private static final String EVENTS = "text/event-stream";
  private static final int DEFAULT_LIMIT = 100;
  private static final int DEFAULT_CONVERSATIONS = 1000;
  private static final int FIRST_SLICE = 16 << 10;

  /** So that proxies keep a quiet stream open, and a dead client is noticed. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(15);

  private final Access access;
  private final Node node;
  private final long maxReplyBytes;

  ReadRoute(Access access, Node node, MemoryBudget memory) {
    this.access = access;
    this.node = node;
    maxReplyBytes = Math.min(8 << 20, memory.limit() / 16);
  }

  Application.Handler messages(HttpRequest head) {
    Token token = access.require(head, Scope.READ);
    var query = new Query(head);
    Conversation conversation = node.conversation(query.conversation());
    Access.requireReach(token, conversation.name(), "");
    boolean stream =
        head.headers().getAll(HttpHeaderNames.ACCEPT).stream()
            .anyMatch(accept -> Ascii.toLowerCase(accept).contains(EVENTS));
    String resumed = stream ? head.headers().get("last-event-id", "") : "";
    ReadFrom from = resumed.isEmpty() ? query.from() : ReadFrom.after(Query.cursor(resumed));
    int limit = query.limit(DEFAULT_LIMIT);
    Duration wait = query.waitTime();
    return call -> {
      var read = new Read(call, head, conversation, limit);
      // A stream's first part comes at once, so that the client has its status.
      return stream
          ? read.events(from, Duration.ZERO)
          : read.page(from, wait, page -> call.reply(FIRST_SLICE, out -> writeJson(page, out)));
    };
  }

  /** Waits for a read, and then asks for the token again, which may have been removed meanwhile. */
  private <T> CompletionStage<Reply> await(
      Call call,
      HttpRequest head,
      Duration wait,
      Function<CompletionStage<?>, CompletionStage<T>> read,
      Function<T, Reply> writer) {
    CompletableFuture<Void> giveUp = call.timer(wait);

    return read.apply(giveUp)
        .whenComplete((found, failure) -> giveUp.complete(null))
        .thenApplyAsync(
            found -> {
              access.require(head, Scope.READ);
              return writer.apply(found);
            },
            call.inPlace());
  }

  private final class Read {
    final Call call;
    final HttpRequest head;
    final Conversation conversation;
    final int limit;

    Read(Call call, HttpRequest head, Conversation conversation, int limit) {
      this.call = call;
      this.head = head;
      this.conversation = conversation;
      this.limit = limit;
    }

    CompletionStage<Reply> page(ReadFrom from, Duration wait, Function<Excerpt, Reply> writer) {
      return await(call, head, wait, giveUp -> conversation.read(from, limit, giveUp), writer);
    }

    CompletionStage<Reply> events(ReadFrom from, Duration wait) {
      return page(
          from,
          wait,
          page -> {
            var next = new AtomicReference<>(page.next());
            // A start that last=N has chosen is named, so that a client can resume from it.
            boolean namesStart = from instanceof ReadFrom.Last;
            return call.reply(FIRST_SLICE, out -> next.set(writeEvents(page, namesStart, out)))
                .streamed(
                    EVENTS, () -> events(ReadFrom.after(requireNonNull(next.get())), HEARTBEAT));
          });
    }
  }

  private void writeJson(Excerpt page, OutputStream reply) throws IOException {
    var out = new CountingOutputStream(reply);
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("messages");
      Cursor next = writeMessages(page, /* asEvents= */ false, json, out);
      json.writeEndArray();
      json.writeStringField("next", next.toString());
      json.writeEndObject();
    }
  }

  private Cursor writeEvents(Excerpt page, boolean namesStart, OutputStream reply)
      throws IOException {
    var out = new CountingOutputStream(reply);
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.setRootValueSeparator(null);
      if (page.isEmpty()) {
        json.writeRaw(namesStart ? "id: " + page.next() + "\n\n" : ":\n\n");
      }
      return writeMessages(page, /* asEvents= */ true, json, out);
    }
  }

  /**
   * Writes as many as fit a reply, and returns the cursor after the last. JSON escapes line breaks,
   * so no message can end its event or start another.
   */
  private Cursor writeMessages(
      Excerpt page, boolean asEvents, JsonGenerator json, CountingOutputStream out)
      throws IOException {
    var encoder = new SignatureEncoder();
    for (PublishedMessage message : page) {
      if (asEvents) {
        json.writeRaw("id: " + message.cursor() + "\ndata: ");
      }
      json.writeStartObject();
      MessageWriter.writeMembers(message.signed(), json, encoder);
      if (message.revoked()) {
        json.writeBooleanField("revoked", true);
      }
      json.writeEndObject();
      if (asEvents) {
        json.writeRaw("\n\n");
      }
      if (out.getCount() >= maxReplyBytes) {
        return message.cursor();
      }
    }
    return page.next();
  }

  Application.Handler conversations(HttpRequest head) {
    String prefix = access.require(head, Scope.READ).prefix();
    var query = new Query(head);
    ReadFrom from = query.from();
    int limit = query.limit(DEFAULT_CONVERSATIONS);
    Duration wait = query.waitTime();
    return call ->
        await(
            call,
            head,
            wait,
            giveUp -> node.conversations(prefix, from, limit, giveUp),
            list -> call.reply(FIRST_SLICE, out -> write(list, out)));
  }

  private static void write(ConversationList list, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeArrayFieldStart("conversations");
      for (String name : list.names()) {
        json.writeString(name);
      }
      json.writeEndArray();
      json.writeStringField("next", list.next().toString());
      json.writeEndObject();
    }
  }
}
