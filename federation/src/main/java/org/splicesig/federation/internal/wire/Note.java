package org.splicesig.federation.internal.wire;

import com.google.protobuf.ByteString;
import java.util.BitSet;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignatureParts;
import org.splicesig.SignedMessage;
import org.splicesig.history.Seal;

/**
 * A seal or an erasure on its way, with its signature in two parts so that neighbours can share the
 * root's.
 *
 * @param leaves in an answer, the leaf hashes of a seal's block; otherwise none
 * @param withheld a bit for each of those that is not for this receiver, the first in the lowest
 */
public record Note(
    String origin,
    boolean isErasure,
    ByteString text,
    ByteString proof,
    ByteString rootSignature,
    ByteString leaves,
    ByteString withheld) {
  public static Note of(SignedMessage signed) {
    SignatureParts parts = SignatureParts.of(signed);
    return new Note(
        signed.origin(),
        signed.message().context().equals(Erasure.CONTEXT),
        ByteString.copyFrom(signed.message().bytes().orElseThrow()),
        ByteString.copyFrom(parts.proof()),
        ByteString.copyFrom(parts.rootSignature()),
        ByteString.EMPTY,
        ByteString.EMPTY);
  }

  public static Note ofSeal(
      String origin, ByteString text, ByteString proof, ByteString rootSignature) {
    return new Note(
        origin,
        /* isErasure= */ false,
        text,
        proof,
        rootSignature,
        ByteString.EMPTY,
        ByteString.EMPTY);
  }

  public Note withLeaves(ByteString hashes, BitSet notForReceiver) {
    return new Note(
        origin,
        isErasure,
        text,
        proof,
        rootSignature,
        hashes,
        ByteString.copyFrom(notForReceiver.toByteArray()));
  }

  /**
   * Returns it with its signature written afresh. The carrier chose where to cut that in two, and a
   * store that trusted the cut could not put another root signature in.
   */
  public Note recut() throws MalformedException {
    SignedMessage signed = signed();
    var unused = signed.inspect();
    Note recut = of(signed).withLeaves(leaves, BitSet.valueOf(withheld.toByteArray()));
    return HistoryFrames.decode(HistoryFrames.encode(recut)); // Each part has its own limit.
  }

  public SignedMessage signed() {
    return SignedMessage.of(
        origin,
        Message.of(text.toByteArray(), isErasure ? Erasure.CONTEXT : Seal.CONTEXT),
        SignatureParts.join(proof.toByteArray(), rootSignature.toByteArray()));
  }

  /** Returns the conversation that it says it is about. */
  public String conversation() throws MalformedException {
    return isErasure ? Erasure.parse(origin, text).conversation() : seal().conversation();
  }

  public Seal seal() throws MalformedException {
    return Seal.parse(text.toByteArray());
  }

  public int bytes() {
    return text.size() + proof.size() + rootSignature.size() + leaves.size();
  }
}
