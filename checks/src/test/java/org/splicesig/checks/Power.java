package org.splicesig.checks;

import static com.tngtech.archunit.lang.SimpleConditionEvent.violated;

import com.google.common.base.Splitter;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchCondition;
import com.tngtech.archunit.lang.ConditionEvents;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What a layer may be denied. Each is known by patterns for the names of types, and of members as
 * {@code Type#member}. Only direct use is seen, which is why the queues count as threads.
 */
enum Power {
  /** A {@code ThreadLocal} for scratch space is not one, nor an {@code Executor} passed in. */
  THREADS(
      "java.lang.Thread",
      "java.util.Timer",
      "java.util.concurrent.(Executors|ForkJoin.*|.*ThreadPoolExecutor|ThreadFactory)",
      "java.util.concurrent.*#(.*Async|delayedExecutor|orTimeout|completeOnTimeout|sleep)",
      "java.util.*#parallel.*",
      "org.splicesig.internal.*Queue"),
  /** The keyword {@code synchronized} counts too. */
  LOCKS(
      "java.util.concurrent.(locks..*|.*Blocking.*|Semaphore|CountDownLatch|CyclicBarrier|Phaser)",
      ".*#(wait|notify|notifyAll)"),
  CLOCK(
      "java.lang.System#(nanoTime|currentTimeMillis)",
      "java.time.*#(now|system.*)",
      "java.util.(Date|Calendar)",
      "com.google.common.base.Stopwatch"),
  RANDOMNESS(
      "java.(util|security).*Random.*", "java.lang.Math#random", "java.util.UUID#randomUUID"),
  /** Streams over memory are not I/O, nor are the exceptions that their parsers declare. */
  FILES(
      "java.io.(File.*|RandomAccessFile|Console)",
      "java.nio.file..*",
      "java.lang.(Process.*|System#(in|out|err))"),
  SOCKETS("java.net..*", "java.nio.channels..*", "io.netty..*"),
  /** Sockets and HTTP. A URL as a value is neither, nor is a lock on a file. */
  NETWORK(
      "java.net.(http..*|.*Socket.*|.*Connection)",
      "java.nio.channels..*(Socket|Datagram).*",
      "com.sun.net..*",
      "io.netty..*"),
  NETTY("io.netty..*"),
  TOML("org.tomlj..*"),
  SQL("javax?.sql..*", "org.sqlite..*", "org.splicesig.federation.internal.store..*"),
  CRYPTOGRAPHY(
      "java.security..*",
      "javax.crypto..*",
      "com.google.common.hash..*",
      "(org.bouncycastle|org.conscrypt|com.amazon.corretto)..*");

  // Never changed, and used by these tests alone.
  @SuppressWarnings("ImmutableEnumChecker")
  private final Pattern names;

  Power(String... names) {
    this.names = Pattern.compile(String.join("|", names));
  }

  static ArchCondition<JavaClass> haveNo(Power... powers) {
    return new ArchCondition<>("have none of " + List.of(powers)) {
      private List<JavaClass> all;

      @Override
      public void init(Collection<JavaClass> types) {
        all = List.copyOf(types);
      }

      @Override
      public void check(JavaClass type, ConditionEvents events) {
        for (Power power : powers) {
          power.report(type, events);
        }
      }

      @Override
      public void finish(ConditionEvents events) {
        if (List.of(powers).contains(LOCKS) && !all.isEmpty()) {
          reportSynchronized(all, events);
        }
      }
    };
  }

  private void report(JavaClass type, ConditionEvents events) {
    for (var use : type.getDirectDependenciesFromSelf()) {
      if (names.matcher(use.getTargetClass().getBaseComponentType().getName()).matches()) {
        events.add(violated(use, this + ": " + use.getDescription()));
      }
    }
    for (var use : type.getAccessesFromSelf()) {
      if (names.matcher(use.getTargetOwner().getName() + "#" + use.getName()).matches()) {
        events.add(violated(use, this + ": " + use.getDescription()));
      }
    }
  }

  /** ArchUnit does not see a synchronized block. Starting javap is slow, so it is done once. */
  private static void reportSynchronized(List<JavaClass> types, ConditionEvents events) {
    List<String> arguments = new ArrayList<>(List.of("-c", "-p", "-cp", "."));
    types.forEach(type -> arguments.add(type.getSource().orElseThrow().getUri().toString()));
    String listing = Sources.run("javap", arguments.toArray(String[]::new));
    for (String code : Splitter.on("Compiled from ").split(listing)) {
      if (code.contains(": monitorenter") || code.contains(" synchronized ")) {
        String file = code.lines().findFirst().orElseThrow();
        events.add(violated(file, LOCKS + ": " + file + " has synchronized code"));
      }
    }
  }
}
