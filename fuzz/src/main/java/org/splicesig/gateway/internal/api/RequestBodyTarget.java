package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.requireOneLine;
import static org.splicesig.fuzz.Checks.unlessMalformed;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Ascii;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.NullMarked;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.SignedMessage;
import org.splicesig.fuzz.ConfigTarget;
import org.splicesig.fuzz.Input;
import org.splicesig.fuzz.JsonTarget;
import org.splicesig.fuzz.Target;
import org.splicesig.json.MessageReader;
import org.splicesig.netty.internal.http.Bodies;
import org.splicesig.netty.internal.http.Problem;

/**
 * The body of a request. As in {@code /v1/verify}, an element that is malformed is passed over, so
 * the parser must never lose its place.
 */
@NullMarked
public final class RequestBodyTarget implements Target {
  private final MessagesBody bodies =
      new MessagesBody(
          ConfigTarget.with("[limits]\nmessage_bytes = 300\nrequest_messages = 8").limits());
  private final MessageJson alone = MessageJson.reader(300);
  private final ObjectMapper jackson = new ObjectMapper();

  public RequestBodyTarget() throws IOException {}

  @Override
  public List<byte[]> seeds() throws MalformedException {
    List<byte[]> seeds = new ArrayList<>();
    for (String message : JsonTarget.examples()) {
      seeds.add(
          Input.seed(
              "{\"messages\":[[1],{\"a\":{\"b\":1,\"b\":2}},"
                  + message
                  + "],\"to\":[\"B\",\"a\"]}"));
    }
    seeds.add(Input.seed("\uFEFF{\"messages\":[]}"));
    return seeds;
  }

  @Override
  public boolean run(Input input) throws IOException, MalformedException {
    byte[] json = input.rest();
    List<String> to = new ArrayList<>();
    List<Optional<SignedMessage>> elements;
    try {
      elements =
          bodies
              .read(
                  Bodies.of(json),
                  (parser, index) -> unlessMalformed(() -> MessageReader.signed(parser, 300)),
                  (name, value) -> takeTo(name, value, to))
              .orElse(List.of());
    } catch (Problem e) {
      requireOneLine(e.getMessage());
      require(Set.of(400, 413).contains(e.reply().status()), "a bad body is the client's fault");
      return false;
    }
    JsonNode tree = jackson.readTree(new String(json, UTF_8).replaceFirst("^\uFEFF", ""));
    requireEqual(tree.path("messages").size(), elements.size(), "each element has one result");
    for (int i = 0; i < elements.size(); i++) {
      if (elements.get(i).isPresent()) {
        byte[] element = tree.path("messages").get(i).toString().getBytes(UTF_8);
        requireEqual(
            alone.parseSigned(element, 0, element.length),
            elements.get(i).get(),
            "an element reads as it would alone");
      }
    }
    Set<String> named = new HashSet<>();
    tree.path("to").forEach(origin -> named.add(Ascii.toLowerCase(origin.textValue())));

    requireEqual(named.stream().sorted().toList(), to, "the destinations");
    return true;
  }

  private static boolean takeTo(String name, JsonParser value, List<String> to)
      throws IOException, MalformedException {
    if (name.equals("to")) {
      to.addAll(MessagesBody.origins(value));
    }
    return name.equals("to");
  }
}
