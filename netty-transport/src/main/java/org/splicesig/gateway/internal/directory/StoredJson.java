package org.splicesig.gateway.internal.directory;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonMappingException;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.CharConversionException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.function.Function;
import org.splicesig.KeyId;
import org.splicesig.VerifyingKey;
import org.splicesig.netty.internal.files.TextFiles;

/**
 * Records as JSON files, each with a {@code format} number. The names of the records' components
 * are therefore a contract. An unknown member is an error, or the next write would drop it.
 */
final class StoredJson {
  private static final ObjectMapper MAPPER =
      JsonMapper.builder()
          .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
          .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
          .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES)
          .addModule(values())
          .build();

  private StoredJson() {}

  static <T extends Record> T read(Path file, Class<T> type) throws IOException {
    byte[] bytes;
    try {
      bytes = Files.readAllBytes(file);
    } catch (IOException e) {
      throw TextFiles.unreadable(file, e);
    }
    return parse(file.toString(), bytes, type);
  }

  /** Takes what an error is to call the bytes. */
  static <T extends Record> T parse(String file, byte[] bytes, Class<T> type) throws IOException {
    try {
      if (!(MAPPER.readTree(bytes) instanceof ObjectNode json) || !json.path("format").isInt()) {
        throw new IOException(file + ": is damaged: it has no format number");
      }
      int format = json.remove("format").intValue();
      int latest = latestFormat(type);
      if (format < 1 || format > latest) {
        throw new IOException(
            "%s: has format %s, and this release reads only %s%s"
                .formatted(
                    file,
                    format,
                    latest == 1 ? "1" : "1 to " + latest,
                    format > latest ? "; a later release wrote it" : ""));
      }
      T value = MAPPER.treeToValue(json, type);
      return format == 1 && value instanceof Tokens old ? type.cast(old.fromFormat1()) : value;
    } catch (JsonProcessingException e) {
      throw new IOException(file + ": is damaged" + where(e), e);
    } catch (CharConversionException e) {
      // Jackson takes a file that starts with zero bytes for UTF-32.
      throw new IOException(file + ": is damaged: it is not text", e);
    }
  }

  static String write(Record value) throws IOException {
    ObjectNode json = MAPPER.createObjectNode().put("format", latestFormat(value.getClass()));
    json.setAll(MAPPER.<ObjectNode>valueToTree(value));
    return MAPPER.writerWithDefaultPrettyPrinter().writeValueAsString(json) + "\n";
  }

  private static int latestFormat(Class<?> type) {
    return type == Tokens.class ? 2 : 1;
  }

  /** Jackson's own message would quote the file. */
  private static String where(JsonProcessingException e) {
    if (e instanceof JsonMappingException mapping && !mapping.getPath().isEmpty()) {
      return mapping.getPath().stream()
          .map(step -> step.getIndex() < 0 ? step.getFieldName() : "" + step.getIndex())
          .collect(joining("/", " at /", ""));
    }
    return e.getLocation() == null ? "" : " near line " + e.getLocation().getLineNr();
  }

  private static SimpleModule values() {
    var module = new SimpleModule();
    asString(module, Scope.class, Scope::toString, Scope::parse);
    asString(module, KeyId.class, KeyId::toString, KeyId::parse);
    asString(
        module,
        VerifyingKey.class,
        key -> Base64.getEncoder().encodeToString(key.encoded()),
        text -> VerifyingKey.decode(Base64.getDecoder().decode(text)));
    return module;
  }

  private static <T> void asString(
      SimpleModule module, Class<T> type, Function<T, String> write, Function<String, T> parse) {
    module.addSerializer(
        type,
        new JsonSerializer<T>() {
          @Override
          public void serialize(T value, JsonGenerator json, SerializerProvider unused)
              throws IOException {
            json.writeString(write.apply(value));
          }
        });
    module.addDeserializer(
        type,
        new JsonDeserializer<T>() {
          @Override
          public T deserialize(JsonParser json, DeserializationContext unused) throws IOException {
            return parse.apply(json.getText());
          }
        });
  }
}
