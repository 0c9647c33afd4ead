package org.splicesig.schemes.flow.internal;

import java.util.HexFormat;
import org.splicesig.KeyId;

/**
 * Names one block's tree: who signed it, and its random id of 16 bytes.
 *
 * @param idHigh the id's first 8 bytes, big-endian
 */
public record BlockId(String origin, KeyId keyId, long idHigh, long idLow) {
  String idHex() {
    return HexFormat.of().toHexDigits(idHigh) + HexFormat.of().toHexDigits(idLow);
  }
}
