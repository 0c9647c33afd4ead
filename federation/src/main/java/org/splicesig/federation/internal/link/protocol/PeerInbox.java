package org.splicesig.federation.internal.link.protocol;

import com.google.protobuf.ByteString;
import java.util.Optional;
import java.util.Queue;
import org.splicesig.federation.internal.wire.Frame;

/** One peer's inbox, as its link sees it. */
public interface PeerInbox {
  /** Finds the inboxes. */
  interface Admission {
    /** Throws unless {@code origin} is a peer that may have a link now. */
    PeerInbox admit(String origin) throws LinkException;

    /** Keeps for the operator why a dialler that gave this origin was not believed. */
    void unproven(String origin, String cause);
  }

  /** Starts a link whose peer is proven. Returns the id of the last batch stored, or no bytes. */
  ByteString open(boolean knowsSeals);

  /** Returns what to ask the peer next. It is the same until its answer has been stored. */
  Optional<Frame.Want> nextWant();

  /** Stores an answer, and syncs. */
  void store(Frame.Want want, Frame.Answer answer);

  /** Has the peer asked for its newest seals and its erasures, since one side has been restored. */
  void recheck();

  /** Returns whether the quota and the disk have room. */
  boolean hasRoom();

  /**
   * Stores the first of the batches, as many as make one transaction, syncs, and returns the answer
   * to them. After a failure they may be stored, with their id.
   *
   * @param batches those that are stored are removed from it
   */
  Frame.Ack store(Queue<Frame.Batch> batches);

  /** Notes that the peer has passed on a key document that cannot be taken. */
  void refuseKeys(String reason);

  /** Notes that the peer has said that messages are lost. */
  void gap();
}
