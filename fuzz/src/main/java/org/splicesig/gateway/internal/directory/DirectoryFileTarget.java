package org.splicesig.gateway.internal.directory;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.fuzz.Checks.require;
import static org.splicesig.fuzz.Checks.requireEqual;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.NullMarked;
import org.splicesig.MalformedException;
import org.splicesig.federation.trust.KeyRing;
import org.splicesig.federation.trust.KeyStatement;
import org.splicesig.federation.trust.OwnKey;
import org.splicesig.federation.trust.PeerList;
import org.splicesig.fuzz.Input;
import org.splicesig.fuzz.KeyDocumentTarget;
import org.splicesig.fuzz.MemoryFiles;
import org.splicesig.fuzz.Target;

/** {@code peers.json}, {@code keys.json} and {@code tokens.json}. */
@NullMarked
public final class DirectoryFileTarget implements Target {
  private static final List<Class<? extends Record>> FILES =
      List.of(PeerList.class, KeyRing.class, Tokens.class);

  @Override
  public List<byte[]> seeds() throws IOException, MalformedException {
    PeerList peers = KeyDocumentTarget.learnt();
    KeyStatement endorsed = peers.peers().get(0).endorsements().get(0);
    var key =
        new OwnKey(
            endorsed.publicKey(), new OwnKey.Signature("a.example", endorsed.signature()), null);
    Token token = Token.of("app", "secret", Set.of(Scope.values()), "room/");
    return List.of(
        Input.seed(StoredJson.write(peers), 0),
        Input.seed(StoredJson.write(new KeyRing(List.of(key))), 1),
        Input.seed(StoredJson.write(new Tokens(List.of(token))), 2));
  }

  @Override
  public boolean run(Input input) throws IOException {
    Class<? extends Record> type = input.pick(FILES);
    Path file = MemoryFiles.holding(input.rest());
    Record value;
    try {
      value = StoredJson.read(file, type);
    } catch (IOException e) {
      require(String.valueOf(e.getMessage()).startsWith(file + ":"), "a refusal names the file");
      return false;
    }
    Path again = MemoryFiles.holding(StoredJson.write(value).getBytes(UTF_8));
    requireEqual(value, StoredJson.read(again, type), "the round trip");
    return true;
  }
}
