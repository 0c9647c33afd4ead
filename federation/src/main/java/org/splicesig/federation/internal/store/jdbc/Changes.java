package org.splicesig.federation.internal.store.jdbc;

import com.google.common.io.ByteArrayDataInput;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.protobuf.ByteString;
import java.io.ByteArrayInputStream;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** What one write has touched, for those who wait for it, in this process and in others. */
final class Changes {
  /** Conversations. */
  final Set<String> news = new HashSet<>();

  // Peers.
  final Set<String> queued = new HashSet<>();
  final Set<String> answered = new HashSet<>();
  final Set<String> toRelay = new HashSet<>();
  final Set<String> wanted = new HashSet<>();

  /** Whether a member list has changed. */
  boolean members;

  /** Whether the peers or the keys may have. */
  boolean trust;

  /** Whether a note has come, to be checked. */
  boolean notes;

  /** Whether anything at all may have. */
  boolean anything;

  static Changes ofTrust() {
    var changes = new Changes();
    changes.trust = true;
    return changes;
  }

  void tell(Set<String> some, Consumer<Set<String>> listener) {
    if (!some.isEmpty()) {
      listener.accept(some);
    }
  }

  /** The order is stored. */
  private List<Set<String>> sets() {
    return List.of(news, queued, answered, toRelay, wanted);
  }

  /** Returns a byte of flags and then each name after the number of its set; for none, no bytes. */
  ByteString encode() {
    ByteArrayDataOutput out = ByteStreams.newDataOutput();
    out.writeByte((members ? 1 : 0) | (trust ? 2 : 0) | (anything ? 4 : 0) | (notes ? 8 : 0));
    List<Set<String>> sets = sets();
    for (int i = 0; i < sets.size(); i++) {
      for (String name : sets.get(i)) {
        out.writeByte(i);
        out.writeUTF(name);
      }
    }
    byte[] bytes = out.toByteArray();
    return bytes.length == 1 && bytes[0] == 0 ? ByteString.EMPTY : ByteString.copyFrom(bytes);
  }

  /** Adds those that {@link #encode} has written. */
  void add(ByteString encoded) {
    var bytes = new ByteArrayInputStream(encoded.toByteArray());
    ByteArrayDataInput in = ByteStreams.newDataInput(bytes);
    int flags = in.readByte();
    members |= (flags & 1) != 0;
    trust |= (flags & 2) != 0;
    anything |= (flags & 4) != 0;
    notes |= (flags & 8) != 0;
    for (List<Set<String>> sets = sets(); bytes.available() > 0; ) {
      sets.get(in.readByte()).add(in.readUTF());
    }
  }
}
