package org.splicesig.gateway;

import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessRefused;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.fuzz.Input;
import org.splicesig.fuzz.Target;

/** A reply as the Java client reads it, from a server that may be anything. */
@NullMarked
public final class ClientReplyTarget implements Target {
  private static final Message SENT = Message.of(new byte[] {1}, "r");
  private static final List<SignedMessage> ASKED =
      List.of(SignedMessage.of("a", SENT, new byte[1]));

  private static final List<Function<JsonValue, List<?>>> READERS =
      List.of(
          reply -> Replies.signed(List.of(Outgoing.of(SENT)), reply),
          reply -> Replies.results(ASKED, reply),
          reply -> Replies.forwardings(1, reply),
          reply -> List.of(Replies.messages("r", reply)),
          reply -> List.of(Replies.conversations(reply)),
          reply -> List.of(Replies.history(reply)));

  @Override
  public List<byte[]> seeds() {
    return Stream.of(
            "{'origin':'a','signatures':['AA==']}",
            "{'results':[{'verdict':'valid','evidence':'AA=='}],'next':'1-0','more':false}",
            "{'results':[{'verdict':'invalid','reason':'no'}]}",
            "{'messages':[{'origin':'a','context':'r','text':'x','signature':'AA==','revoked':true}],'next':''}",
            "{'messages':[{'origin':'a','context':'r','data':'/w==','signature':''}],'conversations':['r'],'next':''}")
        .map(json -> Input.seed(json.replace('\'', '"')))
        .toList();
  }

  @Override
  public boolean run(Input input) {
    JsonValue reply = JsonValue.parse(input.rest());
    boolean accepted = false;
    for (Function<JsonValue, List<?>> reader : READERS) {
      Optional<List<?>> results = unlessRefused(() -> reader.apply(reply));
      results.ifPresent(all -> requireEqual(1, all.size(), "one request has one result"));
      accepted |= results.isPresent();
    }
    return accepted;
  }
}
