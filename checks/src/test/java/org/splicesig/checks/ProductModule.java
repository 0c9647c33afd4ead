package org.splicesig.checks;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;

import com.tngtech.archunit.base.DescribedPredicate;
import com.tngtech.archunit.core.domain.JavaClass;
import java.util.List;
import java.util.stream.Stream;

/** The modules, each with its packages and the other modules that it may use. */
@SuppressWarnings("ImmutableEnumChecker") // Never changed, and used by these tests alone.
enum ProductModule {
  CORE(List.of("", ".history", ".json", ".spi", ".internal..")),
  SPLICE(List.of(".splice.."), CORE),
  FEDERATION(List.of(".federation.."), CORE, SPLICE),
  CLIENT(List.of(".gateway"), CORE),
  KMS(List.of(".kms.."), CORE),
  NETTY_TRANSPORT(List.of(".gateway.*..", ".netty.."), CORE, SPLICE, FEDERATION, CLIENT, KMS),
  FLOWS(List.of(".schemes.flow.."), CORE),
  SCHEMES(
      List.of(".schemes", ".schemes.internal..", ".schemes.measure", ".schemes.progressive"),
      CORE,
      SPLICE),
  NATIVE(List.of(".nativecrypto.."), CORE),
  KAFKA(List.of(".kafka.."), CORE, SPLICE),
  SPRING_BOOT(List.of(".spring.."), CORE, SPLICE, FEDERATION, NETTY_TRANSPORT),
  TRACE_SIM(List.of(".sim.."), CORE, SPLICE, CLIENT, SCHEMES),
  CLI(
      List.of(".cli.."),
      CORE,
      SPLICE,
      FEDERATION,
      CLIENT,
      NETTY_TRANSPORT,
      FLOWS,
      SCHEMES,
      KAFKA,
      TRACE_SIM),
  BENCHMARKS(
      List.of(".benchmarks.."), CORE, SPLICE, FEDERATION, CLIENT, NETTY_TRANSPORT, FLOWS, SCHEMES);

  final DescribedPredicate<JavaClass> classes;
  final List<ProductModule> uses;

  /** Takes ArchUnit's patterns for what follows {@code org.splicesig} in its packages' names. */
  ProductModule(List<String> packages, ProductModule... uses) {
    String[] names = packages.stream().map(name -> "org.splicesig" + name).toArray(String[]::new);
    this.classes = resideInAnyPackage(names).as(name());
    this.uses = List.of(uses);
  }

  static DescribedPredicate<JavaClass> anyOf(Stream<ProductModule> modules) {
    return DescribedPredicate.or(modules.map(module -> module.classes).toList());
  }
}
