package org.splicesig.checks;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;
import static org.splicesig.checks.Layers.ARITHMETIC;
import static org.splicesig.checks.Layers.AWS_SDK;
import static org.splicesig.checks.Layers.CLIENT_LIBRARIES;
import static org.splicesig.checks.Layers.COMMAND;
import static org.splicesig.checks.Layers.ENGINES;
import static org.splicesig.checks.Layers.FEDERATION_ORDER;
import static org.splicesig.checks.Layers.KNOWN_MODULES;
import static org.splicesig.checks.Layers.MODULE_ORDER;
import static org.splicesig.checks.Layers.NODE;
import static org.splicesig.checks.Layers.NO_CYCLES;
import static org.splicesig.checks.Layers.NO_FOREIGN_INTERNALS;
import static org.splicesig.checks.Layers.PROTOCOL;
import static org.splicesig.checks.Layers.STORE;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.lang.ArchRule;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.checks.Sources.Source;

class LayersTest {
  /** A statement that breaks {@code rule} if it stands in a package below {@code org.splicesig}. */
  private record Breach(ArchRule rule, String where, String statement) {
    Source source(int number) {
      String name = "Breach" + number + "_";
      return new Source(
          "org.splicesig." + where + "." + name,
          "class " + name + " { void run() throws Exception { " + statement + "; } }");
    }
  }

  private static final String PROTOCOL_PACKAGE = "federation.internal.link.protocol";

  private final List<Breach> breaches =
      List.of(
          new Breach(KNOWN_MODULES, "other", ""),
          new Breach(MODULE_ORDER, "json", "org.splicesig.splice.SigningMode.values()"),
          new Breach(MODULE_ORDER, "gateway.server", "org.splicesig.kafka.KafkaSettings.of(null)"),
          new Breach(MODULE_ORDER, "schemes.flow", "Object o = org.splicesig.schemes.Scra.class"),
          new Breach(MODULE_ORDER, "kafka", "Object o = org.splicesig.schemes.Scra.class"),
          new Breach(MODULE_ORDER, "gateway", "Object o = org.splicesig.federation.Node.class"),
          new Breach(NO_FOREIGN_INTERNALS, "splice", "new org.splicesig.internal.tree.Hasher()"),
          new Breach(
              FEDERATION_ORDER,
              "federation.model",
              "Object o = org.splicesig.federation.Node.class"),
          new Breach(
              FEDERATION_ORDER,
              "federation.internal.send",
              "Object o = org.splicesig.federation.internal.store.jdbc.JdbcStore.class"),
          new Breach(FEDERATION_ORDER, "federation.other", ""),
          new Breach(NODE, "federation", "java.net.http.HttpClient.newHttpClient()"),
          new Breach(NODE, "federation.transport", "io.netty.buffer.Unpooled.buffer()"),
          new Breach(NODE, "federation", "Object o = org.tomlj.Toml.class"),
          new Breach(STORE, "federation.internal.store", "new java.sql.SQLException()"),
          new Breach(CLIENT_LIBRARIES, "gateway", "io.netty.buffer.Unpooled.buffer()"),
          new Breach(CLIENT_LIBRARIES, "gateway", "new org.sqlite.SQLiteConfig()"),
          new Breach(AWS_SDK, "kms", "software.amazon.awssdk.regions.Region.of(null)"),
          new Breach(ARITHMETIC, "internal.tree", "new Thread()"),
          new Breach(ARITHMETIC, "internal.tree", "java.util.List.of().parallelStream()"),
          new Breach(ARITHMETIC, "internal.format", "java.time.Instant.now()"),
          new Breach(ARITHMETIC, "internal.value", "new java.security.SecureRandom()"),
          new Breach(ARITHMETIC, "splice.internal", "System.out.println()"),
          new Breach(ENGINES, "internal.sign", "java.util.concurrent.ForkJoinPool.commonPool()"),
          new Breach(ENGINES, "internal.sign", "synchronized (this) {}"),
          new Breach(ENGINES, "internal.sign", "class Inner { synchronized void run() {} }"),
          new Breach(ENGINES, "internal.verify", "new java.util.concurrent.locks.ReentrantLock()"),
          new Breach(ENGINES, "internal.verify", "Runnable clock = System::nanoTime"),
          new Breach(PROTOCOL, PROTOCOL_PACKAGE, "Thread.sleep(1)"),
          new Breach(PROTOCOL, PROTOCOL_PACKAGE, "System.currentTimeMillis()"),
          new Breach(PROTOCOL, PROTOCOL_PACKAGE, "new java.net.Socket()"),
          new Breach(PROTOCOL, PROTOCOL_PACKAGE, "java.sql.DriverManager.getDrivers()"),
          new Breach(COMMAND, "cli.sign", "java.security.Signature.getInstance(null)"),
          new Breach(COMMAND, "cli", "com.google.common.hash.Hashing.sha256()"));

  /** The rules come from the breaches, so there is none that was never seen to fail. */
  @TestFactory
  Stream<DynamicTest> theProductKeepsEachRule() {
    return breaches.stream()
        .map(Breach::rule)
        .distinct()
        .map(rule -> dynamicTest(rule.getDescription(), () -> rule.check(Product.BUILT.classes())));
  }

  @Test
  void eachRuleCanFail(@TempDir Path directory) throws IOException {
    List<Source> sources =
        IntStream.range(0, breaches.size()).mapToObj(i -> breaches.get(i).source(i)).toList();
    JavaClasses bad = new ClassFileImporter().importPath(Sources.compile(directory, sources));

    for (int i = 0; i < breaches.size(); i++) {
      String name = sources.get(i).name();
      JavaClasses one = bad.that(describe(name, type -> type.getName().startsWith(name)));
      assertThat(breaches.get(i).rule().allowEmptyShould(true).evaluate(one).hasViolation())
          .as(breaches.get(i).statement())
          .isTrue();
    }
  }

  @Test
  void thePackagesHaveNoCycle() {
    NO_CYCLES.check(Product.BUILT.classes());
  }

  @Test
  void aCycleIsFound(@TempDir Path directory) throws IOException {
    List<Source> sources =
        List.of(
            new Source(
                "org.splicesig.internal.a.A", "public class A { org.splicesig.internal.b.B b; }"),
            new Source(
                "org.splicesig.internal.b.B", "public class B { org.splicesig.internal.a.A a; }"));
    JavaClasses bad = new ClassFileImporter().importPath(Sources.compile(directory, sources));

    assertThat(NO_CYCLES.evaluate(bad).hasViolation()).isTrue();
  }

  @Test
  void noTwoClassesHaveOneName() {
    assertThat(
            Product.BUILT.classes().stream()
                .filter(JavaClass::isTopLevelClass)
                .map(JavaClass::getSimpleName)
                .filter(name -> !name.endsWith("-info")))
        .doesNotHaveDuplicates();
  }

  @Test
  void everyRunnerThatIsExcusedExists() {
    assertThat(Layers.RUNNERS).allMatch(Product.BUILT.classes()::contain);
  }
}
