package org.splicesig.gateway.internal.protocol;

import static java.util.Objects.requireNonNull;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.WireFormat;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.gateway.internal.config.Names;
import org.splicesig.internal.value.MessageValue;

/** Bundles as bytes, on the wire and on disk, and how they are cut to size. */
public final class Bundles {
  /** The most messages in a frame. */
  public static final int MAX_MESSAGES = 4096;

  /** The largest message. With its signature it still fits a frame. */
  public static final int MAX_MESSAGE_BYTES = 4 << 20;

  private static final int FRAME_BYTES = 1 << 20;

  private Bundles() {}

  /** Cuts the messages from an index on into bundles that each fit a frame. */
  public static List<Bundle> forFrames(Cutter whole, int from) {
    return forFrames(whole, IntStream.range(from, whole.messages().size()).toArray());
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
    return data(message).length;
  }

  /** Returns whether the message is here, and not only its digest. */
  public static boolean hasBytes(Message message) {
    return MessageValue.of(message).rawBytes() != null;
  }

  private static byte[] data(Message message) {
    return requireNonNull(MessageValue.of(message).rawBytes(), "a digest is never sent");
  }

  public static ByteString encode(Bundle bundle) {
    return Fields.write(
        out -> {
          out.writeString(1, bundle.origin());
          String conversation = "";
          for (Message message : bundle.messages()) {
            boolean named = !message.context().equals(conversation);
            conversation = message.context();
            byte[] data = data(message);
            out.writeTag(2, WireFormat.WIRETYPE_LENGTH_DELIMITED);
            out.writeUInt32NoTag(
                (named ? CodedOutputStream.computeStringSize(1, conversation) : 0)
                    + CodedOutputStream.computeByteArraySize(2, data));
            if (named) {
              out.writeString(1, conversation);
            }
            out.writeByteArray(2, data);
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
        conversation = entry.string(1, "a conversation", Names.MAX_CONTEXT_BYTES);
      }
      byte[] data = entry.bytes(2, "a message", 0, MAX_MESSAGE_BYTES).toByteArray();
      messages.add(MessageValue.ofBytes(data, conversation));
    }
    return Bundle.of(bundle.origin(1), messages, bundle.bytes(3).toByteArray());
  }
}
