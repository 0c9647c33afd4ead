package org.splicesig.sim.internal.gateway;

import static org.splicesig.sim.internal.gateway.GatewayModel.NAME_BYTES;

import java.util.List;
import java.util.stream.Stream;
import org.splicesig.Message;
import org.splicesig.SignedMessage;

/**
 * Counts what a sender's store keeps for good, by the tables of the federation module's SQLite
 * schema. Small numbers such as flags take no room there, and are left out here.
 */
final class StoreBytes {
  private static final int HASH = 32;
  private static final int SALT = 16;
  private static final int KEY_ID = 8;
  private static final int TIME = 6;

  /** A message's identity, or the hash of its id. */
  private static final int SHORT_HASH = 16;

  /** A position or a row id. */
  private static final int POSITION = 3;

  /** A length or a count. */
  private static final int SIZE = 2;

  private final PackedRows runs = new PackedRows();
  private final PackedRows blocks = new PackedRows();
  private final PackedRows roots = new PackedRows();
  private final PackedRows shortRows = new PackedRows();
  private final int rootBytes;

  StoreBytes(int rootBytes) {
    this.rootBytes = rootBytes;
  }

  /** Counts a conversation, its whole sequence and the peer's. */
  void conversation() {
    shortRows.index(3, NAME_BYTES);
    shortRows.index(1, NAME_BYTES);
    for (String audience : List.of("*", GatewayModel.PEER)) {
      int names = NAME_BYTES + GatewayModel.ORIGIN.length() + audience.length();
      shortRows.add(13, names + 2 * SIZE + KEY_ID + TIME);
      shortRows.index(4, names);
    }
  }

  /**
   * Counts messages of one conversation, out of a batch of so many, as they are once sealed.
   * Returns whether they keep their signature, as they do if it is small beside them.
   */
  boolean run(List<Message> messages, int signatureBytes, int batchMessages) {
    long bare =
        messages.stream().mapToLong(m -> LinkBytes.field(SALT + GatewayModel.length(m))).sum();
    long bodies =
        messages.stream()
            .mapToLong(m -> LinkBytes.field(LinkBytes.field(GatewayModel.length(m))))
            .sum();
    long signed = GatewayModel.ORIGIN.length() + NAME_BYTES + bodies + signatureBytes - rootBytes;
    boolean keepsSignature = signed + 4L * rootBytes * messages.size() / batchMessages <= 2 * bare;
    rows(messages, keepsSignature ? signed : bare);
    return keepsSignature;
  }

  private void rows(List<Message> messages, long content) {
    runs.add(12, NAME_BYTES + TIME + SIZE + content);
    runs.index(1, NAME_BYTES);
    for (int i = 0; i < messages.size(); i++) {
      // Its id, which is looked up by its hash, and its identity.
      shortRows.add(7, SHORT_HASH);
      shortRows.index(1, SHORT_HASH);
      shortRows.index(2, SHORT_HASH);
    }
  }

  /** Returns what a block keeps of a seal: its text, and its signature but for the root's. */
  int keptOf(SignedMessage seal) {
    return GatewayModel.length(seal.message()) + seal.signatureLength() - rootBytes;
  }

  /**
   * Counts a block of the whole sequence, and the peer's, which does not repeat the hashes.
   *
   * @param end the size of the sequence at the block's end
   */
  void block(long end, int leaves, int sealBytes) {
    int peaks = Long.BYTES + HASH * Long.bitCount(end);
    for (int hashes : List.of(HASH * leaves, 0)) {
      blocks.add(13, 3 * POSITION + 2 * SIZE + KEY_ID + sealBytes + peaks + SIZE * leaves + hashes);
      blocks.index(2, SIZE);
      blocks.index(3, SIZE + 2 * POSITION);
    }
  }

  /** Counts a root signature that a run keeps. */
  void root() {
    roots.add(4, HASH + rootBytes);
    roots.index(1, HASH);
  }

  /** Counts a root signature that a seal keeps, and its place for a timestamp. */
  void sealRoot() {
    root();
    shortRows.add(4, HASH);
    shortRows.index(0, 0);
  }

  long total() {
    return Stream.of(runs, blocks, roots, shortRows).mapToLong(PackedRows::total).sum();
  }
}
