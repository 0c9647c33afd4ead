package org.splicesig.spring;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class MetadataTest {
  @Test
  void eachPropertyIsDescribedForEditorsAndInTheManual() throws IOException {
    Path root = Path.of(System.getProperty("splicesig.root"));
    String manual = Files.readString(root.resolve("docs/spring-boot.md"));
    Path file = Path.of("target/classes/META-INF/spring-configuration-metadata.json");
    JsonNode properties = new ObjectMapper().readTree(file.toFile()).get("properties");

    assertThat(properties.findValuesAsText("name")).contains("splicesig.links.certificate-key");
    for (JsonNode property : properties) {
      String name = property.get("name").asText();
      assertThat(property.path("description").asText()).as(name).endsWith(".");
      assertThat(manual.contains("`" + name.replaceFirst("^splicesig\\.", ""))).as(name).isTrue();
    }
  }
}
