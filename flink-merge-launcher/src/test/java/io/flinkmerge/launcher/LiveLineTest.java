package io.flinkmerge.launcher;

import org.junit.jupiter.api.Test;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

class LiveLineTest {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final PrintStream terminal = new PrintStream(bytes, true, UTF_8);
    private final LiveLine line = new LiveLine(terminal);
    private final PrintStream other = line.sharedWith(terminal);

    @Test
    void itIsRedrawnInPlaceBelowOtherOutput() {
        line.show("1 applied");
        other.print("a warning\n");
        line.show("2 applied");
        line.show("3 applied");

        assertThat(visible()).isEqualTo("a warning\n3 applied");
    }

    @Test
    void itNeverErasesHalfALineOfOtherOutput() {
        other.print("a war");
        line.show("1 applied");
        other.print("ning\n");

        assertThat(visible()).isEqualTo("a warning\n");
    }

    private String visible() {
        return bytes.toString(UTF_8).replaceAll("[^\n]*\r\033\\[K|\033\\[\\?7[lh]", "");
    }
}
