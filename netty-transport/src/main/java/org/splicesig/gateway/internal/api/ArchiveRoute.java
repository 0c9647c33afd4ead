package org.splicesig.gateway.internal.api;

import io.netty.handler.codec.http.HttpRequest;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletionStage;
import org.splicesig.KeyId;
import org.splicesig.federation.Archive;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Reply;

/** {@code GET /v1/archive}: a part is made only once the one before it is written. */
record ArchiveRoute(WaitedReads reads, Node node) {
  private static final String JSON_LINES = "application/jsonl";
  private static final Duration DEFAULT_WAIT = Duration.ofSeconds(10);

  Application.Handler admit(HttpRequest head) {
    var query = new Query(head);
    Conversation conversation = Access.conversation(node, reads.admit(head), query.conversation());
    Duration wait = query.waitTime(DEFAULT_WAIT);
    KeyId key = query.key().orElse(null);
    Instant before = query.beforeTime().orElse(null);
    return call ->
        reads
            .await(call, wait, giveUp -> conversation.archive(giveUp, key, before))
            .thenCompose(archive -> nextPart(call, head, archive));
  }

  private CompletionStage<Reply> nextPart(Call call, HttpRequest head, Archive archive) {
    return archive
        .next()
        .thenApply(
            part -> {
              reads.admit(head); // A download ends with its token.
              if (part.isEmpty()) {
                return Reply.of(200, JSON_LINES, new byte[0]);
              }
              call.reserve(part.get().length);
              return Reply.of(200, JSON_LINES, part.get())
                  .downloaded(() -> nextPart(call, head, archive));
            });
  }
}
