package org.splicesig.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;
import static org.splicesig.fuzz.Checks.unlessMalformed;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Optional;
import org.splicesig.MessageJson;
import org.splicesig.Outgoing;
import org.splicesig.cli.lines.JsonLines;
import org.splicesig.cli.lines.LineReader;
import org.splicesig.internal.format.Utf16;

/** The command's two readers of lines, against a plain split. */
final class LinesTarget implements Target {
  /**
   * Stands for nearly a buffer of spaces, so that short inputs reach the streaming of long lines.
   */
  private static final char FILLER = '~';

  private static final int BUFFER = 1 << 17;
  private static final int LIMIT = BUFFER + 8;
  private static final String BYTE_ORDER_MARK = "\u00ef\u00bb\u00bf";

  private final MessageJson json = MessageJson.reader(300);

  @Override
  public List<byte[]> seeds() {
    return List.of(
        Input.seed("\uFEFF{\"text\":\"a\"}\r\n\n \t\n{\"data\":\"AA==\"}", 0),
        Input.seed("one\r\n~{\"text\":\"é\"}\r\ntwo\r", 8),
        Input.seed("~\r\n{\"text\":1~}\n{\"text\":\"\"}\n", 1));
  }

  @Override
  public boolean run(Input input) throws IOException {
    String spaces = " ".repeat(BUFFER - input.below(32));
    String text =
        String.join(
            spaces, Splitter.on(FILLER).limit(3).split(new String(input.rest(), ISO_8859_1)));
    List<String> lines = Splitter.on('\n').splitToList(text);
    try (LineReader reader = open(text)) {
      for (int i = 0; i < lines.size(); i++) {
        boolean last = i == lines.size() - 1;
        String line = lines.get(i);
        if (last && line.isEmpty()) {
          break;
        }
        String expected =
            !last && line.endsWith("\r") ? line.substring(0, line.length() - 1) : line;
        require(reader.next() && reader.number() == i + 1, "no line is lost");
        Optional<String> actual =
            unlessMalformed(() -> new String(reader.bytes(LIMIT), ISO_8859_1));
        require(
            actual.equals(Optional.of(expected).filter(it -> it.length() <= LIMIT)),
            "a line is its bytes");
      }
      require(!reader.next(), "no line is made up");
    }
    return readJson(text, lines);
  }

  private boolean readJson(String text, List<String> lines) throws IOException {
    if (Utf16.startsText(ByteBuffer.wrap(lines.get(0).getBytes(ISO_8859_1)))) {
      return false; // Such input is refused as a whole.
    }
    boolean accepted = false;
    try (LineReader reader = open(text)) {
      var messages = new JsonLines(reader, 300);
      for (int i = 0; i < lines.size(); i++) {
        String line = lines.get(i).substring(lines.get(i).startsWith(BYTE_ORDER_MARK) ? 3 : 0);
        if (CharMatcher.anyOf(" \t\r").matchesAllOf(line)) {
          continue;
        }
        require(messages.next() && reader.number() == i + 1, "only blank lines are passed over");
        Optional<Outgoing> actual = unlessMalformed(() -> messages.outgoing(""));
        requireEqual(
            unlessMalformed(
                () -> json.parseOutgoing(line.getBytes(ISO_8859_1), 0, line.length(), "")),
            actual,
            "a line reads as it would alone");
        accepted |= actual.isPresent();
      }
      require(!messages.next(), "no message is made up");
    }
    return accepted;
  }

  private static LineReader open(String text) {
    return LineReader.of(new ByteArrayInputStream(text.getBytes(ISO_8859_1)), "input");
  }
}
