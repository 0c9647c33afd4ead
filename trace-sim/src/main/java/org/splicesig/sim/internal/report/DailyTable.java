package org.splicesig.sim.internal.report;

import java.util.ArrayList;
import java.util.List;
import org.splicesig.sim.internal.gateway.GatewayModel;
import org.splicesig.sim.internal.plan.CapacityPlan;
import org.splicesig.sim.internal.plan.DailyUse;
import org.splicesig.sim.internal.plan.GatewayPlan;
import org.splicesig.sim.internal.plan.PlainSigning;

/** Sets a day of a gateway in each mode beside one of plain signatures. */
final class DailyTable {
  private DailyTable() {}

  static ReportTable of(CapacityPlan plan) {
    List<List<String>> rows = new ArrayList<>();
    for (GatewayPlan gateway : plan.gateways()) {
      rows.add(
          row(
              "gateway, " + gateway.mode(),
              yesOrNo(gateway.holds()),
              NumberText.about(gateway.wholeTrace().latencyMs().p99()),
              gateway.perDay()));
    }
    PlainSigning plain = plan.plain();
    plain
        .perDay()
        .forEach(
            (algorithm, use) -> {
              boolean isKey = algorithm.equals(plain.algorithm());
              rows.add(
                  row(
                      "plain " + algorithm,
                      isKey ? yesOrNo(plain.holds()) : NumberText.NONE,
                      isKey ? NumberText.about(plain.p99Ms()) : NumberText.NONE,
                      use));
            });
    return new ReportTable(
        "A day, sent to one peer",
        1,
        List.of("", "holds", "p99, ms", "key calls", "cost", "on the link", "kept"),
        rows,
        List.of(
            "Bytes include the bodies. A gateway's calls include its seals and the checks of an idle key; its p99 is until a message is on its disk, with %s ms for a request and a sync. What it keeps is the growth of its backup; allow three times that for the store's own file. A plain message is its body, its conversation's name and its signature, with nothing for frames or a database."
                .formatted(NumberText.about(GatewayModel.REQUEST_NANOS / 1e6))));
  }

  private static List<String> row(String label, String holds, String p99, DailyUse use) {
    return List.of(
        label,
        holds,
        p99,
        NumberText.about(use.signatures()),
        NumberText.aboutOrNone(use.cost()),
        NumberText.bytes(use.linkBytes()),
        NumberText.bytes(use.keptBytes()));
  }

  private static String yesOrNo(boolean holds) {
    return holds ? "yes" : "no";
  }
}
