package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.UnsafeByteOperations;
import com.google.protobuf.WireFormat;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.federation.model.Contexts;
import org.splicesig.federation.model.Draft;
import org.splicesig.history.SaltedMessage;

/** Bundles as bytes, on the wire and on disk, and how they are cut to size. */
public final class Bundles {
  /** The most messages in a frame. */
  public static final int MAX_MESSAGES = 4096;

  private static final int FRAME_BYTES = 1 << 20;
  private static final int SALT_BYTES = 16;

  private Bundles() {}

  /** Cuts the messages in {@code [from, to)} into bundles that each fit a frame. */
  public static List<Bundle> forFrames(Cutter whole, int from, int to) {
    return forFrames(whole, IntStream.range(from, to).toArray());
  }

  /** Cuts the messages at {@code indexes} into bundles that each fit a frame. */
  public static List<Bundle> forFrames(Cutter whole, int[] indexes) {
    return chunks(whole.messages(), indexes, MAX_MESSAGES, FRAME_BYTES).stream()
        .map(whole::bundle)
        .toList();
  }

  /** Cuts {@code indexes} within two bounds. A message that alone is over them stands alone. */
  public static List<int[]> chunks(
      List<Message> messages, int[] indexes, int maxCount, int maxBytes) {
    List<int[]> chunks = new ArrayList<>();
    int from = 0;
    long bytes = 0;
    for (int i = 0; i < indexes.length; i++) {
      int weight = weight(messages.get(indexes[i]));
      if (i > from && (i - from == maxCount || bytes + weight > maxBytes)) {
        chunks.add(Arrays.copyOfRange(indexes, from, i));
        from = i;
        bytes = 0;
      }
      bytes += weight;
    }
    if (from < indexes.length) {
      chunks.add(Arrays.copyOfRange(indexes, from, indexes.length));
    }
    return chunks;
  }

  /** Returns about how many bytes a message takes in a bundle, with its salt. */
  public static int weight(Message message) {
    return length(message) + message.context().length() + 24;
  }

  public static int length(Message message) {
    return data(message).remaining();
  }

  private static ByteBuffer data(Message message) {
    return message.buffer().orElseThrow();
  }

  public static ByteString encode(Bundle bundle) {
    long size = bundle.origin().length() + bundle.signatureLength() + 16L;
    for (Message message : bundle.messages()) {
      size += weight(message);
    }
    return Fields.write(
        (int) size,
        out -> {
          out.writeString(1, bundle.origin());
          String conversation = "";
          for (Message message : bundle.messages()) {
            boolean named = !message.context().equals(conversation);
            conversation = message.context();
            ByteString data = UnsafeByteOperations.unsafeWrap(data(message));
            out.writeTag(2, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            out.writeUInt32NoTag(
                (named ? CodedOutputStream.computeStringSize(1, conversation) : 0)
                    + CodedOutputStream.computeBytesSize(2, data));
            if (named) {
              out.writeString(1, conversation);
            }
            out.writeBytes(2, data);
          }
          out.writeByteArray(3, bundle.signature());
        });
  }

  /** Decodes and hashes the messages. The signature is not looked at. */
  public static Bundle decode(ByteString bytes) throws MalformedException {
    Fields bundle = Fields.of(bytes);
    List<Message> messages = new ArrayList<>();
    String conversation = "";
    for (Fields entry : bundle.repeated(2, "messages", MAX_MESSAGES)) {
      if (entry.optional(1) != null) {
        conversation = entry.string(1, "a conversation", Contexts.MAX_BYTES);
      }
      ByteString data = entry.bytes(2, "a message", 0, Draft.MAX_BYTES);
      messages.add(Message.of(data.asReadOnlyByteBuffer(), conversation));
    }
    return Bundle.of(bundle.origin(1), messages, bundle.bytes(3).toByteArray());
  }

  /** Writes messages with their salts and no signature. */
  public static ByteString encodeBare(List<SaltedMessage> messages) {
    return Fields.write(
        out -> {
          for (SaltedMessage each : messages) {
            out.writeBytes(
                1,
                ByteString.copyFrom(each.salt())
                    .concat(UnsafeByteOperations.unsafeWrap(data(each.message()))));
          }
        });
  }

  public static List<SaltedMessage> decodeBare(String conversation, ByteString bytes)
      throws MalformedException {
    List<SaltedMessage> messages = new ArrayList<>();
    for (ByteString each : Fields.of(bytes).all(1)) {
      Message message = Message.of(each.substring(SALT_BYTES).asReadOnlyByteBuffer(), conversation);
      messages.add(SaltedMessage.of(message, each.substring(0, SALT_BYTES).toByteArray()));
    }
    return messages;
  }
}
