package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import io.netty.handler.codec.http.HttpRequest;
import java.io.IOException;
import java.io.OutputStream;
import java.time.Duration;
import java.util.Map;
import org.splicesig.MessageId;
import org.splicesig.federation.Conversation;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Receipt;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Application;

/** {@code GET /v1/receipts}. */
record ReceiptsRoute(WaitedReads reads, Node node) {
  Application.Handler admit(HttpRequest head) {
    Token token = reads.admit(head);
    var query = new Query(head);
    Conversation conversation = Access.conversation(node, token, query.conversation());
    MessageId message = MessageId.of(node.origin(), query.leaf());
    Duration wait = query.waitTime();
    return call ->
        reads.await(
            call,
            head,
            wait,
            giveUp -> conversation.receipts(message, giveUp),
            receipts -> WaitedReads.reply(call, out -> write(receipts, out)));
  }

  private static void write(Map<String, Receipt> receipts, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeObjectFieldStart("receipts");
      for (Map.Entry<String, Receipt> each : receipts.entrySet()) {
        json.writeObjectFieldStart(each.getKey());
        json.writeStringField("state", each.getValue().state().toString());
        if (!each.getValue().reason().isEmpty()) {
          json.writeStringField("reason", each.getValue().reason());
        }
        json.writeEndObject();
      }
      json.writeEndObject();
      json.writeEndObject();
    }
  }
}
