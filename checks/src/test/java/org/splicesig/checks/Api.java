package org.splicesig.checks;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.ImmutableSet;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Member;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What users can compile against, as lines of text. Each line is one promise, so a change that
 * keeps their code working adds lines, and one that breaks it takes a line away.
 *
 * @param classes all the classes of some exported packages
 * @param exported every package that any module exports to everyone
 */
record Api(List<Class<?>> classes, Set<String> exported) {
  /**
   * Interfaces that are not sealed, but whose package's Javadoc tells users not to implement them.
   */
  static final ImmutableSet<String> NOT_FOR_IMPLEMENTING =
      ImmutableSet.of(
          "org.splicesig.Driven",
          "org.splicesig.SignQueue",
          "org.splicesig.SignQueue$Builder",
          "org.splicesig.SignQueue$Manual",
          "org.splicesig.VerifyQueue",
          "org.splicesig.VerifyQueue$Builder",
          "org.splicesig.VerifyQueue$Manual",
          "org.splicesig.Watch",
          "org.splicesig.WorkQueue",
          "org.splicesig.WorkQueue$Builder");

  private static final Pattern PLAIN_PACKAGE =
      Pattern.compile("\\b(java|org\\.splicesig)(\\.[a-z]\\w*)*\\.(?=[A-Z])");

  SortedSet<String> lines() {
    SortedSet<String> lines = new TreeSet<>();
    for (Class<?> type : visible()) {
      for (String promise : promises(type)) {
        String plain = PLAIN_PACKAGE.matcher(promise).replaceAll("");
        lines.add((type.getName() + plain).replace('$', '.'));
      }
    }
    return lines;
  }

  private List<Class<?>> visible() {
    return classes.stream().filter(this::isVisible).toList();
  }

  private boolean isVisible(Class<?> type) {
    return exported.contains(type.getPackageName())
        && isOpen(type.getModifiers())
        && (type.getEnclosingClass() == null || isVisible(type.getEnclosingClass()));
  }

  private List<String> promises(Class<?> type) {
    List<String> promises = new ArrayList<>();
    promises.add(variables(type.getTypeParameters()) + " is " + kind(type));
    Stream.concat(
            Stream.ofNullable(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces()))
        .map(Type::getTypeName)
        .filter(name -> !name.matches("java\\.lang\\.(Object|Record|Enum<.*)"))
        .forEach(name -> promises.add(" extends " + name));
    // A switch may name every case, and an implementation has only the methods that it had to.
    if (type.isSealed() && Stream.of(type.getPermittedSubclasses()).allMatch(this::isVisible)) {
      promises.add(
          " has the cases " + list(Stream.of(type.getPermittedSubclasses()).map(Class::getName)));
    }
    if (isExtensible(type)) {
      promises.add(" may be implemented with {" + list(abstractMethods(type)) + "}");
    }
    members(type.getDeclaredFields()).forEach(field -> promises.add(describe(field)));
    members(type.getDeclaredConstructors()).forEach(made -> promises.add(describe(made)));
    members(type.getDeclaredMethods())
        .filter(method -> !isImplied(method))
        .forEach(method -> promises.add(describe(method)));
    return promises;
  }

  private static String kind(Class<?> type) {
    if (type.isRecord()) {
      return Stream.of(type.getRecordComponents())
          .map(RecordComponent::getName)
          .collect(joining(", ", "a record of (", ")"));
    }
    return type.isInterface() ? "an interface" : type.isEnum() ? "an enum" : "a class";
  }

  private static boolean isExtensible(Class<?> type) {
    return !type.isSealed()
        && !Modifier.isFinal(type.getModifiers())
        && !NOT_FOR_IMPLEMENTING.contains(type.getName())
        && (type.isInterface() || members(type.getDeclaredConstructors()).findAny().isPresent());
  }

  private static Stream<String> abstractMethods(Class<?> type) {
    return Stream.concat(Stream.of(type.getMethods()), members(type.getDeclaredMethods()))
        .filter(method -> Modifier.isAbstract(method.getModifiers()) && !isImplied(method))
        .map(method -> method.getName() + parameters(method))
        .distinct();
  }

  /** Every object, or every enum, has these. */
  private static boolean isImplied(Method method) {
    String call = method.getName() + parameters(method);
    return call.matches("toString\\(\\)|hashCode\\(\\)|equals\\(java.lang.Object\\)")
        || (method.getDeclaringClass().isEnum() && method.getName().matches("values|valueOf"));
  }

  /** A compiler copies a constant into its user, so the value is part of the promise. */
  private static String describe(Field field) {
    String text = "#" + field.getName() + ": " + field.getGenericType().getTypeName();
    boolean constant =
        Modifier.isStatic(field.getModifiers())
            && Modifier.isFinal(field.getModifiers())
            && (field.getType().isPrimitive() || field.getType() == String.class);
    try {
      return text + (constant ? " = " + field.get(null) : "") + modifiers(field);
    } catch (IllegalAccessException e) {
      throw new AssertionError(e);
    }
  }

  private static String describe(Executable call) {
    String text = variables(call.getTypeParameters()) + parameters(call);
    text =
        call instanceof Method method
            ? method.getName() + text + ": " + method.getGenericReturnType().getTypeName()
            : "new" + text;
    String thrown = list(Stream.of(call.getGenericExceptionTypes()).map(Type::getTypeName));
    return "#" + text + (thrown.isEmpty() ? "" : " throws " + thrown) + modifiers(call);
  }

  private static String parameters(Executable call) {
    String text =
        Stream.of(call.getGenericParameterTypes()).map(Type::getTypeName).collect(joining(", "));
    return "(" + (call.isVarArgs() ? text.replaceFirst("\\[]$", "...") : text) + ")";
  }

  private static String variables(TypeVariable<?>[] variables) {
    return variables.length == 0
        ? ""
        : Stream.of(variables)
            .map(
                variable ->
                    variable
                        + " extends "
                        + list(Stream.of(variable.getBounds()).map(Type::getTypeName)))
            .collect(joining(", ", "<", ">"));
  }

  private static String modifiers(Member member) {
    String text = Modifier.toString(member.getModifiers() & (Modifier.STATIC | Modifier.PROTECTED));
    return text.isEmpty() ? "" : " [" + text + "]";
  }

  private static <M extends Member> Stream<M> members(M[] members) {
    return Stream.of(members)
        .filter(member -> !member.isSynthetic() && isOpen(member.getModifiers()));
  }

  private static boolean isOpen(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private static String list(Stream<String> names) {
    return names.sorted().collect(joining(", "));
  }
}
