package org.splicesig.checks;

import static com.tngtech.archunit.base.DescribedPredicate.describe;
import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.lang.conditions.ArchConditions.be;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static org.splicesig.checks.Power.CLOCK;
import static org.splicesig.checks.Power.CRYPTOGRAPHY;
import static org.splicesig.checks.Power.FILES;
import static org.splicesig.checks.Power.LOCKS;
import static org.splicesig.checks.Power.RANDOMNESS;
import static org.splicesig.checks.Power.SOCKETS;
import static org.splicesig.checks.Power.SQL;
import static org.splicesig.checks.Power.THREADS;
import static org.splicesig.checks.Power.haveNo;

import com.google.common.collect.ImmutableSet;
import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.lang.ArchRule;
import com.tngtech.archunit.lang.CompositeArchRule;
import java.util.ArrayList;
import java.util.List;

/** The rules of docs/architecture.md. A new class is under the rules of its package. */
final class Layers {
  /** The root package of each module after the core, lowest first. */
  private static final List<String> MODULES =
      List.of("splice", "nativecrypto", "schemes", "gateway", "kafka", "sim", "cli");

  /** The classes in the engines' packages that are not parts of an engine. */
  static final ImmutableSet<String> RUNNERS =
      ImmutableSet.of(
          "org.splicesig.internal.sign.RootCall",
          "org.splicesig.internal.sign.SignQueueBuilder",
          "org.splicesig.internal.sign.SigningQueue",
          "org.splicesig.internal.verify.KeyTable",
          "org.splicesig.internal.verify.VerifyQueueBuilder",
          "org.splicesig.internal.verify.VerifyingQueue");

  static final ArchRule KNOWN_MODULES = classes().should(be(upTo(MODULES.size())));

  static final ArchRule MODULE_ORDER = moduleOrder();

  /** The flows module has a package under this one, and is no research. */
  private static final DescribedPredicate<JavaClass> RESEARCH =
      resideInAnyPackage("org.splicesig.schemes..")
          .and(not(resideInAnyPackage("org.splicesig.schemes.flow..")));

  /** The benchmarks and the fuzzers use them too, but nothing depends on those. */
  static final ArchRule RESEARCH_SCHEMES =
      noClasses()
          .that(not(RESEARCH))
          .and()
          .resideOutsideOfPackages("org.splicesig.sim..", "org.splicesig.cli..")
          .should()
          .dependOnClassesThat(RESEARCH)
          .because("no server may take a research scheme");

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
          .resideInAPackage("org.splicesig.gateway.internal.protocol..")
          .should(haveNo(THREADS, CLOCK, FILES, SOCKETS, SQL))
          .because("a link's two ends are tested under seeded delays and failures");

  static final ArchRule COMMAND =
      classes()
          .that()
          .resideInAPackage("org.splicesig.cli..")
          .should(haveNo(CRYPTOGRAPHY))
          .because("the command is arguments and printing");

  private Layers() {}

  private static ArchRule moduleOrder() {
    List<ArchRule> rules = new ArrayList<>();
    for (int i = 0; i < MODULES.size(); i++) {
      rules.add(
          noClasses()
              .that(upTo(i))
              .should()
              .dependOnClassesThat()
              .resideInAPackage("org.splicesig." + MODULES.get(i) + ".."));
    }
    return CompositeArchRule.of(rules).as("a module depends only on those before it");
  }

  /** Returns the core and the first {@code count} modules after it. */
  private static DescribedPredicate<JavaClass> upTo(int count) {
    List<String> packages =
        new ArrayList<>(List.of("org.splicesig", "org.splicesig.json", "org.splicesig.internal.."));
    MODULES.subList(0, count).forEach(module -> packages.add("org.splicesig." + module + ".."));
    return resideInAnyPackage(packages.toArray(String[]::new));
  }

  private static String outermost(JavaClass type) {
    return type.getName().replaceFirst("\\$.*", "");
  }
}
