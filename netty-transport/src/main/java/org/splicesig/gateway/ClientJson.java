package org.splicesig.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Utf8;
import java.io.IOException;
import java.util.Base64;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;

/** The client's side of the bodies. A reply of the wrong shape is an IllegalArgumentException. */
final class ClientJson {
  private static final ObjectMapper MAPPER = new ObjectMapper();

  private ClientJson() {}

  static byte[] signRequest(List<Outgoing> messages) {
    ObjectNode request = MAPPER.createObjectNode();
    ArrayNode array = request.putArray("messages");
    for (Outgoing outgoing : messages) {
      ObjectNode json = add(array, outgoing.message());
      if (!outgoing.hints().isEmpty()) {
        ArrayNode hints = json.putArray("splice_to");
        outgoing.hints().forEach(hint -> hints.add(hint.key().toString()));
      }
    }
    return request.toString().getBytes(UTF_8);
  }

  static byte[] verifyRequest(List<SignedMessage> messages) {
    ObjectNode request = MAPPER.createObjectNode();
    ArrayNode array = request.putArray("messages");
    for (SignedMessage signed : messages) {
      add(array, signed.message())
          .put("origin", signed.origin())
          .put("signature", signed.signature());
    }
    return request.toString().getBytes(UTF_8);
  }

  private static ObjectNode add(ArrayNode array, Message message) {
    ObjectNode json = array.addObject().put("digest", message.digest());
    // This throws for half a surrogate pair, which would be sent as another context, with a "?".
    return Utf8.encodedLength(message.context()) == 0
        ? json
        : json.put("context", message.context());
  }

  /** Returns a missing node for what is not JSON, such as a proxy's error page. */
  static JsonNode parse(byte[] body) {
    try {
      return MAPPER.readTree(body);
    } catch (IOException e) {
      return MissingNode.getInstance();
    }
  }

  static List<SignedMessage> signed(List<Outgoing> sent, JsonNode reply) {
    JsonNode signatures = array(reply, "signatures", sent.size());
    String origin = text(reply.path("origin"));
    return IntStream.range(0, sent.size())
        .mapToObj(i -> SignedMessage.of(origin, sent.get(i).message(), bytes(signatures.get(i))))
        .toList();
  }

  static List<Verification> results(List<SignedMessage> sent, JsonNode reply) {
    JsonNode results = array(reply, "results", sent.size());
    return IntStream.range(0, sent.size())
        .mapToObj(i -> result(sent.get(i), results.get(i)))
        .toList();
  }

  private static Verification result(SignedMessage sent, JsonNode result) {
    String verdict = text(result.path("verdict"));
    return new Verification(
        verdict,
        result.path("reason").asText(),
        verdict.equals("valid")
            ? SignedMessage.of(sent.origin(), sent.message(), bytes(result.path("evidence")))
            : null);
  }

  private static JsonNode array(JsonNode reply, String name, int size) {
    JsonNode array = reply.path(name);
    if (!array.isArray() || array.size() != size) {
      throw new IllegalArgumentException("it does not have " + size + " " + name);
    }
    return array;
  }

  private static String text(JsonNode value) {
    if (!value.isTextual()) {
      throw new IllegalArgumentException("a string is missing");
    }
    return value.textValue();
  }

  private static byte[] bytes(JsonNode value) {
    return Base64.getDecoder().decode(text(value));
  }
}
