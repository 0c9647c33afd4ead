package org.splicesig.sim;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.net.URI;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A target is only a value, so nothing here is looked up or dialled. */
class GatewayTargetTest {
  @ParameterizedTest
  @ValueSource(
      strings = {"http://127.0.0.1:1", "http://[::1]:1/", "HTTP://LocalHost", "https://a.example"})
  void takesHttpsOrLoopbackAndNeverShowsItsToken(String url) {
    assertThat(new GatewayTarget(URI.create(url), "secret", List.of())).hasToString(url);
  }

  @ParameterizedTest
  @CsvSource({
    "http://a.example, in the clear",
    "https://me:secret@a.example, no user",
    "https://a.example?token=secret, no user",
    "localhost:8470, must be like",
  })
  void refusesWhatWouldExposeAToken(String url, String cause) {
    assertThatThrownBy(() -> new GatewayTarget(URI.create(url), "secret", List.of()))
        .hasMessageContaining(cause)
        .hasMessageNotContaining("secret");
  }
}
