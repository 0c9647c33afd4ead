package org.splicesig.cli.kafka;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import org.apache.kafka.common.security.oauthbearer.JwtRetriever;
import org.apache.kafka.common.security.oauthbearer.JwtRetrieverException;

/** A login plug-in that the command does not have. It reads the file {@code token}. */
public final class LoginPlugIn implements JwtRetriever {
  @Override
  public String retrieve() {
    try {
      return Files.readString(Path.of("token"));
    } catch (IOException e) {
      throw new JwtRetrieverException(e);
    }
  }

  static void writeJar(Path jar) throws IOException {
    String name = LoginPlugIn.class.getName().replace('.', '/') + ".class";
    try (var out = new JarOutputStream(Files.newOutputStream(jar));
        var in = LoginPlugIn.class.getResourceAsStream("/" + name)) {
      out.putNextEntry(new JarEntry(name));
      in.transferTo(out);
    }
  }
}
