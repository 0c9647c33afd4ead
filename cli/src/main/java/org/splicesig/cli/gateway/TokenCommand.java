package org.splicesig.cli.gateway;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.splicesig.cli.Session;
import org.splicesig.gateway.server.GatewayDirectory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig token}. */
@Command(name = "token", description = "Add, list and remove a gateway's bearer tokens.")
public final class TokenCommand {
  @Spec private @Nullable CommandSpec spec;

  static final class Scopes implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return GatewayDirectory.scopes().iterator();
    }
  }

  @Command(description = "Add a token and print it. It is not stored, so this is the only time.")
  void add(
      @Mixin Target target,
      @Parameters(index = "1", paramLabel = "NAME", description = "Who or what will use it.")
          String name,
      @Option(
              names = "--scopes",
              required = true,
              split = ",",
              paramLabel = "SCOPE",
              completionCandidates = Scopes.class,
              description = "Any of ${COMPLETION-CANDIDATES}.")
          List<String> scopes,
      @Option(
              names = "--prefix",
              defaultValue = "",
              paramLabel = "TEXT",
              description = "What its contexts must start with. Default: it reaches all.")
          String prefix)
      throws IOException {
    var token = new GatewayDirectory.TokenEntry(name, scopes, prefix);
    Session.of(requireNonNull(spec)).print(target.open().addToken(token) + "\n");
  }

  @Command(description = "Print each token's name, scopes and prefix.")
  void list(@Mixin Target target) throws IOException {
    for (GatewayDirectory.TokenEntry token : target.open().tokens()) {
      String scopes = String.join(",", token.scopes());
      Rows.print(requireNonNull(spec), token.name(), scopes, token.prefix());
    }
  }

  @Command(description = "Remove a token.")
  void remove(
      @Mixin Target target,
      @Parameters(index = "1", paramLabel = "NAME", description = "The token's name.") String name)
      throws IOException {
    target.open().removeToken(name);
  }
}
