package org.splicesig.cli.schemes;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.splicesig.Algorithm;
import org.splicesig.PublicKeyFile;
import org.splicesig.SigningKey;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.schemes.ResearchKeys;
import picocli.CommandLine.Option;

/** The one gate between the command line and a research key. Standard keys pass either way. */
public final class ResearchOption {
  @Option(
      names = "--research",
      description =
          "Also take a research scheme (see 'splicesig schemes list'). They are for experiments,"
              + " and protect nothing.")
  private boolean allowed;

  private String remedy = "add --research to use it";

  /** Returns the gate of a command that has no such flag, and so takes no research key. */
  public static ResearchOption notOffered() {
    var never = new ResearchOption();
    never.remedy = "only a command that has --research takes one";
    return never;
  }

  /** Returns the proper spelling of a standard algorithm or, with the flag, a research scheme. */
  public String algorithm(String name) {
    Optional<String> research = ResearchKeys.lookUp(name);
    if (research.isPresent()) {
      requireFlag(research.get() + " is a research scheme");
      return research.get();
    }
    try {
      return Algorithm.parse(name).toString();
    } catch (IllegalArgumentException e) {
      String more = allowed ? ", " + String.join(", ", ResearchKeys.names()) : "";
      throw new CommandException(e.getMessage() + more, e);
    }
  }

  /** Reads a private key, as {@link SigningKey#read(Path, Supplier)} does. */
  public SigningKey signingKey(Path file, Supplier<char @Nullable []> password) throws IOException {
    return isResearch(file) ? ResearchKeys.readSigningKey(file) : SigningKey.read(file, password);
  }

  /** Reads a public key, as {@link VerifyingKey#read} does. */
  public VerifyingKey verifyingKey(Path file) throws IOException {
    return isResearch(file) ? ResearchKeys.readVerifyingKey(file) : VerifyingKey.read(file);
  }

  /** Reads a public key or a key document. */
  public PublicKeyFile publicKeys(Path file) throws IOException {
    return isResearch(file)
        ? new PublicKeyFile.Single(ResearchKeys.readVerifyingKey(file))
        : PublicKeyFile.read(file);
  }

  private boolean isResearch(Path file) {
    if (!Files.isRegularFile(file)) {
      return allowed; // A pipe can be read only once, so the flag says what to expect of it.
    }
    boolean research = ResearchKeys.isKeyFile(file);
    if (research) {
      requireFlag(file + ": this is a research key");
    }
    return research;
  }

  private void requireFlag(String what) {
    if (!allowed) {
      throw new CommandException(what + ", not fit to protect anything; " + remedy);
    }
  }
}
