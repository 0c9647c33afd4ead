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
import org.splicesig.SignatureParts;
import org.splicesig.federation.internal.wire.Bundles;

/**
 * Some messages of one bundle and one conversation, with a signature that lacks its root's. It is
 * small, so that a page hashes little that it does not show.
 */
public record Piece(String conversation, int count, ByteString encoded) {
  private static final int MAX_MESSAGES = 256;
  private static final int MAX_BYTES = 256 << 10;

  /** Cuts the messages at {@code indexes} into pieces, which keep each conversation's order. */
  public static List<Piece> cut(Cutter bundle, int[] indexes) {
    Map<String, ImmutableIntArray.Builder> conversations = new LinkedHashMap<>();
    for (int index : indexes) {
      conversations
          .computeIfAbsent(
              bundle.messages().get(index).context(), name -> ImmutableIntArray.builder())
          .add(index);
    }
    List<Piece> pieces = new ArrayList<>();
    conversations.forEach(
        (name, members) -> {
          for (int[] chunk :
              Bundles.chunks(
                  bundle.messages(), members.build().toArray(), MAX_MESSAGES, MAX_BYTES)) {
            pieces.add(
                new Piece(
                    name,
                    chunk.length,
                    Bundles.encode(withoutRoot(bundle.withoutSplices().bundle(chunk)))));
          }
        });
    return pieces;
  }

  public Bundle under(ByteString rootSignature) throws MalformedException {
    Bundle cut = Bundles.decode(encoded);
    byte[] signature = SignatureParts.join(cut.signature(), rootSignature.toByteArray());
    return Bundle.of(cut.origin(), cut.messages(), signature);
  }

  public static Bundle withoutRoot(Bundle bundle) {
    return Bundle.of(bundle.origin(), bundle.messages(), SignatureParts.of(bundle).proof());
  }
}
