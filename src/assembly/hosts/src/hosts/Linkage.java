package hosts;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.zip.ZipFile;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassVisitor;
import org.objectweb.asm.FieldVisitor;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;

/**
 * Looks on the class path for each class, method and field that splicesig's jars name. So it finds
 * what a library lacks on the paths that no exercise takes, too.
 */
final class Linkage {
  // The tags of the constant pool's entries, from section 4.4 of the JVM's specification.
  private static final int CLASS = 7;
  private static final int FIELD = 9;
  private static final int METHOD = 10;
  private static final int INTERFACE_METHOD = 11;

  private record Shape(List<String> parents, Set<String> members) {}

  private final Map<String, Optional<Shape>> shapes = new HashMap<>();
  private final Set<String> missing = new TreeSet<>();

  /** Returns a line "user needs name" for each name that is not found. */
  static Set<String> missing() throws IOException {
    var linkage = new Linkage();
    int classes = 0;
    for (String jar : System.getProperty("java.class.path").split(":")) {
      if (Path.of(jar).getFileName().toString().startsWith("splicesig-")) {
        try (var zip = new ZipFile(jar)) {
          for (var entry : Collections.list(zip.entries())) {
            if (entry.getName().endsWith(".class")) {
              linkage.scan(new ClassReader(zip.getInputStream(entry)));
              classes++;
            }
          }
        }
      }
    }
    if (classes == 0) {
      throw new AssertionError("no jar of splicesig is on the class path");
    }
    return linkage.missing;
  }

  private void scan(ClassReader user) {
    var buffer = new char[user.getMaxStringLength()];
    for (int i = 1; i < user.getItemCount(); i++) {
      int at = user.getItem(i);
      int tag = at == 0 ? 0 : user.readByte(at - 1);
      if (tag == CLASS) {
        String name = user.readUTF8(at, buffer);
        if (isChecked(name) && shape(name).isEmpty()) {
          missing.add(user.getClassName() + " needs " + name);
        }
      } else if (tag == FIELD || tag == METHOD || tag == INTERFACE_METHOD) {
        String owner = user.readClass(at, buffer);
        int nameAndType = user.getItem(user.readUnsignedShort(at + 2));
        String member = user.readUTF8(nameAndType, buffer) + user.readUTF8(nameAndType + 2, buffer);
        if (isChecked(owner) && shape(owner).isPresent() && !has(owner, member)) {
          missing.add(user.getClassName() + " needs " + owner + "." + member);
        }
      }
    }
  }

  private static boolean isChecked(String name) {
    return !name.startsWith("[") && !name.startsWith("java/");
  }

  private boolean has(String owner, String member) {
    Shape shape = shape(owner).orElse(null);
    return shape != null
        && (shape.members.contains(member)
            || (!member.startsWith("<init>")
                && shape.parents.stream().anyMatch(parent -> has(parent, member))));
  }

  private Optional<Shape> shape(String name) {
    return shapes.computeIfAbsent(name, Linkage::read);
  }

  private static Optional<Shape> read(String name) {
    try (InputStream in = ClassLoader.getSystemResourceAsStream(name + ".class")) {
      if (in == null) {
        return Optional.empty();
      }
      var reader = new ClassReader(in);
      var shape = new Shape(new ArrayList<>(List.of(reader.getInterfaces())), new HashSet<>());
      Optional.ofNullable(reader.getSuperName()).ifPresent(shape.parents::add);
      reader.accept(
          new ClassVisitor(Opcodes.ASM9) {
            @Override
            public MethodVisitor visitMethod(
                int access, String member, String type, String generic, String[] thrown) {
              shape.members.add(member + type);
              return null;
            }

            @Override
            public FieldVisitor visitField(
                int access, String member, String type, String generic, Object value) {
              shape.members.add(member + type);
              return null;
            }
          },
          ClassReader.SKIP_CODE);
      return Optional.of(shape);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
