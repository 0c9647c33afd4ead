package org.splicesig.netty.internal.http;

import io.netty.handler.codec.http.HttpRequest;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletionStage;

/** What the server serves. Every method is called on an event loop, and must not block. */
public interface Application {
  /** The client of a request that is no client's. Its connection needs no place. */
  String ANONYMOUS = "";

  /** Answers one request, whose body has arrived. */
  interface Handler {
    CompletionStage<Reply> handle(Call call);
  }

  /**
   * Returns the name of the client that has made a request. Clients share connections, workers and
   * memory fairly. The head has not been judged yet, and may be malformed.
   */
  default String client(HttpRequest head) {
    return ANONYMOUS;
  }

  /** Judges a request by its head, and returns its handler or throws a {@link Problem}. */
  Handler admit(HttpRequest head);

  /** Returns headers for whatever answers a request, even a refusal by the server itself. */
  default Map<String, String> headers(HttpRequest head) {
    return Map.of();
  }

  /** Hears of each answer, as it starts to be written. */
  default void answered(HttpRequest head, int status, long nanos) {}

  /** Returns the answer to one of the application's own exceptions. Any other is a 500. */
  default Optional<Problem> refusal(Throwable failure) {
    return Optional.empty();
  }
}
