package io.flinkmerge.launcher;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class ArgumentsTest {
    @Test
    void flinkOptionsAreTakenWithOrWithoutABlank() throws Exception {
        assertThat(Arguments.parse("-Da=1", "-D", "b=x=y").flinkOptions())
                .isEqualTo(Map.of("a", "1", "b", "x=y"));
    }

    @Test
    void theCommandToResumeRepeatsThisOneWithoutItsSecrets(@TempDir Path folder) throws Exception {
        Path script = Files.createFile(folder.resolve("it's.sql"));

        Arguments arguments =
                Arguments.parse(
                        "--resume",
                        "old",
                        "--ui",
                        "-Da=1 s",
                        "-D",
                        "s3.secret-key=x",
                        script.toString());

        assertThat(arguments.commandToResume(Path.of("/c/resume-1")))
                .isEqualTo(
                        "flink-merge --resume /c/resume-1 --ui '-Da=1 s' '-Ds3.secret-key=******' '"
                                + folder
                                + "/it'\\''s.sql'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    --nope           | Unrecognized option: --nope. See flink-merge --help.
                    missing.sql      | missing.sql: no such file.
                    --jar absent.jar | --jar takes a .jar file, but absent.jar is not one.
                    -D parallelism   | -D takes KEY=VALUE, but found parallelism.
                    """)
    void aMistakeIsNamed(String line, String message) {
        assertThatThrownBy(() -> Arguments.parse(line.split(" ")))
                .isInstanceOf(UsageException.class)
                .hasMessage(message);
    }
}
