package org.splicesig.sim.internal.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.DataNode;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;

/**
 * Writes a page as one HTML file, with Apache ECharts inside it. Words go in as text nodes, and the
 * page's policy lets it run only its own two scripts and fetch nothing.
 */
final class HtmlWriter {
  private HtmlWriter() {}

  static String write(ReportContents page) {
    List<String> scripts =
        List.of(resource("echarts/echarts.common.min.js"), resource("report.js"));
    Document html = Jsoup.parse("<!doctype html><html lang=en>");
    html.outputSettings().prettyPrint(false);
    html.charset(UTF_8);
    html.title(page.title());
    Element head = html.head();
    head.appendElement("meta")
        .attr("http-equiv", "Content-Security-Policy")
        .attr(
            "content",
            "default-src 'none'; style-src 'unsafe-inline'; script-src "
                + scripts.stream().map(HtmlWriter::fingerprint).collect(joining(" ")));
    head.appendElement("meta")
        .attr("name", "viewport")
        .attr("content", "width=device-width, initial-scale=1");
    head.appendElement("style").appendChild(new DataNode(resource("report.css")));

    Element main = html.body().appendElement("main");
    main.appendElement("h1").text(page.title());
    page.lead().forEach(text -> main.appendElement("p").addClass("lead").text(text));
    Element plots = main.appendElement("div").addClass("plots");
    page.plots().forEach(plot -> figure(plots.appendElement("figure"), plot));
    page.tables().forEach(table -> table(main.appendElement("section"), table));
    main.appendElement("h2").text("Method");
    page.method().forEach(text -> main.appendElement("p").addClass("note").text(text));
    scripts.forEach(
        script -> html.body().appendElement("script").appendChild(new DataNode(script)));
    return html.outerHtml();
  }

  private static void figure(Element figure, Plot plot) {
    figure.appendElement("figcaption").text(plot.title());
    figure
        .appendElement("div")
        .attr("role", "img")
        .attr("aria-label", plot.title())
        .attr("data-plot", ReportJson.tree(plot).toString());
  }

  private static void table(Element section, ReportTable table) {
    section.appendElement("h2").text(table.title());
    Element element = section.appendElement("table");
    row(element.appendElement("thead"), "th", table.headers(), table.labels());
    Element body = element.appendElement("tbody");
    table.rows().forEach(cells -> row(body, "td", cells, table.labels()));
    table.notes().forEach(text -> section.appendElement("p").addClass("note").text(text));
  }

  private static void row(Element parent, String tag, List<String> cells, int labels) {
    Element row = parent.appendElement("tr");
    for (int i = 0; i < cells.size(); i++) {
      row.appendElement(tag).addClass(i < labels ? "label" : "number").text(cells.get(i));
    }
  }

  private static String fingerprint(String script) {
    byte[] hash = Hashing.sha256().hashString(script, UTF_8).asBytes();
    return "'sha256-" + Base64.getEncoder().encodeToString(hash) + "'";
  }

  /** A browser reads CRLF as LF before it hashes a script, so a checkout's line ends must go. */
  private static String resource(String name) {
    try {
      return Resources.toString(Resources.getResource(HtmlWriter.class, name), UTF_8)
          .replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
