package org.splicesig.history;

import com.google.common.collect.Maps;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.splicesig.KeyDocument;
import org.splicesig.MalformedException;
import org.splicesig.Message;
import org.splicesig.SignedMessage;
import org.splicesig.internal.tree.Hasher;

/**
 * One reading of an archive. It remembers only origins for which the auditor gave a key, so no
 * archive can make it grow. A {@link MalformedException} is a fault of the line last read.
 */
final class AuditPass {
  private final ArchiveInput input;
  private final AuditTrust trust;
  private final com.google.common.hash.Hasher signedLines = Hashing.sha256().newHasher();
  private final Hasher hasher = new Hasher();
  private final byte[] leafHash = new byte[Hasher.HASH];
  private final Map<String, OriginAudit> origins = new HashMap<>();
  private final Set<String> documented = new HashSet<>();

  AuditPass(ArchiveInput input, AuditTrust trust) {
    this.input = input;
    this.trust = trust;
  }

  AuditReport run() throws IOException, MalformedException {
    ArchiveLine.First first = first();
    for (ByteBuffer bytes = input.next(); bytes != null; bytes = input.next()) {
      ArchiveLine line = ArchiveLineParser.parse(bytes);
      if (line instanceof ArchiveLine.Last last) {
        return finish(first, last.signed());
      }
      hash(bytes);
      take(first, line);
    }
    throw new MalformedException("the end is missing: the archive is cut short");
  }

  private ArchiveLine.First first() throws IOException, MalformedException {
    ByteBuffer bytes = input.next();
    if (bytes == null) {
      throw new MalformedException("the file is empty");
    }
    String cause = "it does not start with {\"archive\":1";
    try {
      if (ArchiveLineParser.parse(bytes) instanceof ArchiveLine.First first) {
        hash(bytes);
        return first;
      }
    } catch (MalformedException e) {
      cause = e.reason();
    }
    throw new MalformedException(
        "not an archive, which has one JSON object on each line, plain or in gzip: " + cause);
  }

  private void hash(ByteBuffer line) {
    signedLines
        .putBytes(line.array(), line.arrayOffset() + line.position(), line.remaining())
        .putByte((byte) '\n');
  }

  private void take(ArchiveLine.First first, ArchiveLine line) throws MalformedException {
    if (line instanceof ArchiveLine.Whole message) {
      byte[] digest = hasher.digest(message.body());
      hasher.leaf(message.salt(), 0, digest, first.conversation(), leafHash, 0);
      origin(message.origin()).message(input.number(), leafHash, /* hasBody= */ true);
    } else if (line instanceof ArchiveLine.Erased message) {
      origin(message.origin()).message(input.number(), message.leafHash(), /* hasBody= */ false);
    } else if (line instanceof ArchiveLine.Sealing sealing) {
      takeSeal(first, sealing);
    } else if (line instanceof ArchiveLine.Unsealed unsealed) {
      takeUnsealed(first, unsealed.signed());
    } else if (line instanceof ArchiveLine.Keys keys) {
      takeKeys(keys.document());
    } else {
      throw new MalformedException("a second archive starts before the first has ended");
    }
  }

  private void takeSeal(ArchiveLine.First first, ArchiveLine.Sealing line)
      throws MalformedException {
    Seal seal = line.seal();
    if (!seal.conversation().equals(first.conversation())) {
      throw new MalformedException("the seal is of another conversation");
    }
    if (!seal.audience().equals(Seal.EVERYONE) && !seal.audience().equals(first.exporter())) {
      throw new MalformedException("the seal is for " + seal.audience() + ", not the exporter");
    }
    OriginAudit origin = origin(line.signed().origin());
    if (line.isBranch()) {
      origin.branch(seal, trust.judge(line));
    } else {
      origin.seal(input.number(), seal, trust.judge(line));
    }
  }

  private void takeUnsealed(ArchiveLine.First first, SignedMessage signed)
      throws MalformedException {
    if (!signed.message().context().equals(first.conversation())) {
      throw new MalformedException("the signed message is of another conversation");
    }
    OriginAudit origin = origin(signed.origin());
    trust.requireValid(signed, "the signed message");
    origin.unsealed();
  }

  private void takeKeys(KeyDocument document) throws MalformedException {
    String origin = document.origin();
    if (!trust.hasKeyOf(origin)) {
      return; // There is nothing that it could revoke.
    }
    if (origins.containsKey(origin) || !documented.add(origin)) {
      throw new MalformedException(
          "the keys of " + origin + " must come once, and before its other lines");
    }
    trust.learn(document);
  }

  private OriginAudit origin(String name) throws MalformedException {
    OriginAudit origin = origins.get(name);
    if (origin == null) {
      if (!trust.hasKeyOf(name)) {
        throw new MalformedException("no key was given for " + name);
      }
      origin = new OriginAudit(name);
      origins.put(name, origin);
    }
    return origin;
  }

  private AuditReport finish(ArchiveLine.First first, SignedMessage end)
      throws IOException, MalformedException {
    HashCode digest = signedLines.hash();
    if (!end.origin().equals(first.exporter())
        || !end.message().context().equals(ArchiveWriter.CONTEXT)) {
      throw new MalformedException(
          "the end must be signed by " + first.exporter() + ", in " + ArchiveWriter.CONTEXT);
    }
    if (!trust.hasKeyOf(first.exporter())) {
      throw new MalformedException("no key was given for the exporter, " + first.exporter());
    }
    trust.requireValid(end, "the end");
    if (!end.message().equals(Message.ofDigest(digest.asBytes(), ArchiveWriter.CONTEXT))) {
      throw new MalformedException(
          "the lines above are not those that the exporter signed: the file was edited, or saved"
              + " by a program that rewrites JSON");
    }
    if (input.next() != null) {
      throw new MalformedException("something follows the end of the archive");
    }
    Optional<AuditReport.Invalid> unheld =
        origins.values().stream()
            .flatMap(origin -> origin.unheld().stream())
            .min(Comparator.comparingLong(AuditReport.Invalid::line));
    if (unheld.isPresent()) {
      return unheld.get();
    }
    return new AuditReport.Genuine(
        first.conversation(),
        first.exporter(),
        digest.toString(),
        Maps.transformValues(origins, OriginAudit::part));
  }
}
