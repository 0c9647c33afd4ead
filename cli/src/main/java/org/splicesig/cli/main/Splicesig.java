package org.splicesig.cli.main;

import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import org.splicesig.cli.Converters;
import org.splicesig.cli.Session;
import org.splicesig.cli.Text;
import org.splicesig.cli.audit.AuditCommand;
import org.splicesig.cli.demo.DemoCommand;
import org.splicesig.cli.flow.FlowCommand;
import org.splicesig.cli.gateway.BackupCommand;
import org.splicesig.cli.gateway.InitCommand;
import org.splicesig.cli.gateway.KeyCommand;
import org.splicesig.cli.gateway.PeerCommand;
import org.splicesig.cli.gateway.ServeCommand;
import org.splicesig.cli.gateway.StoreCommand;
import org.splicesig.cli.gateway.TokenCommand;
import org.splicesig.cli.kafka.KafkaCommand;
import org.splicesig.cli.schemes.SchemesCommand;
import org.splicesig.cli.sign.KeygenCommand;
import org.splicesig.cli.sign.SignCommand;
import org.splicesig.cli.sim.SimCommand;
import org.splicesig.cli.verify.InspectCommand;
import org.splicesig.cli.verify.VerifyCommand;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Help.Ansi;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The root command. */
@Command(
    name = "splicesig",
    description = "Signs and verifies streams of messages at close to the cost of hashing them.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    sortOptions = false,
    sortSynopsis = false,
    versionProvider = Splicesig.Version.class)
public final class Splicesig implements Session.Holder {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DemoCommand.class,
          KeygenCommand.class,
          SignCommand.class,
          VerifyCommand.class,
          InspectCommand.class,
          AuditCommand.class,
          InitCommand.class,
          ServeCommand.class,
          TokenCommand.class,
          PeerCommand.class,
          KeyCommand.class,
          BackupCommand.class,
          StoreCommand.class,
          FlowCommand.class,
          KafkaCommand.class,
          SimCommand.class,
          SchemesCommand.class,
          CompletionCommand.class,
          CommandLine.HelpCommand.class);

  private final Session session;

  private Splicesig(Session session) {
    this.session = session;
  }

  /** Runs the command line and exits. */
  public static void main(String[] args) {
    Session session = Session.ofProcess();
    Thread.setDefaultUncaughtExceptionHandler(
        (thread, failure) -> Failures.uncaught(thread, failure, session));
    System.exit(run(session, args));
  }

  /** Runs the command line, and returns its exit status. An {@link Error} is not caught. */
  public static int run(Session session, String... args) {
    LibraryDefaults.configure();
    try {
      return execute(session, args);
    } catch (IOException | RuntimeException e) {
      return Failures.report(e, session);
    }
  }

  private static int execute(Session session, String[] args) throws IOException {
    for (int i = 0; i < args.length; i++) {
      Text.requireDecoded("argument " + (i + 1), args[i]);
    }
    var printed = new StringWriter();
    CommandLine commands =
        model(session, args)
            // An argument that starts with @ is a context or a file's name like any other.
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setColorScheme(CommandLine.Help.defaultColorScheme(Ansi.OFF))
            .setOut(new PrintWriter(printed))
            .setErr(session.err())
            .setParameterExceptionHandler((e, unused) -> Failures.report(e, session))
            .setExecutionExceptionHandler((e, command, parsed) -> Failures.report(e, session));
    int status = commands.execute(args);
    session.print(printed.toString());
    return status;
  }

  /**
   * Returns as much of the model as {@code args} can reach: all of it, unless they begin with a
   * command's name. Building all of it adds a third of a second to a run.
   */
  static CommandLine model(Session session, String... args) {
    var root = new CommandLine(new Splicesig(session));
    needed(args.length == 0 ? "" : args[0]).forEach(root::addSubcommand);
    return Converters.register(root)
        .registerConverter(
            CompletionCommand.Shell.class,
            value -> Converters.choice(CompletionCommand.Shell.values(), value));
  }

  private static List<Class<?>> needed(String firstArgument) {
    for (Class<?> type : COMMANDS) {
      Command command = type.getAnnotation(Command.class);
      // A help command describes the others.
      if (command.name().equals(firstArgument) && !command.helpCommand()) {
        return List.of(type);
      }
    }
    return COMMANDS;
  }

  @Override
  public Session session() {
    return session;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Splicesig.class.getPackage().getImplementationVersion();
      return new String[] {"splicesig " + (version == null ? "(not packaged)" : version)};
    }
  }
}
