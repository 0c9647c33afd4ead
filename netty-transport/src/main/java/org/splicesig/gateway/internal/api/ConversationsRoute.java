package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.ConversationList;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Application;

/** {@code GET /v1/conversations}. */
record ConversationsRoute(WaitedReads reads, Node node) {
  private static final int DEFAULT_LIMIT = 1000;

  Application.Handler admit(HttpRequest head) {
    Token token = reads.admit(head);
    var query = new Query(head);
    ReadFrom from = query.from();
    int limit = query.limit(DEFAULT_LIMIT);
    Duration wait = query.waitTime();
    Node client = node.forClient(token.name());
    return call ->
        reads.await(
            call,
            head,
            wait,
            giveUp -> client.conversations(token.prefix(), from, limit, giveUp),
            list -> WaitedReads.reply(call, out -> write(list, out)));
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
