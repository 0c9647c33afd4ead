package org.splicesig.internal.run;

/**
 * Makes a thread whose stack is nearly full overflow before it begins work that could not be
 * finished or undone. A future whose completion overflows, for one, loses a dependent stage.
 */
final class StackRoom {
  /** At least 4 kB once compiled, for about half a microsecond. */
  private static final int FRAMES = 256;

  private StackRoom() {}

  /** Returns if a few dozen nested calls will fit, and else throws {@link StackOverflowError}. */
  static void require() {
    descend(FRAMES);
  }

  private static void descend(int frames) {
    if (frames > 0) {
      descend(frames - 1);
    }
  }
}
