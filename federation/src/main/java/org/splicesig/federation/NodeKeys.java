package org.splicesig.federation;

import static com.google.common.base.Preconditions.checkArgument;
import static com.google.common.base.Preconditions.checkState;

import java.util.List;
import java.util.function.UnaryOperator;
import org.splicesig.KeyId;
import org.splicesig.Message;
import org.splicesig.Outgoing;
import org.splicesig.SignedMessage;
import org.splicesig.SigningException;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.internal.send.NodeSigner;
import org.splicesig.federation.internal.trust.LiveTrust;
import org.splicesig.federation.model.KeyLimits;
import org.splicesig.federation.trust.KeyRing;

/**
 * A {@link Node}'s own keys. The node stores only their public halves. Safe for any thread. A
 * method that changes them blocks for as long as the keys take, and is on the disk when it returns.
 */
public final class NodeKeys {
  private final LiveTrust trust;
  private final NodeSigner signer;
  private final KeyLimits firstLimits;

  NodeKeys(LiveTrust trust, NodeSigner signer, KeyLimits firstLimits) {
    this.trust = trust;
    this.signer = signer;
    this.firstLimits = firstLimits;
  }

  /** Returns every key that the node has had. It is the same object until they change. */
  public KeyRing list() {
    return trust.roster().ring();
  }

  /** Returns the key that signs now: the current one, unless {@link #signWith} is due. */
  public VerifyingKey signing() {
    return signer.key();
  }

  /** Rotates as {@link #rotate(SigningKey, KeyLimits)} does, within the builder's limits. */
  public void rotate(SigningKey next) {
    rotate(next, firstLimits);
  }

  /**
   * Moves to a new key, which the current one endorses, so that peers follow by themselves. No send
   * is lost. <b>Store the new key first, and keep the old one until this has returned.</b> From
   * then on the node starts only with the new one. After a crash in between, it starts with just
   * one of the two.
   *
   * @throws SigningException if the new key cannot sign
   * @throws IllegalArgumentException if it has been used here before
   */
  public synchronized void rotate(SigningKey next, KeyLimits limits) {
    NodeSigner.KeyedQueue queue = signer.start(next, limits);
    try {
      change(ring -> ring.rotate(queue.key(), this::sign));
    } finally {
      // By what is stored, since a write that fails may have been saved.
      if (isCurrent(queue.key()) && !isCurrent(signing())) {
        signer.changeTo(queue);
      } else {
        queue.queue().close();
      }
    }
  }

  /**
   * Revokes a retired key for good: nothing that it signed is valid. A thief could have endorsed
   * any key with it, so peers drop its successors too. <b>Have every peer pin the current key
   * first.</b>
   *
   * @throws IllegalArgumentException if it is the current key, or none of this node's
   */
  public synchronized void revoke(KeyId id) {
    change(ring -> ring.revoke(id, this::sign));
  }

  /** Signs outside the store's transaction, since a key may take seconds. */
  private void change(UnaryOperator<KeyRing> edit) {
    KeyRing before = list();
    checkState(
        before.current().id().equals(signing().id()),
        "the node does not sign with its current key");
    KeyRing after = edit.apply(before);
    trust.changeKeys(
        stored -> {
          checkState(stored.equals(before), "the keys have been changed meanwhile");
          return after;
        });
  }

  private SignedMessage sign(Message statement) {
    return signer.signAndWait(List.of(Outgoing.of(statement))).cut(0);
  }

  /** Takes in what another process has changed in a {@link NodeBuilder#trustStore}. */
  public void reload() {
    trust.reloadKeys();
  }

  /**
   * Moves to the key that such a process has made current. Until then the old one signs.
   *
   * @throws SigningException if it cannot sign
   * @throws IllegalArgumentException if it is not the current key
   */
  public synchronized void signWith(SigningKey current, KeyLimits limits) {
    VerifyingKey key = current.verifyingKey();
    checkArgument(isCurrent(key), "key %s is not the current one", key.id());
    signer.changeTo(signer.start(current, limits));
    trust.changeKeys(stored -> stored.remembering(key));
  }

  /** By id, since a user's own kind of key need not equal the stored one. */
  private boolean isCurrent(VerifyingKey key) {
    return key.id().equals(list().current().id());
  }
}
