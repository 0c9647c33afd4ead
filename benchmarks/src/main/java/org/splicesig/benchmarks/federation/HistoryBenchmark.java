package org.splicesig.benchmarks.federation;

import static java.util.Objects.requireNonNull;
import static org.splicesig.benchmarks.gateway.Part.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Random;
import org.splicesig.benchmarks.chat.Chat;
import org.splicesig.benchmarks.chat.MadeUpText;
import org.splicesig.benchmarks.gateway.Part;

/** Measures what sealed history costs. The arguments name the parts to run; none is all. */
public final class HistoryBenchmark {
  /** The shortest conversation that the targets are for, and so the dearest. */
  private static final int LENGTH = 1000;

  private static final int GENERATED_CONVERSATIONS = 24;

  private HistoryBenchmark() {}

  public static void main(String[] arguments) throws IOException, InterruptedException {
    Map<String, Part> parts = new LinkedHashMap<>();
    parts.put("chat", () -> ChatBenchmark.measure(chat()));
    parts.put("export", ExportBenchmark::measure);
    parts.put("reseal", ResealBenchmark::measure);
    parts.put("cost", () -> SealingCostBenchmark.measure(path("baseline")));
    Part.run("benchmarks/history", parts, arguments);
  }

  private static Chat chat() throws IOException {
    var random = new Random(1);
    var words = new MadeUpText(random);
    Path trace = path("trace");
    if (Files.exists(trace)) {
      return Chat.read(trace, words).cutTo(LENGTH);
    }
    report("there is no %s, so the chat is generated", trace);
    return Chat.generate(GENERATED_CONVERSATIONS, LENGTH, words, random);
  }

  private static Path path(String property) {
    return Path.of(requireNonNull(System.getProperty(property), "-D" + property + " is not set"));
  }
}
