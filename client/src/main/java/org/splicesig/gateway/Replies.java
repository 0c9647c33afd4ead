package org.splicesig.gateway;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Maps;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.Inspection;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.Outgoing;
import org.splicesig.SignatureParts;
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

  /** The reply's bundles hold the letters in order, without their bodies. */
  static List<SignedMessage> sent(List<Letter> letters, JsonValue reply) {
    List<Message> messages = letters.stream().map(Letter::message).toList();
    List<byte[]> roots = roots(reply);
    List<SignedMessage> signed = new ArrayList<>(messages.size());
    for (JsonValue bundle : reply.array("bundles")) {
      int end = signed.size() + bundle.array("messages").size();
      checkArgument(end <= messages.size(), "it has more messages than were sent");
      signed.addAll(cutter(bundle, messages.subList(signed.size(), end), roots).split());
    }
    checkArgument(signed.size() == messages.size(), "it has fewer messages than were sent");
    return signed;
  }

  static Page<Published> messages(Predicate<String> isSelected, JsonValue reply) {
    List<byte[]> roots = roots(reply);
    List<Published> items = new ArrayList<>();
    for (JsonValue bundle : reply.array("bundles")) {
      String context = context(bundle, isSelected);
      List<JsonValue> members = bundle.array("messages");
      Cutter cutter =
          cutter(bundle, members.stream().map(json -> message(json, context)).toList(), roots);
      Inspection claims = cutter.inspection();
      Instant receivedAt = bundle.get("received_at").instant();
      boolean revoked = bundle.marks("revoked");
      boolean sealed = bundle.marks("sealed");
      for (int i = 0; i < members.size(); i++) {
        String cursor = members.get(i).get("cursor").text();
        items.add(new Published(cutter.cut(i), claims.id(i), cursor, receivedAt, revoked, sealed));
      }
    }
    return page(items, reply);
  }

  /** Reads a page that is not in bundles, which alone has erasures and messages in one order. */
  static Page<PageEntry> changes(Predicate<String> isSelected, JsonValue reply) {
    return page(
        reply.array("messages").stream()
            .map(json -> entry(json, context(json, isSelected)))
            .toList(),
        reply);
  }

  private static PageEntry entry(JsonValue json, String context) {
    String origin = json.get("origin").text();
    String cursor = json.get("cursor").text();
    if (json.marks("erased")) {
      return new Erased(MessageId.of(origin, json.get("leaf").bytes()), context, cursor);
    }
    var signed = SignedMessage.of(origin, message(json, context), json.get("signature").bytes());
    return new Published(
        signed,
        Cutter.ofWellFormed(signed).inspection().id(0),
        cursor,
        json.get("received_at").instant(),
        json.marks("revoked"),
        json.marks("sealed"));
  }

  private static String context(JsonValue json, Predicate<String> isSelected) {
    String context = json.get("context").textOr("");
    checkArgument(isSelected.test(context), "a message is of another conversation");
    return context;
  }

  private static <T> Page<T> page(List<T> items, JsonValue reply) {
    return new Page<>(items, reply.get("next").text(), reply.get("previous").textOrNull());
  }

  /** Returns a reply that has the member which says that the work is done. */
  static JsonValue done(String member, JsonValue reply) {
    checkArgument(reply.has(member), "it has no %s", member);
    return reply;
  }

  private static List<byte[]> roots(JsonValue reply) {
    return reply.array("roots").stream().map(JsonValue::bytes).toList();
  }

  private static Message message(JsonValue json, String context) {
    return Message.of(
        json.has("text") ? json.get("text").text().getBytes(UTF_8) : json.get("data").bytes(),
        context);
  }

  private static Cutter cutter(JsonValue bundle, List<Message> messages, List<byte[]> roots) {
    byte[] signature =
        SignatureParts.join(bundle.get("proof").bytes(), bundle.get("root").pick(roots));
    return Cutter.ofWellFormed(Bundle.of(bundle.get("origin").text(), messages, signature));
  }

  static Page<String> conversations(JsonValue reply) {
    return new Page<>(reply.strings("conversations"), reply.get("next").text(), null);
  }

  static MemberList members(JsonValue reply) {
    return new MemberList(
        reply.strings("members"),
        reply.get("listed").flag(),
        reply.get("relay").flag(),
        reply.get("via").textOrNull());
  }

  static SortedMap<String, Delivery> receipts(JsonValue reply) {
    JsonValue receipts = reply.get("receipts");
    return ImmutableSortedMap.copyOf(
        Maps.toMap(receipts.names(), origin -> delivery(receipts.get(origin))));
  }

  private static Delivery delivery(JsonValue receipt) {
    return new Delivery(
        Delivery.State.valueOf(Ascii.toUpperCase(receipt.get("state").text())),
        receipt.get("reason").textOr(""));
  }

  static TokenGrant grant(JsonValue reply) {
    return new TokenGrant(
        reply.get("origin").text(),
        reply.strings("scopes"),
        reply.get("prefix").textOr(""),
        reply.has("peers") ? reply.strings("peers") : List.of());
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
