package org.splicesig.gateway.federation;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.MoreFiles;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.zip.GZIPInputStream;
import org.splicesig.gateway.Site;
import org.splicesig.proto.v1.Frame;

/** What {@link SampleMaker} made with the first release. */
final class Sample {
  static final Path FOLDER = Path.of(System.getProperty("splicesig.root"), "src/samples/format-1");

  private Sample() {}

  static JsonNode facts() throws IOException {
    return new ObjectMapper().readTree(FOLDER.resolve("facts.json").toFile());
  }

  /** Returns a gateway, not yet started, on a copy of one of the sample's directories. */
  static Member copy(String origin, Mesh test) throws IOException {
    Path copy = Files.createDirectory(test.dir.resolve(origin));
    for (Path file : MoreFiles.listFiles(FOLDER.resolve(origin))) {
      String name = file.getFileName().toString();
      try (InputStream in = Files.newInputStream(file)) {
        Files.copy(
            name.endsWith(".gz") ? new GZIPInputStream(in) : in,
            copy.resolve(name.replace(".gz", "")));
      }
    }
    return new Member(test.closing(new Site(copy, origin)));
  }

  /** Returns the frames that one side of the recorded link sent: "dialler" or "dialled". */
  static List<Frame> frames(String role) throws IOException {
    List<Frame> frames = new ArrayList<>();
    for (String line : Files.readAllLines(FOLDER.resolve("link.txt"))) {
      if (line.startsWith(role + " ")) {
        frames.add(Frame.parseFrom(Base64.getDecoder().decode(line.substring(role.length() + 1))));
      }
    }
    return frames;
  }
}
