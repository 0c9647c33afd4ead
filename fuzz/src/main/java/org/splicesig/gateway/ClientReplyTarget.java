package org.splicesig.gateway;

import static com.google.common.io.BaseEncoding.base64;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessRefused;

import com.google.protobuf.ByteString;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.NullMarked;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.fuzz.Input;
import org.splicesig.fuzz.Samples;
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
          reply -> Replies.sent(List.of(Letter.of(SENT, List.of())), reply),
          reply -> List.of(Replies.messages(String::isEmpty, reply)),
          reply -> List.of(Replies.changes(String::isEmpty, reply)),
          reply -> List.of(Replies.members(reply)),
          reply -> List.of(Replies.receipts(reply)),
          reply -> List.of(Replies.grant(reply)),
          reply -> List.of(Replies.conversations(reply)),
          reply -> List.of(Replies.history(reply)));

  @Override
  public List<byte[]> seeds() throws MalformedException {
    SignatureParts parts = SignatureParts.of(Samples.first());
    String page =
        "{'roots':['%s'],'bundles':[{'origin':'a','root':0,'proof':'%s','revoked':true,'received_at':'2026-01-01T00:00:00Z','messages':[{%%s,'cursor':''}]}],'next':'','previous':''}"
            .formatted(
                base64().encode(ByteString.copyFrom(parts.rootSignature()).toByteArray()),
                base64().encode(parts.proof()));
    return Stream.of(
            "{'origin':'a','signatures':['AA==']}",
            "{'results':[{'verdict':'valid','evidence':'AA=='}],'next':'1-0','more':false}",
            "{'results':[{'verdict':'invalid','reason':'no'}]}",
            page.formatted("'text':'0.0'"),
            page.formatted("'data':'/w=='"),
            "{'messages':[{'origin':'a','text':'0.0','signature':'%s','sealed':true,'received_at':'2026-01-01T00:00:00Z','cursor':''},{'origin':'a','leaf':'%s','erased':true,'cursor':''}],'next':''}"
                .formatted(
                    base64().encode(Samples.first().signature()), base64().encode(new byte[32])),
            "{'conversations':['r'],'next':''}",
            "{'members':['a','b'],'listed':true,'relay':false,'via':'b'}",
            "{'receipts':{'a':{'state':'stored'},'b':{'state':'refused','reason':'no'}}}",
            "{'origin':'a','scopes':['read'],'prefix':'r','peers':['b']}")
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
