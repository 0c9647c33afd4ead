package org.splicesig.gateway.internal.server;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.InstantSource;
import java.util.Map;
import java.util.concurrent.ThreadFactory;
import java.util.function.UnaryOperator;
import org.splicesig.SigningKey;
import org.splicesig.gateway.internal.store.Database;

/**
 * What a gateway takes from outside its directory, so that tests can break it.
 *
 * @param environment where a key's password or PIN is looked up
 * @param keys what every key passes through
 * @param clock the time of day, which only retention uses
 * @param linkThreads makes the threads that dial, run links and write what is sent
 */
public record Surroundings(
    Map<String, String> environment,
    UnaryOperator<SigningKey> keys,
    InstantSource clock,
    Database.Disk disk,
    ThreadFactory linkThreads) {
  public Surroundings(
      Map<String, String> environment,
      UnaryOperator<SigningKey> keys,
      InstantSource clock,
      Database.Disk disk) {
    this(environment, keys, clock, disk, new DefaultThreadFactory("splicesig-link", true));
  }

  public static Surroundings real(Map<String, String> environment) {
    return new Surroundings(
        Map.copyOf(environment), key -> key, InstantSource.system(), Database.Disk.REAL);
  }
}
