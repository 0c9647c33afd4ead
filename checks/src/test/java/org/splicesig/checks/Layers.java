package org.splicesig.checks;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.splicesig.checks.Power.CLOCK;
import static org.splicesig.checks.Power.CRYPTOGRAPHY;
import static org.splicesig.checks.Power.FILES;
import static org.splicesig.checks.Power.LOCKS;
import static org.splicesig.checks.Power.NETTY;
import static org.splicesig.checks.Power.NETWORK;
import static org.splicesig.checks.Power.RANDOMNESS;
import static org.splicesig.checks.Power.SOCKETS;
import static org.splicesig.checks.Power.SQL;
import static org.splicesig.checks.Power.THREADS;
import static org.splicesig.checks.Power.TOML;
import static org.splicesig.checks.Power.haveNo;
import static org.splicesig.checks.ProductModule.CLIENT;
import static org.splicesig.checks.ProductModule.FEDERATION;
import static org.splicesig.checks.ProductModule.anyOf;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.ImmutableSet;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** The rules of docs/architecture.md. A new class is under the rules of its package. */
final class Layers {
  /** The packages below {@code org.splicesig.federation}, in the order that a message takes. */
  private static final ImmutableList<String> FEDERATION_PACKAGES =
      ImmutableList.of(
          ".model",
          ".transport",
          ".trust",
          ".internal.wire",
          ".internal.run",
          ".internal.store",
          ".internal.trust",
          ".internal.send",
          ".internal.link..",
          ".internal.verify",
          ".internal.read",
          ".internal.history",
          ".internal.store.jdbc",
          "");

  /** The API packages whose sealed types and factories must name the classes behind them. */
  private static final DescribedPredicate<JavaClass> FRONTS =
      resideInAnyPackage(
          "org.splicesig",
          "org.splicesig.spi",
          "org.splicesig.kafka",
          "org.splicesig.schemes.progressive");

  private static final DescribedPredicate<JavaClass> INTERNAL =
      resideInAnyPackage("org.splicesig..internal..");

  /** The classes in the engines' packages that are not parts of an engine. */
  static final ImmutableSet<String> RUNNERS =
      ImmutableSet.of(
          "org.splicesig.internal.sign.RootCall",
          "org.splicesig.internal.sign.SignQueueBuilder",
          "org.splicesig.internal.sign.SigningQueue",
          "org.splicesig.internal.verify.KeyTable",
          "org.splicesig.internal.verify.VerifyQueueBuilder",
          "org.splicesig.internal.verify.VerifyingQueue");

  static final ArchRule KNOWN_MODULES =
      classes().should(be(anyOf(Stream.of(ProductModule.values()))));

  /** This also keeps the research schemes out of every server. */
  static final ArchRule MODULE_ORDER =
      forEachModule(
          "a module uses only those that it is allowed",
          module -> anyOf(others(module).filter(other -> !module.uses.contains(other))));

  static final ArchRule NO_FOREIGN_INTERNALS =
      forEachModule(
          "no module uses another's internal classes", module -> INTERNAL.and(not(module.classes)));

  static final ArchRule NO_CYCLES =
      slices()
          .matching("org.(**)")
          .should()
          .beFreeOfCycles()
          .ignoreDependency(FRONTS, INTERNAL)
          // MessageJson is the short way to use that package, and users know it by this name.
          .ignoreDependency(
              name("org.splicesig.MessageJson"), resideInAnyPackage("org.splicesig.json"));

  static final ArchRule FEDERATION_ORDER = federationOrder();

  static final ArchRule NODE =
      classes()
          .that(FEDERATION.classes)
          .should(haveNo(NETWORK, TOML))
          .because("a server embeds it with a transport and settings of its own");

  static final ArchRule STORE =
      noClasses()
          .that(FEDERATION.classes)
          .and()
          .resideOutsideOfPackage("..store.jdbc")
          .should()
          .dependOnClassesThat()
          .resideInAnyPackage("java.sql..", "org.sqlite..")
          .because("the store speaks the domain's words");

  static final ArchRule CLIENT_LIBRARIES =
      classes()
          .that(CLIENT.classes)
          .should(haveNo(NETTY, SQL, TOML))
          .because("a client brings no part of a server");

  static final ArchRule AWS_SDK =
      noClasses()
          .that()
          .haveNameNotMatching("org\\.splicesig\\.kms\\.Aws.*")
          .should()
          .dependOnClassesThat()
          .resideInAPackage("software.amazon.awssdk..")
          .because("only a program with a key in AWS KMS has the SDK");

  static final ArchRule ARITHMETIC =
      classes()
          .that()
          .resideInAnyPackage(
              "org.splicesig.internal.tree..",
              "org.splicesig.internal.format..",
              "org.splicesig.internal.value..",
              "org.splicesig.splice.internal..")
          .should(haveNo(THREADS, LOCKS, CLOCK, RANDOMNESS, FILES, SOCKETS, SQL))
          .because("arithmetic gives the same answer wherever it runs");

  static final ArchRule ENGINES =
      classes()
          .that()
          .resideInAnyPackage("org.splicesig.internal.sign..", "org.splicesig.internal.verify..")
          .and(describe("are not runners", type -> !RUNNERS.contains(outermost(type))))
          .should(haveNo(THREADS, LOCKS, CLOCK, FILES, SOCKETS, SQL))
          .because("the simulator runs the same engines on a virtual clock");

  static final ArchRule PROTOCOL =
      classes()
          .that()
          .resideInAPackage("org.splicesig.federation.internal.link.protocol..")
          .should(haveNo(THREADS, CLOCK, FILES, SOCKETS, SQL))
          .because("a link's two ends are tested under seeded delays and failures");

  static final ArchRule COMMAND =
      classes()
          .that()
          .resideInAPackage("org.splicesig.cli..")
          .should(haveNo(CRYPTOGRAPHY))
          .because("the command is arguments and printing");

  private Layers() {}

  private static ArchRule forEachModule(
      String description, Function<ProductModule, DescribedPredicate<JavaClass>> forbidden) {
    List<ArchRule> rules = new ArrayList<>();
    for (ProductModule module : ProductModule.values()) {
      rules.add(
          noClasses().that(module.classes).should().dependOnClassesThat(forbidden.apply(module)));
    }
    return CompositeArchRule.of(rules).as(description);
  }

  private static Stream<ProductModule> others(ProductModule module) {
    return Stream.of(ProductModule.values()).filter(other -> other != module);
  }

  private static ArchRule federationOrder() {
    List<ArchRule> rules = new ArrayList<>();
    DescribedPredicate<JavaClass> allowed = not(FEDERATION.classes);
    for (String name : FEDERATION_PACKAGES) {
      DescribedPredicate<JavaClass> own = resideInAnyPackage("org.splicesig.federation" + name);
      allowed = allowed.or(own);
      rules.add(classes().that(own).should().onlyDependOnClassesThat(allowed));
    }
    rules.add(classes().that(FEDERATION.classes).should(be(allowed)));
    return CompositeArchRule.of(rules).as("a package of a node uses only those before it");
  }

  private static String outermost(JavaClass type) {
    return type.getName().replaceFirst("\\$.*", "");
  }
}
