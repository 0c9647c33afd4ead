package org.splicesig.json;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.splicesig.MalformedException;

class MessageReaderTest {
  @ParameterizedTest
  @ValueSource(
      strings = {
        "7",
        "null",
        "[[{'text':'inner'}]]",
        "{}",
        "{'text':{'text':'inner'},'x':1}",
        "{'text':'a','text':{'y':[]}}",
        "{'x':[[{'y':1,'y':[2]}],3],'text':'a'}",
        "{'x':['\\ud800',[]],'text':'a'}",
        "{'splice_to':['b',{'c':[]}],'text':'a'}",
        "{'text':'past the limit'}"
      })
  void theElementAfterABadOneIsRead(String bad) throws Exception {
    byte[] json =
        ("[{'text':'one'}," + bad + ",{'text':'two'}," + bad + "]")
            .replace('\'', '"')
            .getBytes(UTF_8);
    assertThat(new JsonDocuments(5).read(json, 0, json.length, MessageReaderTest::texts))
        .containsExactly("one", "malformed", "two", "malformed");
  }

  private static List<String> texts(JsonParser parser) throws IOException {
    List<String> texts = new ArrayList<>();
    while (parser.nextToken() != JsonToken.END_ARRAY) {
      try {
        byte[] text = MessageReader.outgoing(parser, "", 5).message().bytes().orElseThrow();
        texts.add(new String(text, UTF_8));
      } catch (MalformedException e) {
        texts.add("malformed");
      }
    }
    return texts;
  }
}
