# shellcheck shell=sh
# What the archive's launcher and the checkout's have in common. Sourcing it finds Java.

fail() {
  printf 'splicesig: %s\n' "$1" >&2
  exit 2
}

if [ -n "${JAVA_HOME:-}" ]; then
  java=$JAVA_HOME/bin/java
  [ -x "$java" ] || fail "JAVA_HOME is $JAVA_HOME, which has no bin/java"
else
  java=$(command -v java) || fail "java was not found: install JDK 17 or later, or set JAVA_HOME"
fi

# Java decodes arguments and file names by the locale, and in the C locale loses all but ASCII.
case $(locale charmap 2>/dev/null) in
  '' | ANSI_X3.4-1968 | US-ASCII) export LC_ALL=C.UTF-8 ;;
esac

# Java would pass over an entry that is missing, and take an empty one for the current directory.
check_classpath() {
  rest=$1:
  while [ -n "$rest" ]; do
    entry=${rest%%:*} rest=${rest#*:}
    [ -r "${entry%\*}" ] || fail "SPLICESIG_CLASSPATH names '$entry', which cannot be read"
  done
}

# launch JAR ARGUMENT... replaces this shell with the command.
launch() {
  out=false err=false
  if [ -t 1 ]; then out=true; fi
  if [ -t 2 ] && [ "${TERM:-}" != dumb ]; then err=true; fi

  # With -jar, Java ignores any other class path. Without it, it ignores the manifest's main class and
  # its leave to load native code.
  if [ -n "${SPLICESIG_CLASSPATH:-}" ]; then
    check_classpath "$SPLICESIG_CLASSPATH"
    classpath=$1:$SPLICESIG_CLASSPATH
    shift
    set -- --enable-native-access=ALL-UNNAMED -cp "$classpath" org.splicesig.cli.main.Splicesig "$@"
  else
    set -- -jar "$@"
  fi

  # The JVM's own warnings would go to standard output, among the results. From JDK 24 on, a library
  # that uses Unsafe draws a warning; JDK 17 refuses the option that allows it, but not the property.
  # JAVA_OPTS is split at spaces, but not taken for patterns.
  set -f
  # shellcheck disable=SC2086
  exec "$java" -XX:-UsePerfData -Xlog:disable -Xlog:all=warning:stderr \
    -Dsun.misc.unsafe.memory.access=allow \
    -Dsplicesig.terminal.out=$out -Dsplicesig.terminal.err=$err ${JAVA_OPTS:-} "$@"
}
