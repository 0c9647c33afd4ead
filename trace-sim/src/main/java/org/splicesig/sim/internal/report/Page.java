package org.splicesig.sim.internal.report;

import java.util.List;
import org.splicesig.sim.Report;

/**
 * A report's contents.
 *
 * @param lead the findings, a sentence or two each
 * @param method how they were come by
 * @param data what the JSON holds
 */
record Page(
    String title,
    List<String> lead,
    List<Plot> plots,
    List<Table> tables,
    List<String> method,
    Object data)
    implements Report {
  @Override
  public String text() {
    return TextWriter.write(this);
  }

  @Override
  public String json() {
    return Json.tree(data).toPrettyString() + "\n";
  }

  @Override
  public String html() {
    return HtmlWriter.write(this);
  }
}
