package org.splicesig.sim.internal.report;

import java.util.List;
import org.splicesig.sim.SimReport;

/**
 * A report's contents.
 *
 * @param lead the findings, a sentence or two each
 * @param method how they were come by
 * @param data what the JSON holds
 */
record ReportContents(
    String title,
    List<String> lead,
    List<Plot> plots,
    List<ReportTable> tables,
    List<String> method,
    Object data)
    implements SimReport {
  @Override
  public String text() {
    return TextWriter.write(this);
  }

  @Override
  public String json() {
    return ReportJson.tree(data).toPrettyString() + "\n";
  }

  @Override
  public String html() {
    return HtmlWriter.write(this);
  }
}
