package org.splicesig.federation.internal.store;

import com.google.common.primitives.ImmutableIntArray;
import com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.splicesig.Bundle;
import org.splicesig.Cutter;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.federation.internal.wire.Bundles;

/**
 * Some messages of one bundle and one conversation, with a signature that lacks its root's. It is
 * small, so that a page hashes little that it does not show.
 */
public record Piece(String conversation, int count, ByteString encoded) {
  private static final int MAX_MESSAGES = 256;
  private static final int MAX_BYTES = 256 << 10;

  /** Sorts {@code indexes} into those of one piece each, and keeps each conversation's order. */
  public static List<int[]> group(List<Message> messages, int[] indexes) {
    Map<String, ImmutableIntArray.Builder> conversations = new LinkedHashMap<>();
    for (int index : indexes) {
      conversations
          .computeIfAbsent(messages.get(index).context(), name -> ImmutableIntArray.builder())
          .add(index);
    }
    List<int[]> groups = new ArrayList<>();
    for (ImmutableIntArray.Builder members : conversations.values()) {
      groups.addAll(Bundles.chunks(messages, members.build().toArray(), MAX_MESSAGES, MAX_BYTES));
    }
    return groups;
  }

  /** Cuts out one of the groups that {@link #group} has made. */
  public static Piece of(Cutter bundle, int[] group) {
    return new Piece(
        bundle.messages().get(group[0]).context(),
        group.length,
        Bundles.encode(withoutRoot(bundle.bundle(group))));
  }

  public Bundle under(ByteString rootSignature) throws MalformedException {
    return under(Bundles.decode(encoded), rootSignature);
  }

  /** Undoes {@link #withoutRoot}. */
  public static Bundle under(Bundle cut, ByteString rootSignature) {
    byte[] signature = SignatureParts.join(cut.signature(), rootSignature.toByteArray());
    return Bundle.of(cut.origin(), cut.messages(), signature);
  }

  public static Bundle withoutRoot(Bundle bundle) {
    return Bundle.of(bundle.origin(), bundle.messages(), SignatureParts.of(bundle).proof());
  }
}
