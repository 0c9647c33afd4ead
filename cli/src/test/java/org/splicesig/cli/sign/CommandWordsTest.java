package org.splicesig.cli.sign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;

class CommandWordsTest {
  @Test
  void quotesGroupAndNothingIsExpanded() {
    assertThat(CommandWords.split(" kms\t-k 'my key' --x=\"it's\"! '' '$A|\\' *\n"))
        .containsExactly("kms", "-k", "my key", "--x=it's!", "", "$A|\\", "*");
  }

  @Test
  void refusesWhatOnlyAShellCouldRun() {
    assertThatThrownBy(() -> CommandWords.split("kms | base64 -d"))
        .hasMessageContainingAll("not run by a shell", "|");
    assertThatThrownBy(() -> CommandWords.split("kms 'key")).hasMessageContaining("never closed");
  }
}
