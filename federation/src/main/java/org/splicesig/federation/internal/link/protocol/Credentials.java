package org.splicesig.federation.internal.link.protocol;

import com.google.protobuf.ByteString;
import java.util.List;
import org.splicesig.KeyId;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.federation.internal.wire.Frame;

/** This node's key, and what it believes of other origins' keys. */
public interface Credentials {
  String origin();

  /** Returns {@link Frame#NONCE_BYTES} unpredictable bytes. */
  ByteString nonce();

  /** Signs with the current key. */
  ByteString sign(Message message) throws LinkException;

  /** Returns the document of this origin or of a peer; for any other, one that is empty. */
  Frame.Keys document(String origin);

  /**
   * Takes in, for good, the statements that follow from trusted keys.
   *
   * @throws MalformedException if one is forged, or names a key that cannot be used
   */
  void learn(Frame.Keys document) throws LinkException, MalformedException;

  /** Returns the keys that verify a peer's messages; for any other origin, none. */
  List<KeyId> verifying(String origin);

  /** Gives the standalone verdict. */
  Verdict verify(SignedMessage signed);

  /** Throws unless {@code origin} is a peer, and this is a key of its that is not retired. */
  void requireCurrent(String origin, KeyId key) throws LinkException;
}
