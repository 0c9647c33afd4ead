package org.splicesig.gateway.internal.api;

import java.util.concurrent.CompletionStage;
import org.splicesig.SignedMessage;
import org.splicesig.federation.Node;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.netty.internal.http.Application;
import org.splicesig.netty.internal.http.Call;
import org.splicesig.netty.internal.http.Reply;

/** {@code POST /v1/verify}. Only digests wait for their verdicts. */
record VerifyRoute(MessagesBody bodies, Node node) {
  private static final int RESULT_BYTES = 200;

  Application.Handler admit(Token token) {
    return call -> {
      var elements = new SignedElements(call, token, bodies.maxMessageBytes(), VerifyRoute::digest);
      return call.read(
          body -> bodies.readIgnoringOthers(body, elements::read),
          read -> verify(call, token, elements));
    };
  }

  private static SignedMessage digest(SignedMessage signed) {
    return SignedMessage.of(signed.origin(), signed.message().withoutBytes(), signed.signature());
  }

  private CompletionStage<Reply> verify(Call call, Token token, SignedElements elements) {
    long expected =
        RESULT_BYTES * (elements.size() + 1L)
            + elements.readable().stream().mapToLong(it -> it.signatureLength() * 4L / 3).sum();
    return node.forClient(token.name())
        .verify(elements.readable())
        .thenApplyAsync(
            verdicts ->
                call.reply(expected, out -> elements.write(verdicts, /* evidence= */ true, out)),
            call.writer(expected));
  }
}
