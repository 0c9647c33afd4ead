package org.splicesig.sim.internal.gateway;

import com.google.common.base.Strings;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.Arrays;
import org.splicesig.Message;
import org.splicesig.sim.internal.model.Post;

/**
 * Names a run's conversations, like {@code sim-k3f9z1-0002a}. Nothing of the trace is in a name.
 */
final class ConversationNames {
  /** Runs are numbered below this, in six digits of base 36. */
  static final int RUNS = Integer.MAX_VALUE;

  private final String prefix;
  private final Long2ObjectMap<String> names = new Long2ObjectOpenHashMap<>();

  ConversationNames(String tokenPrefix, int run) {
    prefix = tokenPrefix + "sim-" + digits(run, 6) + "-";
  }

  /** Returns what every name starts with. */
  String prefix() {
    return prefix;
  }

  int count() {
    return names.size();
  }

  /** Returns a post as a message of its size, in letters that a reader can show. */
  Message message(Post post) {
    byte[] body = new byte[post.bytes()];
    Arrays.fill(body, (byte) 'x');
    return Message.of(
        body, names.computeIfAbsent(post.room(), room -> prefix + digits(names.size(), 5)));
  }

  private static String digits(int number, int length) {
    return Strings.padStart(Integer.toString(number, Character.MAX_RADIX), length, '0');
  }
}
