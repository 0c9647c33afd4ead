package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.gateway.server.Gateway;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code splicesig serve}. */
@Command(
    name = "serve",
    description =
        "Run a gateway, and print its URL once it listens; a browser finds a chat page there. SIGTERM finishes what was accepted.")
public final class ServeCommand implements Callable<Integer> {
  @Spec private @Nullable CommandSpec spec;
  @Mixin private Target target = new Target();

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(requireNonNull(spec));
    // The hook comes first: a request can be accepted before start returns.
    var started = new CompletableFuture<Optional<Gateway>>();
    var hook = new Thread(() -> started.join().ifPresent(ServeCommand::stop));
    Runtime.getRuntime().addShutdownHook(hook);
    try {
      Gateway gateway;
      try {
        gateway = Gateway.start(target.path(), session.environment());
      } catch (IOException e) {
        if (!StartFailures.mayPass(e, target.path())) {
          throw e;
        }
        session.tell(String.valueOf(e.getMessage()));
        return ExitStatus.TRY_AGAIN;
      }
      try {
        session.print(gateway.uri() + "\n");
      } catch (IOException e) {
        gateway.close();
        throw e;
      }
      started.complete(Optional.of(gateway));
    } finally {
      started.complete(Optional.empty());
    }
    return awaitStatus(started.join().orElseThrow());
  }

  /** Waits until the gateway has stopped. Its log has the error, if there was one. */
  private static int awaitStatus(Gateway gateway) {
    return gateway
        .terminated()
        .handle((stopped, error) -> error == null ? ExitStatus.OK : ExitStatus.CRASHED)
        .toCompletableFuture()
        .join();
  }

  /** Java would end with 128 plus the signal's number, which supervisors take for a failure. */
  private static void stop(Gateway gateway) {
    gateway.close();
    Runtime.getRuntime().halt(awaitStatus(gateway));
  }
}
