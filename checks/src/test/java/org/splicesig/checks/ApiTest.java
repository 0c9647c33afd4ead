package org.splicesig.checks;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.splicesig.checks.Sources.Source;

/** Shows what the lists of the API notice. */
class ApiTest {
  @TempDir Path directory;

  @Test
  void aChangeThatBreaksUsersTakesALineAwayAndNoOtherDoes() throws Exception {
    List<List<String>> breaking =
        List.of(
            List.of("class T { public void a() {} }", "class T { void a() {} }"),
            List.of("class T { protected void a() {} }", "class T {}"),
            List.of("class T { public T(int a) {} }", "class T { public T(long a) {} }"),
            List.of("class T {}", "final class T {}"),
            List.of("class T extends Exception {}", "class T extends Error {}"),
            List.of("interface T { void a(); }", "interface T { void a(); void b(); }"),
            List.of("interface T { default void a() {} }", "interface T { void a(); }"),
            List.of("interface T {}", "interface T extends Runnable {}"),
            List.of("interface T {}", "sealed interface T { record A() implements T {} }"),
            List.of("interface T { void a(); }", "interface T { void a() throws Exception; }"),
            List.of("interface T { Class<String> a(); }", "interface T { Class<Long> a(); }"),
            List.of("interface T { int A = 1; }", "interface T { int A = 2; }"),
            List.of("enum T { A, B }", "enum T { A }"),
            List.of("record T(int a, int b) {}", "record T(int b, int a) {}"),
            List.of(
                "sealed interface T { enum A implements T {} }",
                "sealed interface T { enum A implements T {} enum B implements T {} }"));
    List<List<String>> harmless =
        List.of(
            List.of("final class T {}", "class T implements Cloneable { public void a() {} }"),
            List.of("interface T {}", "interface T { default void a() {} }"),
            List.of("enum T { A }", "enum T { A, B }"),
            List.of(
                "sealed interface T {} record A() implements T {}",
                "sealed interface T { int a(); } record A(int a) implements T {}"));
    List<String> texts = new ArrayList<>();
    breaking.forEach(texts::addAll);
    harmless.forEach(texts::addAll);

    List<Api> apis = compile(texts);

    for (int i = 0; i < texts.size(); i += 2) {
      assertThat(lines(apis.get(i + 1)).containsAll(lines(apis.get(i))))
          .as("%s to %s", texts.get(i), texts.get(i + 1))
          .isEqualTo(i >= 2 * breaking.size());
    }
  }

  @Test
  void onlyWhatTheDocsShowIsPromised() {
    String page =
        "Call `Queue.builder()`, not hidden.\n```java\nb.start();\n```\n```sh\nOther stop\n```";
    List<String> promised =
        List.of(
            "org.splicesig.Queue is an interface",
            "org.splicesig.Queue#builder(): Queue.Builder [static]",
            "org.splicesig.Queue.Builder#start(): Queue");
    Set<String> all = new HashSet<>(promised);
    all.addAll(
        List.of(
            "org.splicesig.Queue#hidden(): Other",
            "org.splicesig.Queue.Builder#stop(): void",
            "org.splicesig.Queue.Stats#start(): long",
            "org.splicesig.Other#start(): void"));

    assertThat(new Shown(Shown.words(Shown.javaIn(page))).filter(all)).hasSameElementsAs(promised);
  }

  private static List<String> lines(Api api) {
    return api.lines().stream().map(line -> line.replaceFirst("^[a-z.]+\\d+", "")).toList();
  }

  /** Each text is a public type {@code T}, and gets a package of its own. */
  private List<Api> compile(List<String> texts) throws Exception {
    List<Source> sources = new ArrayList<>();
    for (String text : texts) {
      sources.add(new Source("org.splicesig.v" + sources.size() + ".T", "public " + text));
    }
    var loader =
        new URLClassLoader(new URL[] {Sources.compile(directory, sources).toUri().toURL()});
    List<Api> apis = new ArrayList<>();
    for (Source source : sources) {
      Class<?> type = loader.loadClass(source.name());
      apis.add(new Api(List.of(type.getNestMembers()), Set.of(type.getPackageName())));
    }
    return apis;
  }
}
