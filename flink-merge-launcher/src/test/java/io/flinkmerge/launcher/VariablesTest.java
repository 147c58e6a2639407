package io.flinkmerge.launcher;

import org.junit.jupiter.api.Test;

import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;

class VariablesTest {
    @Test
    void aFolderNameStaysText() {
        Variables variables = new Variables(Path.of("/it's $1"), Path.of("/${script.dir}"));

        assertThat(variables.expand("VALUES ('${script.dir}/a', '${scratch.dir}')"))
                .isEqualTo("VALUES ('/it''s $1/a', '/${script.dir}')");
    }

    @Test
    void aHintMayUseThem() {
        Variables variables = new Variables(Path.of("/a"), Path.of("/b"));

        assertThat(variables.expand("t /*+ OPTIONS('a' = '/*/', 'path' = '${scratch.dir}') */"))
                .isEqualTo("t /*+ OPTIONS('a' = '/*/', 'path' = '/b') */");
    }

    @Test
    void onlyKnownNamesInStringsAreReplaced() {
        String sql = "SELECT '${other}', `${script.dir}` -- '${script.dir}'";

        assertThat(new Variables(Path.of("/a"), Path.of("/b")).expand(sql)).isEqualTo(sql);
    }
}
