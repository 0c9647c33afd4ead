package org.splicesig.benchmarks.chat;

import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Text in ASCII. As in a language, the nth commonest word comes 1/n as often as the first. */
public final class MadeUpText {
  private static final int VOCABULARY = 5000;
  private static final int MAX_WORDS = 29;

  private final Random random;
  private final List<String> words;

  public MadeUpText(Random random) {
    this.random = random;
    words = Stream.generate(this::coin).limit(VOCABULARY).toList();
  }

  private String coin() {
    var word = new StringBuilder();
    random.ints(2 + random.nextInt(6), 'a', 'z' + 1).forEach(word::appendCodePoint);
    return word.toString();
  }

  private String word() {
    return words.get((int) Math.pow(VOCABULARY, random.nextDouble()) - 1);
  }

  /** Returns about 83 bytes on average. */
  public String sentence() {
    return Stream.generate(this::word)
        .limit(1 + random.nextInt(MAX_WORDS))
        .collect(Collectors.joining(" "));
  }

  public String ofLength(int bytes) {
    var text = new StringBuilder();
    while (text.length() < bytes) {
      text.append(word()).append(' ');
    }
    return text.substring(0, bytes);
  }
}
