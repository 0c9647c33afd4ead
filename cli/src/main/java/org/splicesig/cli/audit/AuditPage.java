package org.splicesig.cli.audit;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.html.HtmlEscapers;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.splicesig.cli.Text;
import org.splicesig.cli.audit.AuditKeyOptions.GivenKey;
import org.splicesig.history.AuditReport;
import org.splicesig.history.AuditReport.Genuine;
import org.splicesig.history.AuditReport.Part;
import org.splicesig.history.Seal;

/**
 * An audit's report as one page that needs no other file, for a reader who is no engineer. Tags are
 * written only by {@link #open}, {@link #close} and {@link #element}, and all other text is
 * escaped.
 */
final class AuditPage {
  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("d MMMM uuuu, HH:mm:ss 'UTC'", Locale.ENGLISH)
          .withZone(ZoneOffset.UTC);

  private final String file;
  private final List<GivenKey> keys;
  private final Instant now;
  private final StringBuilder page = new StringBuilder();

  AuditPage(String file, List<GivenKey> keys, Instant now) {
    this.file = file;
    this.keys = keys;
    this.now = now;
  }

  /** Returns whether a file is empty, or starts as HTML does. */
  static boolean isPage(Path file) throws IOException {
    try (InputStream in = Files.newInputStream(file)) {
      String start = new String(in.readNBytes(1), ISO_8859_1);
      return start.isEmpty() || start.equals("<");
    }
  }

  String of(AuditReport report) throws IOException {
    try (InputStream head = requireNonNull(AuditPage.class.getResourceAsStream("head.html"))) {
      page.append(new String(head.readAllBytes(), UTF_8));
    }
    element("h1", "Audit of a conversation's archive");
    if (report instanceof AuditReport.Invalid invalid) {
      invalid(invalid);
    } else if (report instanceof Genuine genuine) {
      genuine(genuine);
    }
    keys();
    return page.toString();
  }

  private void invalid(AuditReport.Invalid report) {
    verdict(
        report,
        "Invalid: do not rely on this archive",
        "The file is damaged or was altered, or it was not checked with the right keys. Nothing in"
            + " it is confirmed.");
    open("dl");
    circumstances();
    close("dl");
    element("h2", "What was found");
    element("p", Text.format("At line %,d of the file: %s.", report.line(), report.cause()));
    element(
        "p",
        "The check stopped there. Keep the file as it is. Confirm that each participant's current"
            + " key is listed below, and ask whoever supplied the file for a new copy.");
  }

  private void genuine(Genuine report) {
    if (report.origins().isEmpty()) {
      verdict(report, "Sealed, but empty", "This archive holds no messages from anyone.");
    } else if (report.isSealed()) {
      boolean hasAll = report.origins().values().stream().allMatch(part -> part.erased() == 0);
      verdict(
          report,
          hasAll ? "Sealed: genuine and complete" : "Sealed: genuine, but some content is missing",
          "For each participant below, up to the time of its seal, no message was added, removed,"
              + " changed or reordered.");
    } else {
      verdict(
          report,
          "Unsealed: genuine, but not shown to be complete",
          "Each message comes from the participant that it names. But some are under no seal, or a"
              + " participant also sealed a history that differs from this one.");
    }
    open("dl");
    fact("Conversation", report.conversation());
    fact("Exported by", report.exporter());
    circumstances();
    fact("Archive's fingerprint", report.digest());
    close("dl");
    if (!report.origins().isEmpty()) {
      participants(report.origins());
    }
    List<String> notes = notes(report);
    if (!notes.isEmpty()) {
      list("Points to note", notes);
    }
    list(
        "What this check cannot show",
        List.of(
            "Whether anyone else took part, or anything was sent after a seal. The exporter can"
                + " leave out a whole participant, stop at an older seal, or leave out a message"
                + " that no seal covers.",
            "The order between different participants' messages. That is the exporter's word.",
            "That a seal's time is right. It is by the participant's own clock.",
            "Which person wrote a message, or whether it is true. A signature is the server's."));
  }

  private void circumstances() {
    fact("File", file);
    fact("Checked on", TIME.format(now));
  }

  private void participants(Map<String, Part> origins) {
    element("h2", "Participants");
    element(
        "p",
        "A participant is a server that sent messages. Its seal is its signed statement of all that"
            + " it had sent in this conversation, in order.");
    open("table class=counts");
    row(
        "th",
        "Participant",
        "Sealed messages",
        "Of those, without content",
        "Under no seal",
        "Sealed on");
    origins.forEach(
        (origin, part) ->
            row(
                "td",
                origin,
                Text.format("%,d", part.messages()),
                Text.format("%,d", part.erased()),
                Text.format("%,d", part.unsealed()),
                part.sealed().map(by -> TIME.format(by.seal().time())).orElse("no seal")));
    close("table");
  }

  private List<String> notes(Genuine report) {
    List<String> notes = new ArrayList<>();
    report.origins().forEach((origin, part) -> addNotes(origin, part, notes));
    keys.stream()
        .map(GivenKey::origin)
        .distinct()
        .filter(origin -> !report.origins().containsKey(origin))
        .forEach(origin -> notes.add("The archive has no messages from " + origin + "."));
    return notes;
  }

  private static void addNotes(String origin, Part part, List<String> notes) {
    long contradicting = part.branches() - part.longerBranches();
    if (contradicting > 0) {
      notes.add(
          Text.format(
              "%s also signed %s that the history here contradicts. Its server was restored from a"
                  + " backup or copied, or it changed its account. Ask it which.",
              origin, Text.count(contradicting, "seal")));
    }
    if (part.longerBranches() > 0) {
      notes.add(
          Text.format(
              "%s also signed %s for more messages than are here. Either the exporter left them"
                  + " out, or the participant has lost or withdrawn them. Ask both.",
              origin, Text.count(part.longerBranches(), "seal")));
    }
    if (part.ignoredBranches() > 0) {
      notes.add(
          Text.format(
              "The exporter says that %s also signed %s that the history here contradicts. With"
                  + " the keys below, that could not be confirmed.",
              origin, Text.count(part.ignoredBranches(), "seal")));
    }
    if (part.unsealed() > 0) {
      notes.add(
          Text.format(
              "No seal covers %s from %s. Each is genuine, but others like it may be missing.",
              Text.count(part.unsealed(), "message"), origin));
    }
    if (part.erased() > 0) {
      notes.add(
          Text.format(
              "The content of %s from %s is not here: it was erased, expired, was withheld or"
                  + " never arrived. The archive shows only that something was sent.",
              Text.count(part.erased(), "message"), origin));
    }
    Optional<String> audience = part.sealed().map(by -> by.seal().audience());
    if (audience.isPresent() && !audience.get().equals(Seal.EVERYONE)) {
      notes.add(
          Text.format(
              "The seal of %s covers only what it sent to %s. It may have sent more to others.",
              origin, audience.get()));
    }
    part.sealed()
        .flatMap(AuditReport.Voucher::stamped)
        .ifPresent(
            time ->
                notes.add(
                    Text.format(
                        "The seal of %s is under a key that is no longer trusted. It counts because"
                            + " a timestamp authority had seen it by %s.",
                        origin, TIME.format(time))));
  }

  private void keys() {
    element("h2", "Keys that were trusted");
    element(
        "p",
        "The result is only as good as these keys. Each should have come from its participant, and"
            + " not with the archive.");
    open("table");
    row("th", "Participant", "Key's id", "Type", "Trusted");
    for (GivenKey given : keys) {
      row(
          "td",
          given.origin(),
          given.key().id().toString(),
          given.key().algorithm(),
          given.onlyBefore().map(time -> "before " + TIME.format(time)).orElse("unless revoked"));
    }
    close("table");
  }

  private void verdict(AuditReport report, String headline, String meaning) {
    open("section class=" + report.verdict());
    element("h2", headline);
    element("p", meaning);
    close("section");
  }

  private void fact(String name, String value) {
    element("dt", name);
    element("dd", value);
  }

  private void list(String heading, List<String> items) {
    element("h2", heading);
    open("ul");
    items.forEach(item -> element("li", item));
    close("ul");
  }

  private void row(String cell, String... texts) {
    open("tr");
    for (String text : texts) {
      element(cell, text);
    }
    close("tr");
  }

  private void element(String tag, String text) {
    open(tag);
    page.append(HtmlEscapers.htmlEscaper().escape(Text.printable(text)));
    close(tag);
  }

  private void open(String tag) {
    page.append('<').append(tag).append('>');
  }

  private void close(String tag) {
    page.append("</").append(tag).append(">\n");
  }
}
