package org.splicesig.benchmarks.federation;

import com.google.common.base.CharMatcher;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.splicesig.benchmarks.gateway.GatewayProcess;

/**
 * What a gateway's process holds at one time, and how much it has done by then.
 *
 * @param heap bytes that a full collection left
 * @param resident bytes of RSS
 */
record Footprint(
    long heap, long resident, long threads, long descriptors, long signed, long rootChecks) {

  /** Reads Linux's {@code /proc}. */
  static Footprint of(GatewayProcess gateway) throws IOException {
    Path proc = Path.of("/proc", Long.toString(gateway.pid()));
    return new Footprint(
        gateway.liveHeap(),
        status(proc, "VmRSS:") << 10,
        threadsOf(gateway),
        MoreFiles.listFiles(proc.resolve("fd")).size(),
        gateway.counter("signing\":\\{\"messages"),
        gateway.counter("root_checks"));
  }

  static long threadsOf(GatewayProcess gateway) throws IOException {
    return status(Path.of("/proc", Long.toString(gateway.pid())), "Threads:");
  }

  private static long status(Path proc, String name) throws IOException {
    return Files.readAllLines(proc.resolve("status")).stream()
        .filter(line -> line.startsWith(name))
        .mapToLong(line -> Long.parseLong(CharMatcher.inRange('0', '9').retainFrom(line)))
        .findFirst()
        .orElseThrow();
  }
}
