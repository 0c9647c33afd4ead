package org.splicesig.federation.internal.store;

import com.google.common.primitives.ImmutableIntArray;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.splicesig.federation.model.Draft;

/**
 * The order in which a batch's drafts are signed: each conversation's side by side, and otherwise
 * as they came. Messages are stored, sent and read by conversation. Neighbouring leaves share one
 * short proof, where scattered ones would each need a path of their own every time.
 */
public final class LeafOrder {
  private final int[] drafts;
  private final int[] leaves;

  public LeafOrder(List<Draft> batch) {
    Map<String, ImmutableIntArray.Builder> conversations = new LinkedHashMap<>();
    for (int i = 0; i < batch.size(); i++) {
      conversations
          .computeIfAbsent(batch.get(i).message().context(), name -> ImmutableIntArray.builder())
          .add(i);
    }
    ImmutableIntArray.Builder all = ImmutableIntArray.builder(batch.size());
    conversations.values().forEach(each -> all.addAll(each.build()));
    drafts = all.build().toArray();
    leaves = new int[drafts.length];
    for (int leaf = 0; leaf < drafts.length; leaf++) {
      leaves[drafts[leaf]] = leaf;
    }
  }

  /** Puts what stands for each draft in the order of signing. */
  public <T> List<T> sort(List<T> byDraft) {
    return Arrays.stream(drafts).mapToObj(byDraft::get).toList();
  }

  public int draftAt(int leaf) {
    return drafts[leaf];
  }

  public int leafOf(int draft) {
    return leaves[draft];
  }
}
