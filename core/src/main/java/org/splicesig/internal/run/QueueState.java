package org.splicesig.internal.run;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;

/**
 * What the threads that use a queue share. {@link AbstractQueue} holds the only reference to it and
 * lends it out under its lock, so nothing here locks, waits or runs a callback.
 */
@SuppressWarnings("CollectionUndefinedEquality") // A room request equals only itself.
public abstract class QueueState {
  /** Whether the queue refuses new work. */
  boolean closed;

  /** Whether work has come since the last step began. */
  boolean stepWanted;

  /** The stages of {@code whenRoomFor} that are open, each with its test for room. */
  final Map<CompletableFuture<Void>, BooleanSupplier> roomRequests = new LinkedHashMap<>();

  private boolean roomChanged;

  /** Returns whether all that was accepted has had its callbacks. */
  protected abstract boolean isEmpty();

  /** Starts to settle all that is held, as the queue closes. */
  protected abstract void finishAll();

  /** Accepts, for the threads that wait in line, whatever now fits. */
  protected abstract void admitWaiters();

  /** Says that a step has work, or that the time of its work has changed. */
  protected final void requestStep() {
    stepWanted = true;
  }

  /** Says that there may be more room. Threads in line get it first, and then room requests. */
  protected final void offerRoom() {
    if (!closed) {
      admitWaiters();
    }
    if (!roomRequests.isEmpty()) {
      roomChanged = true;
      stepWanted = true;
    }
  }

  final void close(boolean finish) {
    if (!closed && finish) {
      finishAll();
    }
    closed = true;
    stepWanted = true;
    offerRoom();
  }

  final boolean isFinished() {
    return closed && isEmpty() && roomRequests.isEmpty();
  }

  /** Returns whether room has been offered since this was last asked. */
  final boolean takeRoomChange() {
    boolean changed = roomChanged;
    roomChanged = false;
    return changed;
  }

  /** Returns the room requests that can be answered, oldest first. */
  final List<CompletableFuture<Void>> answerableRequests() {
    return roomRequests.keySet().stream().filter(request -> closed || hasRoomFor(request)).toList();
  }

  /** Returns true if there is room now, and else keeps the request. */
  final boolean hasRoomOrKeeps(CompletableFuture<Void> request, BooleanSupplier hasRoom) {
    if (hasRoom.getAsBoolean()) {
      return true;
    }
    roomRequests.put(request, hasRoom);
    return false;
  }

  final void forget(CompletableFuture<Void> request) {
    roomRequests.remove(request);
  }

  final boolean hasRoomFor(CompletableFuture<Void> request) {
    BooleanSupplier hasRoom = roomRequests.get(request);
    return hasRoom != null && hasRoom.getAsBoolean();
  }
}
