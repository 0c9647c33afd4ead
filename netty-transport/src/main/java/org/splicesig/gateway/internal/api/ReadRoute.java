package org.splicesig.gateway.internal.api;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.netty.handler.codec.http.HttpHeaderNames;
import io.netty.handler.codec.http.HttpRequest;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.atomic.AtomicReference;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.MessageStream;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Problem;
import org.splicesig.netty.internal.http.Reply;

/** {@code GET /v1/messages}: a page forwards or backwards, or server-sent events. */
record ReadRoute(WaitedReads reads, Node node, PageWriter pages) {
  private static final String EVENTS = "text/event-stream";
  private static final int DEFAULT_LIMIT = 100;

  Application.Handler admit(HttpRequest head) {
    Token token = reads.admit(head);
    var query = new Query(head);
    MessageStream selected = select(token, query);
    MessageStream messages = query.changes() ? selected.withChanges() : selected;
    Format format = query.format();
    Optional<Cursor> before = query.before();
    int limit = query.limit(DEFAULT_LIMIT);
    Duration wait = query.waitTime();
    if (wantsEvents(head)) {
      if (before.isPresent() || format == Format.BUNDLES) {
        throw new Problem(
            400, "an event stream has no " + (before.isPresent() ? "before" : "format=bundles"));
      }
      String resumed = head.headers().get("last-event-id", "");
      ReadFrom from = resumed.isEmpty() ? query.from() : ReadFrom.after(Query.cursor(resumed));
      // A stream's first part comes at once, so that the client has its status.
      return call -> events(call, head, messages, from, limit, Duration.ZERO);
    }
    ReadFrom from = query.from();
    PageWriter.Direction direction =
        before.isPresent()
            ? PageWriter.Direction.BACKWARDS
            : from instanceof ReadFrom.Last last && last.count() > 0
                ? PageWriter.Direction.BOTH
                : PageWriter.Direction.FORWARDS;
    return call ->
        reads.await(
            call,
            head,
            wait,
            giveUp ->
                before.isPresent()
                    ? messages.before(before.get(), limit)
                    : messages.read(from, limit, giveUp),
            page -> WaitedReads.reply(call, out -> pages.write(page, format, direction, out)));
  }

  private MessageStream select(Token token, Query query) {

    Optional<String> prefix = query.prefix();
    if (prefix.isEmpty()) {
      return Access.conversation(node, token, query.conversation());
    }
    String under = prefix.get().isEmpty() ? token.prefix() : prefix.get();
    Access.requireReach(token, under, "");
    return node.forClient(token.name()).messagesUnder(under);
  }

  private static boolean wantsEvents(HttpRequest head) {
    return head.headers().getAll(HttpHeaderNames.ACCEPT).stream()
        .anyMatch(accept -> Ascii.toLowerCase(accept).contains(EVENTS));
  }

  private CompletionStage<Reply> events(
      Call call,
      HttpRequest head,
      MessageStream messages,
      ReadFrom from,
      int limit,
      Duration wait) {
    // A client resumes from its last id. So name a start that last=N has chosen, and a place that
    // moves on with no event, as a prefix's does past other conversations' messages.
    boolean namesPlace = from instanceof ReadFrom.Last || !(messages instanceof Conversation);
    return reads.await(
        call,
        head,
        wait,
        giveUp -> messages.read(from, limit, giveUp),
        page -> {
          var next = new AtomicReference<>(page.next());
          return WaitedReads.reply(call, out -> next.set(pages.writeEvents(page, namesPlace, out)))
              .streamed(
                  EVENTS,
                  () -> {
                    ReadFrom after = ReadFrom.after(requireNonNull(next.get()));
                    return events(call, head, messages, after, limit, reads.heartbeat());
                  });
        });
  }
}
