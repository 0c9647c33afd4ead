package org.splicesig.sim.internal.run;

import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** The results of two jobs that ran side by side. */
public record ParallelResults<A, B>(A first, B second) {
  /** Runs the first job on a thread of its own, and the second on this one. */
  public static <A, B> ParallelResults<A, B> run(Supplier<A> first, Supplier<B> second) {
    CompletableFuture<A> other =
        CompletableFuture.supplyAsync(
            first,
            job -> {
              Thread thread = new Thread(job, "splicesig-sim");
              thread.setDaemon(true);
              thread.start();
            });
    B here = second.get();
    return new ParallelResults<>(other.join(), here);
  }
}
