package org.splicesig.internal.keys;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.splicesig.internal.keys.BadKeyException.orRefuse;

import com.fasterxml.jackson.core.JsonParser;
import java.io.IOException;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.ECNamedDomainParameters;
import org.bouncycastle.crypto.params.ECPrivateKeyParameters;
import org.bouncycastle.crypto.params.ECPublicKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PrivateKeyParameters;
import org.bouncycastle.crypto.params.Ed25519PublicKeyParameters;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.params.RSAPrivateCrtKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyInfoFactory;
import org.splicesig.MalformedException;
import org.splicesig.json.JsonDocuments;
import org.splicesig.json.JsonObjects;
import org.splicesig.json.JsonStrings;

/** A JSON Web Key (RFC 7517, 7518 and 8037), alone or in a JWK set. */
final class Jwk {
  private static final String DAMAGED = "the JWK is damaged";
  private static final int MAX_KEYS = 256;
  private static final int MAX_MEMBER_BYTES = 1 << 13;
  private static final JsonDocuments DOCUMENTS = new JsonDocuments(MAX_MEMBER_BYTES);
  private static final Set<String> MEMBERS =
      Set.of("kty", "use", "crv", "x", "y", "n", "e", "d", "p", "q", "dp", "dq", "qi");

  private final Map<String, String> members;

  private Jwk(Map<String, String> members) {
    this.members = members;
  }

  /** Returns the one key for signatures that {@code json} holds. */
  static KeyEntry entry(String json) {
    byte[] bytes = json.getBytes(UTF_8);
    List<Jwk> keys;
    try {
      keys = DOCUMENTS.read(bytes, 0, bytes.length, Jwk::keyOrSet);
    } catch (MalformedException e) {
      throw new BadKeyException("this is no JWK or JWK set: " + e.reason(), e);
    }
    keys.removeIf(key -> !key.members.containsKey("kty") || "enc".equals(key.members.get("use")));
    if (keys.isEmpty()) {
      throw new BadKeyException("no key found: this JSON holds no JWK for signatures");
    }
    if (keys.size() > 1) {
      throw new BadKeyException(
          "ambiguous: this JWK set has several keys; take one out with:"
              + " jq '.keys[] | select(.kid == \"ID\")' FILE > NEW");
    }
    Jwk key = keys.get(0);
    return key.members.containsKey("d")
        ? new KeyEntry.Private(() -> orRefuse(DAMAGED, key::privateKey))
        : new KeyEntry.Public(() -> orRefuse(DAMAGED, key::publicKey));
  }

  /** Returns the object itself, and those in its {@code keys}. */
  private static List<Jwk> keyOrSet(JsonParser parser) throws IOException, MalformedException {
    Map<String, String> own = new HashMap<>();
    List<Jwk> keys = new ArrayList<>(List.of(new Jwk(own)));
    JsonObjects.read(
        parser,
        (name, value) -> {
          if (name.equals("keys")) {
            keys.addAll(KeyJson.array(name, value, MAX_KEYS, Jwk::inSet));
          } else if (MEMBERS.contains(name)) {
            own.put(name, JsonStrings.string(name, value, MAX_MEMBER_BYTES));
          } else {
            return false;
          }
          return true;
        });
    return keys;
  }

  private static Jwk inSet(JsonParser parser) throws IOException, MalformedException {
    return new Jwk(KeyJson.strings(parser, MEMBERS, MAX_MEMBER_BYTES));
  }

  private CheckedPublicKey publicKey() {
    return PublicKeys.of(
        switch (text("kty")) {
          case "OKP" -> {
            if (!text("crv").equals("Ed25519")) {
              throw KeyPolicy.unsupported(FailureText.oneLine(text("crv")));
            }
            yield new Ed25519PublicKeyParameters(bytes("x"));
          }
          case "EC" ->
              new ECPublicKeyParameters(
                  curve().getCurve().validatePoint(number("x"), number("y")), curve());
          case "RSA" -> {
            KeyPolicy.checkRsa(number("n"), number("e"));
            yield new RSAKeyParameters(false, number("n"), number("e"));
          }
          default -> throw new BadKeyException("a JWK's \"kty\" must be OKP, EC or RSA");
        });
  }

  private InMemoryKey privateKey() throws IOException {
    CheckedPublicKey stated = publicKey();
    AsymmetricKeyParameter key =
        switch (stated.scheme()) {
          case ED25519 -> new Ed25519PrivateKeyParameters(bytes("d"));
          case RSA ->
              new RSAPrivateCrtKeyParameters(
                  number("n"),
                  number("e"),
                  number("d"),
                  number("p"),
                  number("q"),
                  number("dp"),
                  number("dq"),
                  number("qi"));
          default -> new ECPrivateKeyParameters(number("d"), curve());
        };
    return PrivateKeys.of(PrivateKeyInfoFactory.createPrivateKeyInfo(key), stated);
  }

  private ECNamedDomainParameters curve() {
    String name = text("crv");
    return switch (name) {
      case "P-256" -> Curves.P256;
      case "P-384" -> Curves.P384;
      default -> throw Curves.unsupported(name.matches("[\\w-]{1,20}") ? name : "an unknown curve");
    };
  }

  private BigInteger number(String name) {
    return new BigInteger(1, bytes(name));
  }

  private byte[] bytes(String name) {
    return BareKey.base64(text(name));
  }

  private String text(String name) {
    String value = members.get(name);
    if (value == null) {
      throw new BadKeyException("the JWK lacks \"" + name + '"');
    }
    return value;
  }
}
