package org.splicesig.gateway.internal.config;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.base.Utf8;
import com.google.common.net.HostAndPort;
import java.net.IDN;
import java.util.regex.Pattern;

/** The rules for names that operators type. Each method throws IllegalArgumentException. */
public final class Names {
  /** Contexts that start with this belong to the protocol. */
  public static final String RESERVED = "splicesig/";

  public static final String RESERVED_RULE =
      "contexts under " + RESERVED + " belong to the protocol";

  public static final String ENDORSE = RESERVED + "key";
  public static final String REVOKE = RESERVED + "revoke";
  public static final String LINK = RESERVED + "link";
  public static final int MAX_CONTEXT_BYTES = 255;

  static final String DEFAULT_ADDRESS = "127.0.0.1:8470";
  static final String ORIGIN = "1 to 255 of a-z 0-9 . - _ :";
  static final String ADDRESS = "a host and port, such as \"127.0.0.1:8470\" or \"[::]:8470\"";

  private static final String HOST_RULE =
      "a host name must be labels of 1 to 63 letters, digits, - or _, with dots between";
  private static final Pattern ORIGIN_RULE = Pattern.compile("[A-Za-z0-9._:-]{1,255}");

  private Names() {}

  /** Returns an origin in lower case. */
  public static String origin(String name) {
    if (!ORIGIN_RULE.matcher(name).matches()) {
      throw new IllegalArgumentException("an origin must be " + ORIGIN);
    }
    return Ascii.toLowerCase(name);
  }

  /** Returns text that a client's contexts can start with. */
  public static String prefix(String prefix) {
    if (Utf8.encodedLength(prefix) > MAX_CONTEXT_BYTES) {
      throw new IllegalArgumentException("a prefix may have at most 255 bytes, as a context may");
    }
    if (prefix.startsWith(RESERVED)) {
      throw new IllegalArgumentException(RESERVED_RULE);
    }
    return prefix;
  }

  /** Returns a host's name as DNS and HTTP carry it: in ASCII and lower case. */
  static String host(String name) {
    // Java follows IDNA 2003, which turns these into the name of another host than IDNA 2008 does.
    if (CharMatcher.anyOf("ßẞς\u200C\u200D").matchesAnyOf(name)) {
      throw new IllegalArgumentException(
          "a host name with ß, ς or a joiner has two spellings in ASCII; give the one that you mean, such as its xn-- form");
    }
    String ascii;
    try {
      ascii = Ascii.toLowerCase(IDN.toASCII(name, IDN.ALLOW_UNASSIGNED));
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(HOST_RULE, e);
    }
    if (!ascii.matches("[a-z0-9._-]+")) {
      throw new IllegalArgumentException(HOST_RULE);
    }
    return ascii;
  }

  static HostAndPort address(String address) {
    if (!address.matches("([^\\s:/\\[\\]]+|\\[[0-9A-Fa-f:.]*:[0-9A-Fa-f:.]*]):[0-9]{1,5}")) {
      throw new IllegalArgumentException("the address to listen on must be " + ADDRESS);
    }
    HostAndPort parts = HostAndPort.fromString(address);
    return address.startsWith("[")
        ? parts
        : HostAndPort.fromParts(host(parts.getHost()), parts.getPort());
  }
}
