package org.splicesig.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;
import org.splicesig.RootSigner;
import org.splicesig.SigningException;
import org.splicesig.internal.format.Limits;

/**
 * Root signatures from a program, which is run once for each. Messages name the program but never
 * its arguments, which may hold a secret.
 */
public final class CommandKey implements RootSigner {
  private static final int MAX_ERROR_BYTES = 400;
  private static final int POLL_MILLIS = 10;

  private final List<String> command;

  /** Implements {@code SigningKey.command}. */
  public CommandKey(List<String> command) {
    this.command = List.copyOf(command);
    if (this.command.isEmpty() || this.command.get(0).isBlank()) {
      throw new BadKeyException("the key's command names no program");
    }
  }

  @Override
  public CompletionStage<byte[]> sign(byte[] checkpoint) {
    var signature = new CompletableFuture<byte[]>();
    byte[] input = checkpoint.clone();
    var watcher = new Thread(() -> answer(input, signature), "splicesig-key-command");
    watcher.setDaemon(true);
    watcher.start();
    return signature;
  }

  private void answer(byte[] checkpoint, CompletableFuture<byte[]> signature) {
    try {
      signature.complete(run(checkpoint, signature));
    } catch (IOException | InterruptedException e) {
      signature.completeExceptionally(failure("could not be run: " + e, e));
    } catch (RuntimeException e) {
      signature.completeExceptionally(e);
    }
  }

  // Standard input is a file, not a pipe: OpenSSL must know the length of what Ed25519 signs, and a
  // program that does not read it blocks no one.
  @SuppressWarnings("FutureReturnValueIgnored") // The stage's own failure is its caller's to read.
  private byte[] run(byte[] checkpoint, CompletableFuture<?> wanted)
      throws IOException, InterruptedException {
    Path input = Files.createTempFile("splicesig-", ".checkpoint");
    try {
      Process process = start(Files.write(input, checkpoint));
      // This runs on the thread that cancels, so the JVM cannot exit first and leave it running.
      wanted.whenComplete((signature, failure) -> kill(process));
      return collect(process);
    } finally {
      Files.deleteIfExists(input);
    }
  }

  private Process start(Path input) {
    try {
      return new ProcessBuilder(command).redirectInput(input.toFile()).start();
    } catch (IOException e) {
      throw failure("could not be started: " + FailureText.root(e), e);
    }
  }

  // Both pipes are polled, never waited on: a daemon that the program leaves behind, such as an
  // agent, may hold them open for ever. The exit itself wakes this thread at once.
  private byte[] collect(Process process) throws IOException, InterruptedException {
    var signature = new ByteArrayOutputStream();
    var errors = new ByteArrayOutputStream();
    boolean ended;
    do {
      ended = process.waitFor(POLL_MILLIS, MILLISECONDS);
      drain(process.getErrorStream(), errors, MAX_ERROR_BYTES);
      drain(process.getInputStream(), signature, Limits.MAX_ROOT_SIGNATURE + 1);
      if (signature.size() > Limits.MAX_ROOT_SIGNATURE) {
        throw failure("wrote more than " + Limits.MAX_ROOT_SIGNATURE + " bytes", null);
      }
    } while (!ended);

    String said = FailureText.oneLine(errors.toString(UTF_8));
    String detail = said.isEmpty() ? "" : ": " + said;
    if (process.exitValue() != 0) {
      throw failure("ended with status " + process.exitValue() + detail, null);
    }
    if (signature.size() == 0) {
      throw failure("wrote nothing to standard output" + detail, null);
    }
    return signature.toByteArray();
  }

  /** Takes what is in the pipe now, and keeps it until {@code kept} holds {@code limit} bytes. */
  private static void drain(InputStream pipe, ByteArrayOutputStream kept, int limit)
      throws IOException {
    byte[] bytes = pipe.readNBytes(pipe.available());
    kept.write(bytes, 0, Math.min(bytes.length, limit - kept.size()));
  }

  // The children are listed while they still have their parent, and the parent dies first, so that
  // a script cannot go on to its next line.
  private static void kill(Process process) {
    if (process.isAlive()) {
      List<ProcessHandle> descendants = process.descendants().toList();
      process.toHandle().destroyForcibly();
      descendants.forEach(ProcessHandle::destroyForcibly);
    }
  }

  private SigningException failure(String what, @Nullable Throwable cause) {
    return new SigningException(FailureText.oneLine(command.get(0) + " " + what), cause);
  }
}
