package hosts;

import java.util.Objects;
import java.util.concurrent.Callable;

/** The programs' assertions. They use no library, so that none is added to what is tried. */
final class Expect {
  private Expect() {}

  static void equal(Object expected, Object actual) {
    if (!Objects.equals(expected, actual)) {
      throw new AssertionError("expected " + expected + ", but got " + actual);
    }
  }

  /** The outermost failure must have the words, since that is the one that a user reads. */
  static void refusal(String words, Callable<?> call) {
    try {
      call.call();
    } catch (Exception | LinkageError e) {
      if (String.valueOf(e.getMessage()).contains(words)) {
        return;
      }
      throw new AssertionError("expected a refusal with: " + words, e);
    }
    throw new AssertionError("expected a refusal with: " + words);
  }

  /** Waits for as long as it takes. The script ends a program that hangs. */
  static void eventually(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(50);
    }
  }
}
