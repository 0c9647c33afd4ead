package org.splicesig.gateway.internal.protocol;

import com.google.protobuf.ByteString;
import java.util.List;

/** One peer's inbox, as its link sees it. */
public interface Inlet {
  /** Finds the inboxes. */
  interface Door {
    /** Throws unless {@code origin} is a peer that may have a link now. */
    Inlet admit(String origin) throws LinkException;

    /** Keeps for the operator why a dialler that gave this origin was not believed. */
    void unproven(String origin, String cause);
  }

  /** The messages that were not kept, and why the last was not. */
  record Refusals(long messages, String reason) {
    public static final Refusals NONE = new Refusals(0, "");
  }

  /** Starts a link whose peer is proven. Returns the id of the last batch stored, or no bytes. */
  ByteString open();

  /** Returns whether the quota and the disk have room. */
  boolean hasRoom();

  /** Stores the batches and syncs. After a failure some first ones may be stored, with their id. */
  Refusals store(List<Frame.Batch> batches);

  /** Notes that the peer has passed on a key document that cannot be taken. */
  void refuseKeys(String reason);

  /** Notes that the peer has said that messages are lost. */
  void gap();
}
