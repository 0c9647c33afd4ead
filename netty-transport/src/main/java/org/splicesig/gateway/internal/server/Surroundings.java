package org.splicesig.gateway.internal.server;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.federation.NodeBuilder;
import org.splicesig.gateway.internal.config.KeySource;

/**
 * What a gateway takes from outside its directory, so that tests can break it.
 *
 * @param environment where settings, and the passwords of a key and a database, are looked up
 * @param keys what every key passes through
 * @param node has the last word on the node's settings, and is given the store's file
 */
public record Surroundings(
    Map<String, String> environment,
    UnaryOperator<SigningKey> keys,
    BiConsumer<NodeBuilder, Path> node) {
  public static Surroundings real(Map<String, String> environment) {
    return new Surroundings(Map.copyOf(environment), key -> key, (node, store) -> {});
  }

  SigningKey open(KeySource source, VerifyingKey key) throws IOException {
    return keys.apply(source.open(key, environment));
  }
}
