package org.splicesig.gateway.internal.api;

import com.google.common.base.Ascii;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.splicesig.netty.internal.http.Reply;

/**
 * The files of the {@code pages} folder, read once, for a page that uses the API from its origin.
 */
final class Pages {
  static final String PATH = "/pages/";

  private static final int MAX_BYTES = 16 << 20;
  private static final Map<String, String> TYPES =
      Map.of(
          "html", "text/html; charset=utf-8",
          "css", "text/css; charset=utf-8",
          "js", "text/javascript; charset=utf-8",
          "svg", "image/svg+xml",
          "png", "image/png");

  /** No inline script runs, so even text that a page mistook for HTML could do nothing. */
  private static final Map<String, String> HEADERS =
      Map.of(
          "content-security-policy",
              "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
          "x-content-type-options", "nosniff",
          "cache-control", "no-cache");

  private Pages() {}

  /**
   * Returns each page by its path. Other types are left out, so no key can be served by mistake.
   */
  static Map<String, Supplier<Reply>> read(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException(folder + ": pages must be a folder");
    }
    Map<String, Supplier<Reply>> pages = new TreeMap<>();
    long total = 0;
    for (Path file : MoreFiles.listFiles(folder)) {
      String name = file.getFileName().toString();
      String type = TYPES.get(Ascii.toLowerCase(MoreFiles.getFileExtension(file)));
      if (type != null && name.matches("\\w[\\w.-]*") && Files.isRegularFile(file)) {
        total += Files.size(file);
        if (total > MAX_BYTES) {
          throw new IOException(folder + ": the pages have more than " + MAX_BYTES + " bytes");
        }
        byte[] bytes = Files.readAllBytes(file);
        Supplier<Reply> page = () -> Reply.of(200, type, bytes).with(HEADERS);
        pages.put(PATH + name, page);
        if (name.equals("index.html")) {
          pages.put(PATH, page);
        }
      }
    }
    return pages;
  }
}
