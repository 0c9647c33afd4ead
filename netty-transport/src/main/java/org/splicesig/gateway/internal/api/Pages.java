package org.splicesig.gateway.internal.api;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableList;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.netty.internal.http.Reply;

/**
 * Web pages that use the API from its own origin: the chat page, which is in the jar, and the files
 * of the {@code pages} folder. Each is read once.
 */
final class Pages {
  private static final String FOLDER = "/pages/";
  private static final String CHAT = "/chat/";

  /** The build copies them from src/examples/chat. A jar's folder cannot be listed. */
  private static final ImmutableList<String> CHAT_FILES =
      ImmutableList.of(
          "chat.css",
          "chat.js",
          "conversations.js",
          "dom.js",
          "gateway.js",
          "icon.svg",
          "index.html",
          "marks.js",
          "members.js",
          "message.js",
          "outbox.js",
          "room.js",
          "saved.js",
          "scroller.js",
          "timeline.js");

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

  /** Returns each page by its path. The root leads to the folder's index, or else to the chat. */
  static Map<String, Supplier<Reply>> read(Optional<Path> folder) throws IOException {
    Map<String, Supplier<Reply>> pages = new TreeMap<>();
    for (String name : CHAT_FILES) {
      try (InputStream file = Pages.class.getResourceAsStream("chat/" + name)) {
        add(CHAT, name, requireNonNull(file, name).readAllBytes(), pages);
      }
    }
    if (folder.isPresent()) {
      addFolder(folder.get(), pages);
    }
    pages.put("/", redirect(pages.containsKey(FOLDER) ? FOLDER : CHAT));
    pages.put("/chat", redirect(CHAT));
    return pages;
  }

  /** Returns whether a path is for a browser, and is no route of the API. */
  static boolean isPage(String path) {
    return path.equals("/") || path.startsWith("/chat") || path.startsWith(FOLDER);
  }

  /** Other types are left out, so no key can be served by mistake. */
  private static void addFolder(Path folder, Map<String, Supplier<Reply>> pages)
      throws IOException {
    if (!Files.isDirectory(folder)) {
      throw new IOException(folder + ": pages must be a folder");
    }
    long total = 0;
    for (Path file : MoreFiles.listFiles(folder)) {
      String name = file.getFileName().toString();
      if (name.matches("\\w[\\w.-]*") && type(name) != null && Files.isRegularFile(file)) {
        total += Files.size(file);
        if (total > MAX_BYTES) {
          throw new IOException(folder + ": the pages have more than " + MAX_BYTES + " bytes");
        }
        add(FOLDER, name, Files.readAllBytes(file), pages);
      }
    }
  }

  private static void add(
      String under, String name, byte[] bytes, Map<String, Supplier<Reply>> pages) {
    String type = requireNonNull(type(name));
    Supplier<Reply> page = () -> Reply.of(200, type, bytes).with(HEADERS);
    pages.put(under + name, page);
    if (name.equals("index.html")) {
      pages.put(under, page);
    }
  }

  private static @Nullable String type(String name) {
    return TYPES.get(Ascii.toLowerCase(MoreFiles.getFileExtension(Path.of(name))));
  }

  /** The location is relative, so it holds behind a proxy that serves the gateway under a path. */
  private static Supplier<Reply> redirect(String path) {
    byte[] text =
        "This is a splicesig gateway. Open %s in a browser, or see /openapi.yaml for its API.\n"
            .formatted(path)
            .getBytes(UTF_8);
    return () ->
        Reply.of(302, "text/plain; charset=utf-8", text).with(Map.of("location", "." + path));
  }
}
