package org.splicesig.gateway;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;

/** Reads the gateway's replies. One of the wrong shape is an IllegalArgumentException. */
final class Replies {
  private Replies() {}

  static List<SignedMessage> signed(List<Outgoing> sent, JsonValue reply) {
    String origin = reply.get("origin").text();
    return forEach(
        sent,
        reply,
        "signatures",
        (outgoing, signature) -> SignedMessage.of(origin, outgoing.message(), signature.bytes()));
  }

  static List<Verification> results(List<SignedMessage> sent, JsonValue reply) {
    return forEach(sent, reply, "results", Replies::result);
  }

  private static Verification result(SignedMessage sent, JsonValue result) {
    String verdict = result.get("verdict").text();
    return new Verification(
        verdict,
        result.get("reason").textOr(""),
        verdict.equals("valid")
            ? SignedMessage.of(sent.origin(), sent.message(), result.get("evidence").bytes())
            : null);
  }

  static List<SignedMessage> sent(List<Letter> letters, JsonValue reply) {
    return forEach(
        letters, reply, "messages", (letter, json) -> withSignature(letter.message(), json));
  }

  static Page<Published> messages(String conversation, JsonValue reply) {
    return new Page<>(
        reply.array("messages").stream().map(json -> published(conversation, json)).toList(),
        reply.get("next").text());
  }

  private static Published published(String conversation, JsonValue json) {
    checkArgument(
        json.get("context").textOr("").equals(conversation),
        "a message is of another conversation");
    byte[] bytes =
        json.has("text") ? json.get("text").text().getBytes(UTF_8) : json.get("data").bytes();
    return new Published(
        withSignature(Message.of(bytes, conversation), json),
        json.has("revoked") && json.get("revoked").flag());
  }

  private static SignedMessage withSignature(Message message, JsonValue json) {
    return SignedMessage.of(json.get("origin").text(), message, json.get("signature").bytes());
  }

  static Page<String> conversations(JsonValue reply) {
    return new Page<>(
        reply.array("conversations").stream().map(JsonValue::text).toList(),
        reply.get("next").text());
  }

  static List<Forwarding> forwardings(int size, JsonValue reply) {
    return reply.array("results", size).stream().map(Replies::forwarding).toList();
  }

  static ForwardedHistory history(JsonValue reply) {
    return new ForwardedHistory(
        reply.array("results").stream().map(Replies::forwarding).toList(),
        reply.get("next").text(),
        reply.get("more").flag());
  }

  private static Forwarding forwarding(JsonValue result) {
    return new Forwarding(result.get("verdict").text(), result.get("reason").textOr(""));
  }

  /** Pairs each thing that was sent with its element of the reply's array {@code name}. */
  private static <S, T> List<T> forEach(
      List<S> sent, JsonValue reply, String name, BiFunction<S, JsonValue, T> reader) {
    List<JsonValue> answers = reply.array(name, sent.size());
    return IntStream.range(0, sent.size())
        .mapToObj(i -> reader.apply(sent.get(i), answers.get(i)))
        .toList();
  }
}
