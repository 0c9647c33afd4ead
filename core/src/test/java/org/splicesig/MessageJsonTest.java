package org.splicesig;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Base64;
import java.util.Collections;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** JSON is written here with ' for ", and one character for each byte. */
class MessageJsonTest {
  private static final MessageJson JSON = MessageJson.reader();
  private static final byte[] SIGNATURE = {1, 2, 3};

  private static byte[] bytes(String json) {
    return json.replace('\'', '"').getBytes(ISO_8859_1);
  }

  private static String with(String members) {
    return "{'origin':'a','signature':'AQID'," + members + "}";
  }

  private static SignedMessage parse(byte[] json) throws MalformedException {
    return JSON.parseSigned(json, 0, json.length);
  }

  private static Outgoing outgoing(String json) throws MalformedException {
    return JSON.parseOutgoing(bytes(json), 0, json.length(), "default");
  }

  private static String json(Message message) {
    return MessageJson.toJson(SignedMessage.of("a", message, SIGNATURE)).replace('"', '\'');
  }

  @Test
  void writesTextDataOrDigest() {
    assertThat(json(Message.of("é\n😀".getBytes(UTF_8), "room")))
        .isEqualTo("{'origin':'a','context':'room','text':'é\\n😀','signature':'AQID'}");
    assertThat(json(Message.of(new byte[] {(byte) 0xc0, (byte) 0x80})))
        .isEqualTo("{'origin':'a','data':'wIA=','signature':'AQID'}");
    assertThat(json(Message.of(new byte[0]).withoutBytes()))
        .contains("'digest':'47DEQpj8HBSa+/TImW+5JCeuQeRkm5NMpJWZG3hSuFU='");
  }

  @Test
  void readsBackWhateverItWrites() throws Exception {
    var random = new Random(1);
    for (int i = 0; i < 300; i++) {
      int length = i % 50 == 0 ? 70_000 : random.nextInt(40);
      byte[] content = new byte[length];
      random.nextBytes(content);
      if (i % 4 != 0) {
        int[] codePoints = random.ints(length, 0, i % 4 == 1 ? 0x80 : 0x20000).toArray();
        content = new String(codePoints, 0, length).getBytes(UTF_8);
      }
      var signed = SignedMessage.of("a.example", Message.of(content, "\0😀" + i), SIGNATURE);
      byte[] json = MessageJson.toJson(signed).getBytes(UTF_8);
      assertThat(json).doesNotContain('\n', '\r');
      assertThat(parse(json)).isEqualTo(signed);
      assertThat(JSON.parseSigned(new ByteArrayInputStream(json)).message().bytes().orElseThrow())
          .isEqualTo(content);
    }
  }

  @Test
  void readsASliceInAnyOrderAndIgnoresOtherMembers() throws Exception {
    byte[] json =
        bytes(
            "xx { 'signature':'AQID', 'x':[{'text':1},{'text':null}], 't\\u0065xt':'\\ud83d\\ude00',"
                + " 'splice_to':7, 'origin':'A.Example' }\r\nyy");
    assertThat(JSON.parseSigned(json, 2, json.length - 4))
        .isEqualTo(SignedMessage.of("a.example", Message.of("😀".getBytes(UTF_8)), SIGNATURE));
  }

  static Stream<Arguments> malformed() {
    String many =
        IntStream.range(0, 10_000).mapToObj(i -> "'m" + i + "':0").collect(Collectors.joining(","));
    return Stream.of(
        arguments(" ", "no JSON"),
        arguments("[", "not a JSON object"),
        arguments("hello\033[2J", "not JSON"),
        arguments("\357\273\277" + with("'text':''"), "not JSON"),
        arguments("{'origin':'a", "cut short"),
        arguments("{'origin':'a',", "cut short"),
        arguments("{'text':1,'x':[[", "cut short"),
        arguments(with("'text':''") + "{}", "something follows"),
        arguments(with("'text':''") + "x", "something follows"),
        arguments("{'origin':'a','text':''}", "\"signature\" is missing"),
        arguments("{'signature':'','text':''}", "\"origin\" is missing"),
        arguments("{'origin':'\\u212a','signature':'','text':''}", "an origin must be"),
        arguments(with("'context':''"), "must be present"),
        arguments(with("'text':'','data':''"), "only one of"),
        arguments(with("'text':null"), "\"text\" must be a string"),
        arguments(with("'text':'','context':7"), "\"context\" must be a string"),
        arguments(with("'text':'','context':'" + "\303\251".repeat(128) + "'"), "has 256 bytes"),
        arguments(with("'text':'a','t\\u0065xt':'a'"), "\"text\" appears twice"),
        arguments(with("'text':'','x':[{'\\u001b':1,'\\u001b':1}]"), "a member appears twice"),
        arguments(with("'text':'\\ud800'"), "half a surrogate pair"),
        arguments(with("'text':'','context':'\\ude00\\ud83d'"), "half a surrogate pair"),
        arguments(with("'text':'','x':{'y':['\\udc00']}"), "half a surrogate pair"),
        arguments(with("'text':'','\\ud800':0"), "half a surrogate pair"),
        arguments(with("'text':'\300\257'"), "not valid UTF-8"),
        arguments(with("'text':'\355\240\275\355\270\200'"), "not valid UTF-8"),
        arguments(with("'text':'','x':'\364\220\200\200'"), "not valid UTF-8"),
        arguments(new String(with("'text':''").getBytes(UTF_16LE), ISO_8859_1), "not JSON"),
        arguments(with("'data':'QQ'"), "lacks its padding"),
        arguments(with("'data':'QQ==QQ=='"), "padding is wrong"),
        arguments(with("'data':'QR=='"), "unused bits"),
        arguments(with("'data':'QUF='"), "unused bits"),
        arguments(with("'data':'a-b_'"), "URL-safe"),
        arguments(with("'data':'QUFB\\nQUFB'"), "character 5 is U+000A"),
        arguments(with("'digest':'AQID'"), "has 3 bytes; SHA-256 has 32"),
        arguments(with("'text':'','x':" + "[".repeat(100_000)), "nested more than 200"),
        arguments(with("'text':'','x':" + "1".repeat(2000)), "more than 1000 characters"),
        arguments(with("'text':'','" + "n".repeat(2000) + "':0"), "more than 1000 characters"),
        arguments(with("'text':''," + many), "more than 10000 members"));
  }

  @ParameterizedTest(name = "{index}: {1}")
  @MethodSource("malformed")
  void namesTheCause(String json, String reason) {
    assertThatThrownBy(() -> parse(bytes(json)))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining(reason)
        .hasMessageMatching("[ -~]+");
    assertThatThrownBy(() -> JSON.parseSigned(new ByteArrayInputStream(bytes(json))))
        .isInstanceOf(MalformedException.class)
        .hasMessageContaining(reason);
  }

  @Test
  void damageGivesAMessageOrAReasonAndNothingElse() {
    var random = new Random(2);
    byte[] alphabet = bytes("{}[]',:\\u0d8 \0\377e-=");
    int refused = 0;
    for (int i = 0; i < 20_000; i++) {
      byte[] json = bytes(with("'text':'\\ud83d\\ude00','x':[1.5e3,{'y':[true]}],'context':'c'"));
      for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
        json[random.nextInt(json.length)] = alphabet[random.nextInt(alphabet.length)];
      }
      try {
        SignedMessage signed = parse(json);
        assertThat(parse(MessageJson.toJson(signed).getBytes(UTF_8))).isEqualTo(signed);
      } catch (MalformedException e) {
        assertThat(e.reason()).matches("[ -~]+");
        refused++;
      }
    }
    assertThat(refused).isBetween(10_000, 19_999);
  }

  @Test
  void theLimitCountsTheMessagesOwnBytes() throws Exception {
    MessageJson small = MessageJson.reader(4);
    for (String fits : new String[] {"'text':'\\u0000\\u0000\\u00e9'", "'data':'AAAAAA=='"}) {
      assertThat(small.parseSigned(new ByteArrayInputStream(bytes(with(fits)))).message().bytes())
          .hasValueSatisfying(content -> assertThat(content).hasSize(4));
    }
    for (String over : new String[] {"'text':'abc\\u00e9'", "'data':'AAAAAAA='"}) {
      assertThatThrownBy(() -> small.parseSigned(new ByteArrayInputStream(bytes(with(over)))))
          .hasMessageEndingWith("has 5 bytes; the limit is 4");
    }
  }

  @Test
  @SuppressWarnings("InputStreamSlowMultibyteRead")
  void anEndlessStringIsRefused() {
    InputStream endless =
        new InputStream() {
          private final InputStream start = new ByteArrayInputStream(bytes("{'text':'"));

          @Override
          public int read() throws IOException {
            return start.available() > 0 ? start.read() : 'a';
          }
        };
    assertThatThrownBy(() -> MessageJson.reader(100).parseSigned(endless))
        .hasMessage("a string is too long; the limit for a message is 100 bytes");
  }

  @Test
  void readsAMessageToSign() throws Exception {
    Message hello = Message.of("hello".getBytes(UTF_8), "default");
    assertThat(outgoing("{'text':'hello'}")).isEqualTo(Outgoing.of(hello));
    assertThat(outgoing("{'text':'hello','context':''}").message().context()).isEmpty();
    String digest = Base64.getEncoder().encodeToString(hello.digest());
    Outgoing hinted = outgoing("{'splice_to':['b','c'],'digest':'" + digest + "'}");
    assertThat(hinted).isEqualTo(Outgoing.of(hello, SpliceHint.of("b"), SpliceHint.of("c")));
    assertThat(hinted.message().bytes()).isEmpty();
  }

  @Test
  void hintsAreABoundedArrayOfStrings() {
    for (String hints : new String[] {"'b'", "[1]", "[['b']]", "null"}) {
      assertThatThrownBy(() -> outgoing("{'text':'','splice_to':" + hints + "}"))
          .hasMessage("\"splice_to\" must be an array of strings");
    }
    String many = String.join(",", Collections.nCopies(Outgoing.MAX_HINTS + 1, "'b'"));
    assertThatThrownBy(() -> outgoing("{'text':'','splice_to':[" + many + "]}"))
        .hasMessage("\"splice_to\" has more than 4096 entries");
  }
}
