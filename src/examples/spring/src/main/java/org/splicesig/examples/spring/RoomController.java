package org.splicesig.examples.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;
import org.splicesig.SignedMessage;
import org.splicesig.federation.Node;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.Draft;
import org.splicesig.federation.model.Excerpt;
import org.splicesig.federation.model.FederationException;
import org.splicesig.federation.model.ReadFrom;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.util.Assert;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.ModelAttribute;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.bind.annotation.RequestParam;
import org.springframework.web.bind.annotation.RestController;
import org.springframework.web.server.ResponseStatusException;

/** PUT a message into a room to write; GET the room to read. */
@RestController
class RoomController {
  record Line(String origin, String text) {
    static Line of(SignedMessage signed) {
      return new Line(signed.origin(), new String(signed.message().bytes().orElseThrow(), UTF_8));
    }
  }

  record Page(List<Line> lines, String next) {
    static Page of(Excerpt excerpt) {
      return new Page(
          StreamSupport.stream(excerpt.spliterator(), false)
              .filter(each -> !each.revoked())
              .map(each -> Line.of(each.signed()))
              .toList(),
          excerpt.next().toString());
    }
  }

  private final Node node;
  private final String peer;
  private final byte[] login;

  RoomController(
      Node node, @Value("${chat.peer}") String peer, @Value("${chat.token}") String token) {
    Assert.hasText(token, "chat.token is empty");
    this.node = node;
    this.peer = peer;
    this.login = ("Bearer " + token).getBytes(UTF_8);
  }

  /** Runs before each request. One token stands in for your users' logins. */
  @ModelAttribute
  void requireLogin(@RequestHeader(defaultValue = "") String authorization) {
    if (!MessageDigest.isEqual(authorization.getBytes(UTF_8), login)) {
      throw new ResponseStatusException(HttpStatus.UNAUTHORIZED);
    }
  }

  /** Answers once the message is in our database. The client's id makes a repeat harmless. */
  @PutMapping("/rooms/{room}/{id}")
  CompletionStage<Line> write(@PathVariable String room, @PathVariable String id, InputStream body)
      throws IOException {
    // One byte past the limit is enough for the node to refuse the message.
    byte[] text = body.readNBytes(Draft.MAX_BYTES + 1);
    return node.conversation(room).append(text, id, List.of(peer)).thenApply(Line::of);
  }

  /** Gives the last 50 lines, or those after a page's {@code next}. It waits 10 s for news. */
  @GetMapping("/rooms/{room}")
  CompletionStage<Page> read(
      @PathVariable String room, @RequestParam(required = false) @Nullable String after) {
    ReadFrom from =
        after == null
            ? ReadFrom.last(50)
            : ReadFrom.after(
                Cursor.parse(after)
                    .orElseThrow(() -> new IllegalArgumentException("after is not a cursor")));
    var giveUp = new CompletableFuture<Boolean>().completeOnTimeout(true, 10, SECONDS);
    return node.conversation(room).read(from, 50, giveUp).thenApply(Page::of);
  }

  @ExceptionHandler
  ProblemDetail wrong(IllegalArgumentException wrong) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, wrong.getMessage());
  }

  /** Only the reason goes to the client: the message may name a file or a database. */
  @ExceptionHandler
  ProblemDetail refused(FederationException refusal) {
    HttpStatus status =
        switch (refusal.reason()) {
          case ID_REUSED -> HttpStatus.CONFLICT;
          case CURSOR_EXPIRED, ERASED -> HttpStatus.GONE;
          case BUSY, KEY_FAILING, STORE_FAILING, CLOSED -> HttpStatus.SERVICE_UNAVAILABLE;
          default -> HttpStatus.BAD_REQUEST;
        };
    return ProblemDetail.forStatusAndDetail(status, refusal.reason().name());
  }
}
