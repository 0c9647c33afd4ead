package org.splicesig.gateway.internal.api;

import java.util.List;
import java.util.concurrent.CompletionStage;
import org.splicesig.SignedMessage;
import org.splicesig.gateway.internal.directory.Token;
import org.splicesig.gateway.internal.http.Application;
import org.splicesig.gateway.internal.http.Call;
import org.splicesig.gateway.internal.http.Reply;

/** {@code POST /v1/verify}. Only digests wait for their verdicts. */
final class VerifyRoute {
  private static final int RESULT_BYTES = 200;

  private final MessagesBody bodies;
  private final Verifying verifying;

  VerifyRoute(MessagesBody bodies, Verifying verifying) {
    this.bodies = bodies;
    this.verifying = verifying;
  }

  Application.Handler admit(Token token) {
    return call ->
        call.read(
            body ->
                bodies.readIgnoringOthers(
                    body,
                    (json, index) ->
                        verifying.read(
                            call,
                            token,
                            json,
                            index,
                            bodies.maxMessageBytes(),
                            VerifyRoute::digest)),
            elements -> verify(call, elements));
  }

  private static SignedMessage digest(SignedMessage signed) {
    return SignedMessage.of(signed.origin(), signed.message().withoutBytes(), signed.signature());
  }

  private CompletionStage<Reply> verify(Call call, List<Verifying.Element> elements) {
    long bytes = RESULT_BYTES * (elements.size() + 1L);
    for (Verifying.Element element : elements) {
      if (element instanceof Verifying.Parsed parsed) {
        bytes += parsed.message().signatureLength() * 4L / 3;
      }
    }
    long expected = bytes;
    return verifying
        .verify(elements)
        .thenApplyAsync(
            verdicts ->
                call.reply(expected, out -> Verifying.write(verdicts, /* evidence= */ true, out)),
            call.writer(expected));
  }
}
