package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.requireOneLine;

import com.google.common.base.CharMatcher;
import io.netty.handler.codec.http.DefaultHttpRequest;
import io.netty.handler.codec.http.HttpMethod;
import io.netty.handler.codec.http.HttpVersion;
import java.net.URLEncoder;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.splicesig.federation.model.Cursor;
import org.splicesig.federation.model.ReadFrom;
import org.splicesig.fuzz.Input;
import org.splicesig.fuzz.Target;
import org.splicesig.netty.internal.http.Problem;

/** The query of a request that reads, and the cursor in it. */
@NullMarked
public final class QueryTarget implements Target {
  @Override
  public List<byte[]> seeds() {
    return List.of(
        Input.seed(
            "conversation=caf%C3%A9+1&after=" + new Cursor(17, -2, 5) + "&limit=100&wait=2.5"),
        Input.seed("conversation=&limit=0999999999999&after=#x"));
  }

  @Override
  public boolean run(Input input) {
    // Netty ends a request's target at white space, and refuses control characters in it.
    String text =
        CharMatcher.inRange('\0', ' ')
            .or(CharMatcher.is('\177'))
            .removeFrom(new String(input.rest(), ISO_8859_1));
    String conversation;
    try {
      Query query = query(text);
      if (query.from() instanceof ReadFrom.After after) {
        requireEqual(
            after.cursor(), Query.cursor(after.cursor().toString()), "a cursor's round trip");
      }
      require(query.limit(1) >= 1 && query.limit(1) <= 10_000, "the limit is in range");
      require(
          !query.waitTime().isNegative() && query.waitTime().toSeconds() <= 300,
          "the wait is in range");
      conversation = query.conversation();
    } catch (Problem e) {
      requireOneLine(e.getMessage());
      requireEqual(400, e.reply().status(), "a bad query is the client's fault");
      return false;
    }
    requireEqual(
        conversation,
        query("conversation=" + URLEncoder.encode(conversation, UTF_8)).conversation(),
        "a name's round trip");
    return true;
  }

  private static Query query(String text) {
    return new Query(
        new DefaultHttpRequest(HttpVersion.HTTP_1_1, HttpMethod.GET, "/v1/messages?" + text));
  }
}
