package org.splicesig.checks;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import com.google.common.collect.Sets;
import java.io.IOException;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/** Holds each module to its list in {@code checks/api}. */
class ReleasedApiTest {
  private static final Path ROOT = Path.of(System.getProperty("splicesig.root"));
  private static final Path LISTS = ROOT.resolve("checks/api");

  @TestFactory
  Stream<DynamicTest> whatTheDocsShowKeepsWorking() throws IOException {
    SortedSet<String> all = new TreeSet<>();
    published().forEach(module -> all.addAll(Product.BUILT.api(module).lines()));
    Set<String> shown = Shown.read(ROOT).filter(all);
    return published().map(module -> dynamicTest(module.name(), () -> compare(module, shown)));
  }

  @Test
  void noModuleThatHasAListIsGone() throws IOException {
    try (Stream<Path> lists = Files.list(LISTS)) {
      assertThat(lists).isSubsetOf(published().map(ReleasedApiTest::list).toList());
    }
  }

  @Test
  void noInternalPackageIsExportedToEveryone() {
    assertThat(published().flatMap(module -> Product.BUILT.api(module).exported().stream()))
        .contains("org.splicesig")
        .noneMatch(name -> name.contains(".internal"));
  }

  private static void compare(ModuleDescriptor module, Set<String> shown) throws IOException {
    SortedSet<String> built = Product.BUILT.api(module).lines();
    module.requires().stream()
        .filter(needed -> needed.modifiers().contains(Requires.Modifier.TRANSITIVE))
        .forEach(needed -> built.add("requires transitive " + needed.name()));
    Path list = list(module);
    Set<String> released = new TreeSet<>(Files.exists(list) ? Files.readAllLines(list) : Set.of());

    assertThat(String.join("\n", Sets.difference(released, built)))
        .as("these promises of %s are broken", list)
        .isEmpty();
    built.removeIf(
        line -> !shown.contains(line) && !released.contains(line) && !line.startsWith("requires"));
    if (Boolean.getBoolean("splicesig.api.add")) {
      Files.writeString(list, String.join("\n", built) + "\n");
    } else {
      assertThat(String.join("\n", Sets.difference(built, released)))
          .as("the docs now show these; if they are meant to last, run checks/add-api")
          .isEmpty();
    }
  }

  private static Stream<ModuleDescriptor> published() {
    return Product.BUILT.modules().stream()
        .filter(module -> module.exports().stream().anyMatch(export -> !export.isQualified()));
  }

  private static Path list(ModuleDescriptor module) {
    return LISTS.resolve(module.name() + ".txt");
  }
}
