package org.splicesig.kafka.internal;

import static com.google.common.base.Preconditions.checkArgument;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A worker's topics. */
public record TopicRoute(String from, String to, @Nullable String rejected) {
  public TopicRoute {
    List<String> topics = topics(from, to, rejected);
    for (String topic : topics) {
      checkArgument(
          topic.matches("[A-Za-z0-9._-]{1,249}"),
          "'%s' is not a topic's name, which is 1 to 249 of a-z A-Z 0-9 . _ -",
          topic);
    }
    checkArgument(
        Set.copyOf(topics).size() == topics.size(),
        "the input, the output and the rejected topic must all differ, but they are %s",
        topics);
  }

  List<String> topics() {
    return topics(from, to, rejected);
  }

  private static List<String> topics(String from, String to, @Nullable String rejected) {
    return rejected == null ? List.of(from, to) : List.of(from, to, rejected);
  }
}
