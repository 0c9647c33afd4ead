package org.splicesig.sim.internal.report;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Document;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Fixtures;
import org.splicesig.sim.KeySpec;
import org.splicesig.sim.Network;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.SimReport;
import org.splicesig.sim.Timebase;
import org.splicesig.sim.Tuning;
import org.splicesig.sim.internal.run.Experiment;
import org.splicesig.sim.internal.run.ModeComparison;
import org.splicesig.sim.internal.trace.Trace;
import org.splicesig.sim.internal.trace.TraceBuilder;
import org.splicesig.splice.SigningMode;

class ReplayReportTest {
  private static final String MARKUP = "</script><img src=x onerror=alert(1)><!--&amp;";
  private static final String CONTROLS = "\u001b[2J\u202e$1\\";

  private static SimReport report;

  @BeforeAll
  static void replay() throws IOException {
    Trace trace;
    try (TraceBuilder rows = new TraceBuilder()) {
      for (int i = 0; i < 2000; i++) {
        rows.add(i * 5000L, "user" + i % 2, i % 3 == 0 ? CONTROLS : MARKUP, 10);
      }
      trace = rows.build("<b>" + MARKUP);
    }
    FederationModel all =
        new FederationModel(
            1,
            1,
            FederationModel.FanOut.EVERYTHING,
            60,
            true,
            null,
            16,
            FederationModel.Hint.DESTINATION);
    report =
        ReplayReport.of(
            ModeComparison.play(
                Experiment.of(trace, Fixtures.scenario(Playback.AS_RECORDED, all)),
                List.of(SigningMode.values()),
                Fixtures.key(KeySpec.RootSource.DIGEST),
                Fixtures.costs(Fixtures.MS, 10 * Fixtures.MS, 1000),
                Timebase.VIRTUAL,
                false,
                (task, done) -> {}));
  }

  @Test
  void thePageDrawsItsPlotsAndKeepsNamesAsText(@TempDir Path directory) throws Exception {
    Document page = Chromium.render(report.html(), directory);

    Chromium.assertPlotsDrawn(page, 6);
    assertThat(page.selectFirst("[data-plot] svg").text())
        .contains("merkle, overloaded")
        .doesNotContain("spliced, overloaded");
    assertThat(page.select("td").eachText()).contains(MARKUP);
    assertThat(page.title()).isEqualTo("Replay of <b>" + MARKUP);
    assertThat(page.select("img, b, [src], [href]")).isEmpty();
  }

  @Test
  void everyCellFitsAPhoneAndNoLabelIsSqueezed(@TempDir Path directory) throws Exception {
    // Chromium's own window cannot be so narrow.
    Document outer =
        Jsoup.parse(
            """
      <iframe width=390 height=800 onload="
        const cells = [...this.contentDocument.querySelectorAll('th, td')];
        const box = cell => cell.getBoundingClientRect();
        document.body.dataset.cells = cells.length;
        document.body.dataset.unfit = cells
          .filter(cell => box(cell).right > 390 || cell.scrollWidth > cell.clientWidth
            || (cell.matches('.label') && box(cell).width < 150))
          .map(cell => cell.textContent).join('|');
      "></iframe>
      """);
    outer.selectFirst("iframe").attr("srcdoc", report.html());

    Element body = Chromium.render(outer.outerHtml(), directory).body();

    assertThat(Integer.parseInt(body.attr("data-cells"))).isGreaterThan(50);
    assertThat(body.attr("data-unfit")).isEmpty();
  }

  @Test
  void theTerminalGetsNoControls() {
    assertThat(report.text())
        .contains(
            "\\u{1b}[2J\\u{202e}$1\\",
            "Merkle is overloaded after",
            "Spliced keeps up.",
            "with no quota")
        .doesNotContain("\u001b", "\u202e");
  }

  @Test
  void aRunWithAnIdleQueueDoesNotKeepUp() throws IOException {
    Trace trace = Fixtures.withALateObservedUser();
    Scenario brief = Fixtures.scenario(new Playback(1, 1, false, 1.0), FederationModel.PAPER);
    Scenario lossy =
        new Scenario(
            Playback.AS_RECORDED, FederationModel.PAPER, new Network(1, 0, 0, 0), Tuning.PAPER, 1);

    SimReport unsigned = ReplayReport.of(Fixtures.play(trace, brief, null));
    SimReport unverified = ReplayReport.of(Fixtures.play(trace, lossy, null));

    assertThat(unsigned.text()).contains("Merkle signed nothing.").doesNotContain("keeps up");
    assertThat(unverified.text()).contains("Merkle verified nothing.").doesNotContain("keeps up");
    assertThat(unsigned.json()).contains("\"keeps_up\" : false");
    assertThat(report.json()).contains("\"keeps_up\" : true");
  }

  @Test
  void theJsonKeepsNamesWhole() throws IOException {
    assertThat(
            new ObjectMapper()
                .readTree(report.json())
                .at("/trace/busiest")
                .findValuesAsText("name"))
        .containsExactly(MARKUP, CONTROLS);
  }
}
