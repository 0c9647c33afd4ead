package org.splicesig.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.splicesig.history.Archives.writeAll;
import static org.splicesig.history.Author.NOON;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.splicesig.SignedMessage;

/** The exporter does what it likes with the lines, and signs the result with its true key. */
class DishonestExporterTest {
  private static final Pattern SEQUENCE_LINE = Pattern.compile("\"(text|leaf)\":\"[^\"]*\"}$");

  private final Author a = Author.named("a.example");
  private final Author b = Author.named("b.example");
  private final Author c = Author.named("c.example");
  private final Audit audit = Archives.trusting(a, b, c);
  private final List<SaltedMessage> ofA = a.write(5);
  private final List<String> honest = history(ofA);
  private final Map<String, AuditReport.Part> truth =
      ((AuditReport.Genuine) report(honest)).origins();

  DishonestExporterTest() throws IOException {}

  /** Line 1 has keys, 2 to 4 and 7 to 8 are a's messages, and 6 and 10 are its seals. */
  private List<String> history(List<SaltedMessage> sent) throws IOException {
    List<SaltedMessage> ofC = c.write(2);
    return Archives.lines(
        b,
        archive -> {
          archive.keys(Archives.document(Author.named(a.origin()), "retired", a));
          writeAll(archive, a, sent.subList(0, 3));
          archive.message(c.origin(), ofC.get(0));
          archive.seal(a.seal(sent.subList(0, 3), NOON.minusSeconds(60)), null);
          archive.leaf(a.origin(), sent.get(3).leafHash());
          archive.message(a.origin(), sent.get(4));
          archive.message(c.origin(), ofC.get(1));
          archive.seal(a.seal(sent, NOON), null);
          archive.seal(c.seal(ofC, NOON), null);
        });
  }

  private AuditReport report(List<String> lines) {
    return Archives.check(audit, Archives.signed(b, lines));
  }

  private List<String> edited(Consumer<List<String>> edit) {
    List<String> lines = new ArrayList<>(honest);
    edit.accept(lines);
    return lines;
  }

  private String outcome(Consumer<List<String>> edit) {
    return Archives.outcome(audit, Archives.signed(b, edited(edit)));
  }

  /** Returns whether the edit passes, which it may only if it left every sequence as it was. */
  private boolean passes(Consumer<List<String>> edit) {
    List<String> lines = edited(edit);
    if (!(report(lines) instanceof AuditReport.Genuine report)) {
      return false;
    }
    assertThat(report.origins()).isEqualTo(truth);
    assertThat(lines.get(0)).isEqualTo(honest.get(0));
    assertThat(sequences(lines)).isEqualTo(sequences(honest));
    return true;
  }

  /** Returns the lines of a's sequence, and then the others. */
  private static List<String> sequences(List<String> lines) {
    return lines.stream()
        .filter(SEQUENCE_LINE.asPredicate())
        .sorted((x, y) -> Boolean.compare(y.contains("a.example"), x.contains("a.example")))
        .toList();
  }

  @Test
  void onlyTheKeysAndAnEarlierSealCanBeDroppedAndOnlyASealDoubled() {
    for (int i = 0; i < honest.size(); i++) {
      int at = i;
      assertThat(passes(lines -> lines.remove(at))).as("%s", at).isEqualTo(at == 1 || at == 6);
      assertThat(passes(lines -> lines.add(at, lines.get(at))))
          .as("%s", at)
          .isEqualTo(honest.get(at).startsWith("{\"seal\""));
    }
  }

  @Test
  void aLineCanMoveOnlyPastOtherOriginsLines() {
    for (int i = 0; i < honest.size(); i++) {
      for (int j = 0; j < honest.size(); j++) {
        int from = i;
        int to = j;
        List<String> passed = honest.subList(Math.min(from, to), Math.max(from, to) + 1);
        String origin = honest.get(from).contains("a.example") ? "a.example" : "c.example";
        boolean allowed =
            from == to
                || (Math.min(from, to) > 0
                    && passed.stream().filter(line -> line.contains(origin)).count() == 1);
        assertThat(passes(lines -> lines.add(to, lines.remove(from))))
            .as("%s to %s", from, to)
            .isEqualTo(allowed);
        passes(lines -> lines.add(to, lines.get(from)));
      }
    }
  }

  @Test
  void noCharacterOfAMessageOrOfTheFirstLineCanChange() {
    for (int i = 0; i < honest.size(); i++) {
      int at = i;
      // Of a seal's long line every fifth character is enough, and quicker.
      int step = honest.get(at).startsWith("{\"seal\"") ? 5 : 1;
      for (int place = 0; place < honest.get(at).length(); place += step) {
        char[] changed = honest.get(at).toCharArray();
        changed[place] = (char) (changed[place] ^ 1);
        if (passes(lines -> lines.set(at, new String(changed)))) {
          // A changed key id makes the earlier seal one that does not count.
          assertThat(at).isIn(1, 6);
        }
      }
    }
  }

  @Test
  void noMessageOrSealCanComeFromAnotherArchiveOfTheSameTexts() throws IOException {
    for (String foreign : history(a.write(5)).subList(2, honest.size())) {
      for (int i = 0; i < honest.size(); i++) {
        int at = i;
        assertThat(passes(lines -> lines.set(at, foreign))).isFalse();
        assertThat(passes(lines -> lines.add(at + 1, foreign))).isFalse();
      }
    }
  }

  @Test
  void whatItMayLeaveOutShowsInTheReport() throws IOException {
    var withoutC = edited(lines -> lines.removeIf(line -> line.contains("c.example")));
    assertThat(((AuditReport.Genuine) report(withoutC)).origins()).containsOnlyKeys("a.example");

    var earlier =
        edited(lines -> lines.removeAll(List.of(honest.get(7), honest.get(8), honest.get(10))));
    assertThat(partOfA(earlier).sealed().orElseThrow().seal())
        .extracting(Seal::size, Seal::time)
        .containsExactly(3L, NOON.minusSeconds(60));

    String bare = line(archive -> archive.leaf(a.origin(), ofA.get(0).leafHash()));
    assertThat(partOfA(edited(lines -> lines.set(2, bare))).erased()).isEqualTo(2);
  }

  private AuditReport.Part partOfA(List<String> lines) {
    return ((AuditReport.Genuine) report(lines)).origins().get(a.origin());
  }

  private String line(Archives.Contents one) throws IOException {
    return Archives.lines(b, one).get(1);
  }

  @Test
  void aTextCannotRideOnALineThatDoesNotHashIt() {
    for (int at : new int[] {0, 1, 2, 7, 10}) {
      for (String body : List.of("\"text\":\"pay 99\"", "\"data\":\"AA==\"")) {
        assertThat(outcome(lines -> lines.set(at, "{" + body + "," + lines.get(at).substring(1))))
            .containsAnyOf("cannot have both", "appears twice");
      }
    }
    String note = "{\"received_at\":1,\"timestamp\":2,";
    assertThat(outcome(lines -> lines.replaceAll(line -> note + line.substring(1))))
        .isEqualTo("sealed");
  }

  @Test
  void aSealOfItsOwnMakingNeitherDatesTheSequenceNorAccusesTheOrigin() throws IOException {
    Author forger = Author.named(a.origin());
    SignedMessage late = forger.seal(ofA, NOON.plusSeconds(3600));
    String lateSeal = line(archive -> archive.seal(late, null));
    assertThat(passes(lines -> lines.add(lateSeal))).isTrue();

    // Nor can its time pass off the origin's newest seal as a branch.
    SignedMessage newest = a.seal(a.write(9), NOON.plusSeconds(60));
    String asBranch = line(archive -> archive.branch(newest, null));
    assertThat(outcome(lines -> lines.addAll(List.of(lateSeal, asBranch))))
        .contains("a later and longer seal");

    String forged = line(archive -> archive.branch(forger.seal(a.write(5), NOON), null));
    assertThat(partOfA(edited(lines -> lines.add(forged))))
        .extracting(AuditReport.Part::branches, AuditReport.Part::ignoredBranches)
        .containsExactly(0L, 1L);
  }

  @Test
  void anEarlierSealOfTheSameHistoryIsABranchNowhere() throws IOException {
    SignedMessage shorter = a.seal(ofA.subList(0, 4), NOON.minusSeconds(61));
    String asBranch = line(archive -> archive.branch(shorter, null));
    for (int i = 0; i <= honest.size(); i++) {
      int at = i;
      assertThat(outcome(lines -> lines.add(at, asBranch))).startsWith("line ");
    }
  }

  @Test
  void aTrueBranchStandsWhereTheSequenceHasItsSize() throws IOException {
    String branch = line(archive -> archive.branch(a.seal(a.write(2), NOON), null));
    assertThat(outcome(lines -> lines.add(4, branch))).isEqualTo("unsealed");
    assertThat(outcome(lines -> lines.add(5, branch))).contains("does not stand where");
    assertThat(outcome(lines -> lines.add(3, branch))).contains("must follow a seal that counts");
  }
}
