package org.splicesig.cli.verify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.splicesig.MalformedException;
import org.splicesig.MessageJson;
import org.splicesig.PublicKeyFile;
import org.splicesig.SignedMessage;
import org.splicesig.Verdict;
import org.splicesig.Verifier;
import org.splicesig.VerifyingKey;
import org.splicesig.cli.CommandException;
import org.splicesig.cli.ExitStatus;
import org.splicesig.cli.Session;
import org.splicesig.cli.lines.JsonLines;
import org.splicesig.cli.lines.LineReader;
import org.splicesig.cli.lines.MessageLimit;
import org.splicesig.cli.schemes.ResearchOption;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** {@code splicesig inspect}. */
@Command(name = "inspect", description = "Explain each line's signature.")
@SuppressWarnings("NullAway.Init") // Picocli sets the fields.
public final class InspectCommand implements Callable<Integer> {
  @Spec private CommandSpec spec;

  @Option(
      names = "--checkpoint",
      description =
          "Print each checked root as a C2SP signed note instead. Needs an Ed25519 --key.")
  private boolean checkpoint;

  @Option(
      names = "--key",
      paramLabel = "FILE",
      description =
          "A public key or key document, with which each line's own root signature is checked.")
  private @Nullable Path keyFile;

  @Mixin private MessageLimit limit;
  @Mixin private ResearchOption research;

  @Parameters(
      arity = "0..1",
      paramLabel = "FILE",
      description = "Signed messages, as JSON lines. Default: standard input.")
  private @Nullable Path file;

  private String lastPage = "";

  InspectCommand() {}

  private record Checker(KeysForRun trust, Verifier verifier) {
    Verdict check(SignedMessage signed) {
      trust.admit(signed.origin());
      return verifier.verify(signed);
    }
  }

  @Override
  public Integer call() throws IOException {
    Session session = Session.of(spec);
    Checker checker = readKey();
    int status = ExitStatus.OK;
    try (LineReader lines = LineReader.open(file, session);
        Writer out = new BufferedWriter(new OutputStreamWriter(session.out(), UTF_8))) {
      lines.onPause(out);
      var json = new JsonLines(lines, limit.bytes());
      while (json.next()) {
        Verdict verdict;
        try {
          verdict = inspect(lines.number(), json.marked(), checker, out);
        } catch (MalformedException e) {
          verdict = new Verdict.Malformed(e.reason());
        }
        if (verdict != null && !verdict.isValid()) {
          out.flush();
          session.tell(lines.where() + ": " + verdict.name() + ": " + verdict.reason());
          status = ExitStatus.NOT_VALID;
        }
      }
    }
    return status;
  }

  private @Nullable Checker readKey() throws IOException {
    if (keyFile == null) {
      if (checkpoint) {
        throw new CommandException("--checkpoint needs --key FILE, the signer's public key");
      }
      return null;
    }
    PublicKeyFile keys = research.publicKeys(keyFile);
    if (checkpoint && keys instanceof PublicKeyFile.Single single) {
      requireEd25519(single.key());
    }
    KeysForRun trust = KeysForRun.of(keys);
    return new Checker(trust, Verifier.of(trust.keys()));
  }

  private void requireEd25519(VerifyingKey key) {
    if (!key.algorithm().equals("ed25519")) {
      throw new CommandException(
          keyFile + ": a signed note needs an Ed25519 key, and this one is " + key.algorithm());
    }
  }

  /** Returns the verdict, or null if there is neither a key nor a mark to give one. */
  private @Nullable Verdict inspect(
      long line, MessageJson.Marked marked, @Nullable Checker checker, Writer out)
      throws IOException, MalformedException {
    SignedMessage signed = marked.signed();
    if (checker == null) {
      String mark = marked.revoked() ? "marked as revoked, and " : "";
      print(Explanation.of(line, signed, mark + "not checked: all below is only claimed"), out);
      return marked.revoked()
          ? new Verdict.Revoked(signed.origin(), signed.inspect().keyId())
          : null;
    }
    Verdict verdict = RevokedMark.apply(marked.revoked(), checker.check(signed));
    if (!checkpoint) {
      print(Explanation.of(line, signed, verdict.name()), out);
    } else if (verdict instanceof Verdict.Valid valid) {
      requireEd25519(valid.key());
      print(signed.inspect().signedNote(valid.key()), out);
    }
    return verdict;
  }

  /** The messages of a batch share one note, which is printed once. */
  private void print(String page, Writer out) throws IOException {
    if (!page.equals(lastPage)) {
      out.write(lastPage.isEmpty() ? page : '\n' + page);
      lastPage = page;
    }
  }
}
