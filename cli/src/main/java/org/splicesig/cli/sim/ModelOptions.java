package org.splicesig.cli.sim;

import static java.util.Objects.requireNonNullElse;

import org.jspecify.annotations.Nullable;
import org.splicesig.sim.FederationModel;
import org.splicesig.sim.Network;
import org.splicesig.sim.Playback;
import org.splicesig.sim.Scenario;
import org.splicesig.sim.Tuning;
import picocli.CommandLine.Option;

/** How a trace becomes one server's load. */
final class ModelOptions {
  @Option(
      names = "--copies",
      paramLabel = "N",
      description = "Play it N times over, each with its own users.")
  int copies = 1;

  @Option(names = "--speed", paramLabel = "X", description = "Play it X times faster.")
  double speed = 1;

  @Option(names = "--fold", description = "Play all its hours at once.")
  boolean fold;

  @Option(
      names = "--seconds",
      paramLabel = "SECONDS",
      description = "Stop after this much of the replay.")
  @Nullable Double seconds;

  @Option(
      names = "--servers",
      paramLabel = "N",
      description = "Homes for the users; one is observed. Default: 8 to replay, 1 to plan.")
  @Nullable Integer servers;

  @Option(
      names = "--signers",
      paramLabel = "N",
      description = "Peers that sign what it receives. Default: ${DEFAULT-VALUE}.")
  int signers = FederationModel.PAPER.signers();

  @Option(
      names = "--fan-out",
      paramLabel = "TO",
      description = "members of a conversation (default), or everything to it, forced at once.")
  FederationModel.@Nullable FanOut fanOut;

  @Option(
      names = "--online",
      paramLabel = "SECONDS",
      description = "How long users are online around their messages. Default: 60.")
  double online = FederationModel.PAPER.onlineSeconds();

  @Option(names = "--no-login-force", description = "Logging in does not force the backlog.")
  boolean noLoginForce;

  @Option(
      names = "--batch-ms",
      paramLabel = "MS",
      description = "The peers' batch period. Default: 5 to 60, by the key's speed.")
  @Nullable Double batchMillis;

  @Option(
      names = "--other-traffic",
      paramLabel = "N",
      description = "Messages for other servers in each peer's batch. Default: ${DEFAULT-VALUE}.")
  int otherTraffic = FederationModel.PAPER.otherTraffic();

  @Option(
      names = "--hint",
      paramLabel = "HINT",
      description = "Splice by destination (default), conversation or previous.")
  FederationModel.Hint hint = FederationModel.PAPER.hint();

  @Option(
      names = "--loss",
      paramLabel = "SHARE",
      description = "Lose this share of the messages, from 0 to 1.")
  double loss;

  @Option(
      names = "--reorder",
      paramLabel = "SHARE",
      description = "Hold up this share of the messages, from 0 to 1.")
  double reorder;

  @Option(
      names = "--reorder-ms",
      paramLabel = "MS",
      description = "For at most this long. Default: 200.")
  double reorderMillis = Network.PERFECT.reorderMillis();

  @Option(
      names = "--forgeries",
      paramLabel = "N",
      description = "Send this many forged copies ahead of a message, on average: 0.1, or 9.")
  double forgeries;

  @Option(
      names = "--idle-ms",
      paramLabel = "MS",
      description = "How long the lazy verifier holds what is not forced. Default: 1000.")
  double idleMillis = Tuning.LIBRARY.idleMillis();

  @Option(names = "--no-root-cache", description = "Verifiers remember no checked root.")
  boolean noRootCache;

  @Option(
      names = "--tree-size",
      paramLabel = "N",
      description = "Leaves in a spliced tree. Default: ${DEFAULT-VALUE}.")
  int treeSize = Tuning.LIBRARY.treeSize();

  @Option(
      names = "--seed",
      paramLabel = "N",
      description = "Fixes the random choices. Default: ${DEFAULT-VALUE}.")
  long seed = 1;

  Scenario scenario(int defaultServers) {
    int homes = requireNonNullElse(servers, defaultServers);
    // With one server, fan-out to members would leave nothing to verify.
    FederationModel.FanOut usual =
        homes == 1 ? FederationModel.FanOut.EVERYTHING : FederationModel.FanOut.MEMBERS;
    return new Scenario(
        new Playback(copies, speed, fold, seconds),
        new FederationModel(
            homes,
            signers,
            requireNonNullElse(fanOut, usual),
            online,
            !noLoginForce,
            batchMillis,
            otherTraffic,
            hint),
        new Network(loss, reorder, reorderMillis, forgeries),
        new Tuning(idleMillis, !noRootCache, treeSize),
        seed);
  }
}
