package org.splicesig.gateway.internal.api;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.CompletableFuture;
import org.splicesig.federation.Node;
import org.splicesig.federation.trust.KeyLineage;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.MessageWriter;
import org.splicesig.netty.internal.http.Application;

/** {@code GET /v1/self}: what a token is, and whom it can invite. */
record SelfRoute(Node node) {
  private static final int REPLY_BYTES = 1 << 10;

  Application.Handler admit(Token token) {
    return call ->
        CompletableFuture.supplyAsync(
            () -> call.reply(REPLY_BYTES, out -> write(token, out)), call.worker());
  }

  private void write(Token token, OutputStream out) throws IOException {
    try (JsonGenerator json = MessageWriter.generator(out)) {
      json.writeStartObject();
      json.writeStringField("origin", node.origin());
      json.writeArrayFieldStart("scopes");
      for (Scope scope : token.scopes()) {
        json.writeString(scope.toString());
      }
      json.writeEndArray();
      json.writeStringField("prefix", token.prefix());
      if (token.scopes().contains(Scope.MANAGE)) {
        json.writeArrayFieldStart("peers");
        for (KeyLineage peer : node.peers().list()) {
          json.writeString(peer.peer().origin());
        }
        json.writeEndArray();
      }
      json.writeEndObject();
    }
  }
}
