package org.splicesig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Base64;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.splicesig.KeyDocument.ListedKey;
import org.splicesig.KeyDocument.Status;

class KeyDocumentTest {
  private static final VerifyingKey LISTED_REVOKED = key(1);
  private static final VerifyingKey NAMED_REVOKED = key(2);
  private static final VerifyingKey RETIRED = key(3);
  private static final VerifyingKey CURRENT = key(4);
  private static final VerifyingKey UNLISTED = key(5);

  private static final String JSON =
      "{'format':1,'origin':'A.example','later':[{}],'keys':[%s,%s,%s,%s],'endorsements':[%s,%s],'revocations':[%s,%s]}"
          .formatted(
              listed(LISTED_REVOKED, "revoked"),
              listed(NAMED_REVOKED, "retired"),
              listed(RETIRED, "retired"),
              listed(CURRENT, "current"),
              statement("earlier.example", "key", RETIRED),
              statement("a.example", "key", CURRENT),
              statement("a.example", "revoke", NAMED_REVOKED),
              statement("earlier.example", "revoke", UNLISTED));

  private static VerifyingKey key(int seed) {
    return SigningKey.generate(Algorithm.ED25519, KeyLab.seeded(seed)).verifyingKey();
  }

  private static String listed(VerifyingKey key, String status) {
    return "{'key_id':'%s','public_key':'%s','status':'%s'}"
        .formatted(key.id(), Base64.getEncoder().encodeToString(key.encoded()), status);
  }

  private static String statement(String origin, String kind, VerifyingKey key) {
    return "{'origin':'%s','context':'splicesig/%s','data':'%s','signature':'AA=='}"
        .formatted(origin, kind, Base64.getEncoder().encodeToString(key.encoded()));
  }

  private static KeyDocument parse(String json) throws MalformedException {
    return KeyDocument.parse(json.replace('\'', '"').getBytes(UTF_8));
  }

  @Test
  void anyWordOfRevocationCounts() throws MalformedException {
    KeyDocument document = parse(JSON);
    assertThat(document.keys())
        .extracting(ListedKey::status)
        .containsExactly(Status.REVOKED, Status.REVOKED, Status.RETIRED, Status.CURRENT);
    assertThat(document.endorsements()).hasSize(1);
    assertThat(document.revocations()).hasSize(1);

    TrustedKeys keys = document.addTo(TrustedKeys.of("a.example", UNLISTED), "a.EXAMPLE");
    assertThat(document.revoked())
        .containsExactly(LISTED_REVOKED.id(), NAMED_REVOKED.id(), UNLISTED.id())
        .allMatch(id -> keys.status("a.example", id).equals(KeyStatus.revoked()));
    assertThat(keys.status("a.example", RETIRED.id())).isEqualTo(KeyStatus.trusted(RETIRED));
    assertThat(keys.status("a.example", CURRENT.id())).isEqualTo(KeyStatus.trusted(CURRENT));
  }

  @Test
  void anotherOriginsDocumentChangesNothing() throws MalformedException {
    KeyDocument document = parse(JSON);
    TrustedKeys keys = TrustedKeys.empty();
    assertThatIllegalArgumentException()
        .isThrownBy(() -> document.addTo(keys, "b.example"))
        .withMessage("this key document is for a.example, not for b.example");
    assertThat(keys.status("a.example", CURRENT.id())).isEqualTo(KeyStatus.unknown());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
          'format':1       | 'format':2       | only key documents of "format" 1
          'format':1       | 'other':1        | needs "format"
          A.example        | a/b              | an origin must be
          'later'          | 'origin':'b','x' | appears twice
          'keys':[         | 'keys':1,'x':[   | must be an array
          'current'        | 'suspended'      | must be current, retired or revoked
          'key_id':'       | 'key_id':'0      | is not listed with that "key_id"
          'public_key':'MC | 'public_key':'AA | cannot be used
          splicesig/revoke | splicesig/key    | in the context splicesig/revoke
          """)
  void damageIsNamed(String sound, String damaged, String reason) {
    assertThatThrownBy(() -> parse(JSON.replace(sound, damaged)))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void itIsBounded() {
    String many = (statement("a", "key", CURRENT) + ",").repeat(4096);
    assertThatThrownBy(() -> parse(JSON.replace("'endorsements':[", "'endorsements':[" + many)))
        .hasMessage("\"endorsements\" has more than 4096 entries");
    assertThatThrownBy(() -> KeyDocument.parse(new byte[KeyDocument.MAX_BYTES + 1]))
        .hasMessageContaining("the limit is 16 MiB");
  }

  @Test
  void itIsNamedWhereOneKeyIsNeeded() {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> VerifyingKey.parse(JSON.replace('\'', '"')))
        .withMessageStartingWith("this is a key document");
  }
}
