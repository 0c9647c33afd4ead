package org.splicesig.cli.flow;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.net.InetSocketAddress;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.splicesig.cli.Session;
import org.splicesig.cli.main.Splicesig;

/** {@code splicesig flow receive} on a thread of this process. */
final class Listener implements AutoCloseable {
  private static final String LISTENING = "splicesig: listening on ";

  private final ByteArrayOutputStream out = new ByteArrayOutputStream();
  private final StringWriter err = new StringWriter();
  private final FutureTask<Integer> run;
  private final Thread thread;

  /** {@code instead} is standard output, unless it is null. */
  Listener(OutputStream instead, boolean terminal, Object... options) throws Exception {
    String[] args =
        Stream.concat(Stream.of("flow", "receive", "--origin", "a.example"), Stream.of(options))
            .map(String::valueOf)
            .toArray(String[]::new);
    var session =
        new Session(
            InputStream.nullInputStream(),
            instead == null ? out : instead,
            new PrintWriter(err),
            terminal,
            false,
            Map.of(),
            prompt -> Optional.empty());
    run = new FutureTask<>(() -> Splicesig.run(session, args));
    thread = new Thread(run);
    thread.start();
    until(() -> err.toString().contains("\n"));
    assertThat(err.toString()).startsWith(LISTENING);
  }

  static Listener start(Object... options) throws Exception {
    return new Listener(null, false, options);
  }

  /** Waits for a condition; the test's own timeout ends the wait. */
  static void until(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(5);
    }
  }

  /** Returns the address in the first line of standard error. */
  static InetSocketAddress addressIn(String line) {
    int colon = line.lastIndexOf(':');
    return new InetSocketAddress(
        line.substring(LISTENING.length(), colon), Integer.parseInt(line.substring(colon + 1)));
  }

  String address() {
    return errors().get(0).substring(LISTENING.length());
  }

  InetSocketAddress socketAddress() {
    return addressIn(errors().get(0));
  }

  /** Returns standard output, once it has this many bytes. */
  byte[] awaitBytes(int length) throws Exception {
    until(() -> out.size() >= length);
    return out.toByteArray();
  }

  void assertPrints(String text) throws Exception {
    assertThat(awaitBytes(text.getBytes(UTF_8).length)).asString(UTF_8).isEqualTo(text);
  }

  List<String> errors() {
    return err.toString().lines().toList();
  }

  int status() throws ExecutionException, InterruptedException {
    return run.get();
  }

  @Override
  public void close() throws InterruptedException {
    thread.interrupt();
    thread.join();
  }
}
