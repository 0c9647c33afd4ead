package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.google.common.collect.Lists;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.io.OutputStream;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedBatch;
import org.splicesig.SpliceHint;
import org.splicesig.federation.Node;
import org.splicesig.gateway.internal.directory.Scope;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.MessageReader;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Body;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Reply;

/** {@code POST /v1/sign}. Only digests wait for the key, and the reply's memory is taken first. */
final class SignRoute {
  private static final int MESSAGE_BYTES = 200;
  private static final int HINT_BYTES = 64;
  private static final byte[] COMMA = {'"', ',', '"'};
  private static final JsonObjects.Members UNKNOWN =
      MessagesBody.refusing("text, data, digest, context, splice_to");

  private record Parsed(List<Outgoing> messages, long replyBytes) {}

  private final byte[] opening;
  private final MessagesBody bodies;
  private final Node node;

  SignRoute(
      MessagesBody bodies,
      Node node) { // Neither an origin nor base64 has a character that JSON escapes.
    opening = ("{\"origin\":\"" + node.origin() + "\",\"signatures\":[").getBytes(US_ASCII);
    this.bodies = bodies;
    this.node = node;
  }

  Application.Handler admit(Token token) {
    node.requireRoomToSign();
    return call -> call.read(body -> parse(call, token, body), parsed -> sign(call, token, parsed));
  }

  private Parsed parse(Call call, Token token, Body body) {
    node.requireRoomToSign();
    List<Outgoing> messages = bodies.read(body, (json, index) -> read(call, token, json, index));
    int rootBytes = SignatureSizes.maxRootSignature(node.keys().signing());
    long replyBytes = opening.length + 2L;
    for (Outgoing message : messages) {
      replyBytes += SignatureSizes.maxInJson(rootBytes, message.hints().size());
    }
    return new Parsed(messages, replyBytes);
  }

  private Outgoing read(Call call, Token token, JsonParser json, int index)
      throws IOException, MalformedException {
    Outgoing read = MessageReader.outgoing(json, "", bodies.maxMessageBytes(), UNKNOWN);
    Message message = read.message();
    MessagesBody.requireUnreserved(message);
    Access.requireReach(token, message, index);
    call.reserve(
        MESSAGE_BYTES + 2L * message.context().length() + (long) HINT_BYTES * read.hints().size());
    return new Outgoing(message.withoutBytes(), Lists.transform(read.hints(), SignRoute::shorten));
  }

  /** The signer keeps a tree's hints. Two that collide would cost a receiver one root check. */
  private static SpliceHint shorten(SpliceHint hint) {
    return SpliceHint.of(
        Hashing.farmHashFingerprint64().hashString(hint.key().toString(), UTF_8).asLong());
  }

  private CompletionStage<Reply> sign(Call call, Token token, Parsed parsed) {
    long bytes = parsed.replyBytes();
    call.reserve(bytes);
    Node client = node.forClient(token.name());
    CompletionStage<SignedBatch> signed =
        token.scopes().contains(Scope.SEND)
            ? client.sign(parsed.messages())
            : client.signOutsideConversations(parsed.messages());
    return signed.thenApplyAsync(
        batch -> call.reply(bytes, out -> write(batch, out)), call.writer(bytes));
  }

  private void write(SignedBatch batch, OutputStream out) throws IOException {
    out.write(opening);
    int size = batch.size();
    for (int i = 0; i < size; i++) {
      out.write(COMMA, i == 0 ? 2 : 0, i == 0 ? 1 : 3);
      out.write(Base64.getEncoder().encode(batch.cut(i).signature()));
    }
    out.write((size == 0 ? "]}" : "\"]}").getBytes(US_ASCII));
  }
}
