package org.splicesig.internal.verify;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.splicesig.Submitter;

/** The bounds on memory: the whole queue's, and each submitter's share of it. */
final class Shares {
  private final Map<Object, Share> bySubmitter = new HashMap<>();
  private final Share whole;
  private final long shareBytes;

  Shares(long maxBytes, long shareBytes) {
    whole = new Share(new HashMap<>(), this, maxBytes);
    this.shareBytes = shareBytes;
  }

  Share whole() {
    return whole;
  }

  /** Returns a submitter's share, or null while it holds nothing. With none, the whole queue's. */
  @Nullable Share of(@Nullable Submitter submitter) {
    return submitter == null ? whole : bySubmitter.get(submitter.key());
  }

  /** Charges an entry that fits. */
  void add(Entry entry, @Nullable Submitter submitter) {
    entry.whole = whole;
    whole.add(entry);
    if (submitter != null) {
      entry.share =
          bySubmitter.computeIfAbsent(
              submitter.key(), key -> new Share(bySubmitter, key, shareBytes));
      entry.share.add(entry);
    }
    entry.chargeHeld(entry.weight);
  }
}
