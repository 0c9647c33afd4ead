package org.splicesig.federation.internal.wire;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.MessageId;
import org.splicesig.federation.model.Contexts;

/**
 * An origin's word that some of its messages are to be erased. As a message it is the
 * conversation's name and then each leaf hash, in standard base64, each on a line that ends in LF.
 */
public record Erasure(String conversation, List<MessageId> messages) {
  public static final String CONTEXT = Contexts.RESERVED + "erase";
  public static final int MAX_MESSAGES = 1024;

  public Message toMessage() {
    Base64.Encoder base64 = Base64.getEncoder();
    var text = new StringBuilder(base64.encodeToString(conversation.getBytes(UTF_8))).append('\n');
    messages.forEach(id -> text.append(base64.encodeToString(id.leafHash())).append('\n'));
    return Message.of(text.toString().getBytes(US_ASCII), CONTEXT);
  }

  public static Erasure parse(String origin, ByteString text) throws MalformedException {
    List<String> lines = Splitter.on('\n').limit(MAX_MESSAGES + 2).splitToList(text.toStringUtf8());
    try {
      checkArgument(lines.size() > 2, "it names no message");
      List<MessageId> messages = new ArrayList<>();
      for (String line : lines.subList(1, lines.size() - 1)) {
        messages.add(MessageId.of(origin, Base64.getDecoder().decode(line)));
      }
      String name =
          Contexts.conversation(new String(Base64.getDecoder().decode(lines.get(0)), UTF_8));
      var erasure = new Erasure(name, messages);
      checkArgument(
          Arrays.equals(erasure.toMessage().bytes().orElseThrow(), text.toByteArray()),
          "it is too long, or not in its one spelling");
      return erasure;
    } catch (IllegalArgumentException e) {
      throw new MalformedException("not an erasure: " + e.getMessage());
    }
  }
}
