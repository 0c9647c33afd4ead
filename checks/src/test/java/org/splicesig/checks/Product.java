package org.splicesig.checks;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.Location;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.module.ModuleDescriptor;
import java.net.URI;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;

/** The project's modules on the class path, and their classes. A new module is found by itself. */
record Product(List<ModuleDescriptor> modules, JavaClasses classes) {
  static final Product BUILT = read();

  private static Product read() {
    List<ModuleDescriptor> modules = new ArrayList<>();
    List<Location> locations = new ArrayList<>();
    try {
      for (URL url : Collections.list(ClassLoader.getSystemResources("module-info.class"))) {
        try (InputStream in = url.openStream()) {
          ModuleDescriptor module = ModuleDescriptor.read(in);
          // The command's jar names copies of the others in its manifest.
          if (module.name().startsWith("org.splicesig") && !modules.contains(module)) {
            modules.add(module);
            String root = url.toString().replace("module-info.class", "org/splicesig/");
            locations.add(Location.of(URI.create(root)));
          }
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    // The benchmarks are not a named module.
    locations.add(Location.of(ClassLoader.getSystemResource("org/splicesig/benchmarks/")));
    return new Product(modules, new ClassFileImporter().importLocations(locations));
  }

  /** Returns what {@code module} exports to everyone. */
  Api api(ModuleDescriptor module) {
    Set<String> own = exports(module);
    Set<String> all =
        modules.stream().flatMap(each -> exports(each).stream()).collect(Collectors.toSet());
    return new Api(
        classes.stream()
            .filter(type -> own.contains(type.getPackageName()))
            .<Class<?>>map(JavaClass::reflect)
            .toList(),
        all);
  }

  private static Set<String> exports(ModuleDescriptor module) {
    return module.exports().stream()
        .filter(export -> !export.isQualified())
        .map(ModuleDescriptor.Exports::source)
        .collect(Collectors.toSet());
  }
}
