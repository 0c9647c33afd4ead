package org.splicesig.federation;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.splicesig.federation.internal.history.ArchiveExport;

/**
 * One conversation with its seals, as JSON lines that {@code splicesig audit} checks offline. It is
 * made as it is read, in bounded memory, and needs no closing. Read it once, a part at a time.
 */
public final class Archive {
  private final NodeParts parts;
  private final String client;
  private final ArchiveExport export;

  Archive(NodeParts parts, String client, ArchiveExport export) {
    this.parts = parts;
    this.client = client;
    this.export = export;
  }

  /**
   * Gives the next bytes, which may be none, or nothing at the end. After a failure, start again.
   */
  public CompletionStage<Optional<byte[]>> next() {
    return parts.threads.read(client, export::next);
  }

  /** Writes all that is left, and gives nothing once it has. It does not close the stream. */
  public CompletionStage<Void> writeTo(OutputStream out) {
    Runnable copy =
        () -> {
          try {
            for (Optional<byte[]> part = export.next(); part.isPresent(); part = export.next()) {
              out.write(part.get());
            }
            out.flush();
          } catch (IOException e) {
            throw new UncheckedIOException(e);
          }
        };
    return parts.threads.call(() -> CompletableFuture.runAsync(copy, parts.threads.onDemand()));
  }
}
