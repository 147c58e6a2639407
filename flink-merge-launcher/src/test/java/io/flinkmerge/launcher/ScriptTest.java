package io.flinkmerge.launcher;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;

import static java.nio.charset.StandardCharsets.UTF_16;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class ScriptTest {
    private static final String SQL = "-- café\nSELECT 'two\nlines';\nHELP;\n";

    @TempDir Path folder;

    @Test
    void aByteOrderMarkAndWindowsLineEndsChangeNothing() throws Exception {
        Path saved =
                Files.writeString(folder.resolve("a.sql"), "\uFEFF" + SQL.replace("\n", "\r\n"));

        assertThat(Script.read(saved).statements())
                .containsExactly(
                        new Statement("SELECT 'two\nlines'", 2, 1, true),
                        new Statement("HELP", 4, 1, true));
    }

    @Test
    void anotherEncodingIsRefusedWithTheRemedy() throws Exception {
        Path saved = Files.writeString(folder.resolve("a.sql"), SQL, UTF_16);

        assertThatThrownBy(() -> Script.read(saved))
                .hasMessageEndingWith("a.sql is not UTF-8 text. Save it as UTF-8.");
    }

    @Test
    void aLinkedScriptLiesWhereItsTargetDoes() throws Exception {
        Path real = Files.createDirectory(folder.resolve("real"));
        Path link =
                Files.createSymbolicLink(
                        folder.resolve("link.sql"), Files.writeString(real.resolve("a.sql"), SQL));

        assertThat(Script.read(link).folder()).isEqualTo(real.toRealPath());
    }
}
