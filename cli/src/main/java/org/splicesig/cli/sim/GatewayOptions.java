package org.splicesig.cli.sim;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.Session;
import org.splicesig.sim.GatewayTarget;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;

/** The running gateway that a replay writes to, if there is one. */
final class GatewayOptions {
  private static final String TOKEN_VARIABLE = "SPLICESIG_TOKEN";
  private static final int MAX_TOKEN_BYTES = 4096;

  /** The others describe a key or a federation, and a gateway has its own. */
  private static final Set<String> APPLY =
      Set.of(
          "--gateway",
          "--token-file",
          "--to",
          "--columns",
          "--time-format",
          "--tick-ms",
          "--copies",
          "--speed",
          "--fold",
          "--seconds",
          "--seed",
          "--stop-at-overload",
          "--json",
          "--html");

  @Option(
      names = "--gateway",
      paramLabel = "URL",
      description =
          "Play it against this running gateway instead. That writes real, signed messages, which stay in its store.")
  @Nullable String url;

  @Option(
      names = "--token-file",
      paramLabel = "FILE",
      description = "Holds the gateway's token. Default: the variable " + TOKEN_VARIABLE + ".")
  @Nullable Path tokenFile;

  @Option(
      names = "--to",
      split = ",",
      paramLabel = "ORIGIN",
      description = "Peers that the gateway sends each message to. Default: none.")
  List<String> to = new ArrayList<>();

  /** Returns the gateway, if the options that were {@code given} name one. */
  Optional<GatewayTarget> target(Session session, List<OptionSpec> given) throws IOException {
    if (url == null) {
      if (tokenFile != null || !to.isEmpty()) {
        throw new CommandException("--token-file and --to need --gateway");
      }
      return Optional.empty();
    }
    for (OptionSpec option : given) {
      if (!APPLY.contains(option.longestName())) {
        throw new CommandException(
            option.longestName()
                + " is for a simulated server, and cannot go with --gateway, which has its own key, settings and peers");
      }
    }
    try {
      return Optional.of(new GatewayTarget(new URI(url), token(session), to));
    } catch (URISyntaxException e) {
      throw new CommandException("--gateway is not a URL: " + e.getReason(), e);
    }
  }

  private String token(Session session) throws IOException {
    if (tokenFile == null) {
      String token = session.environment().getOrDefault(TOKEN_VARIABLE, "");
      if (token.isBlank()) {
        throw new CommandException(
            "--gateway needs a token: give --token-file, or set " + TOKEN_VARIABLE);
      }
      return token;
    }
    if (Files.isDirectory(tokenFile)) {
      throw new CommandException(
          tokenFile + " is a directory; a gateway's first token is in DIR/token");
    }
    try (InputStream in = Files.newInputStream(tokenFile)) {
      String token =
          new String(in.readNBytes(MAX_TOKEN_BYTES), UTF_8).replace("\ufeff", "").strip();
      if (!token.matches("[!-~]+")) {
        throw new CommandException(
            tokenFile + " does not hold a token, which is one word of ASCII");
      }
      return token;
    }
  }
}
