package io.flinkmerge.launcher;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class ArgumentsTest {
    @Test
    void flinkOptionsAreTakenWithOrWithoutABlank() throws Exception {
        assertThat(Arguments.parse("-Da=1", "-D", "b=x=y").flinkOptions())
                .isEqualTo(Map.of("a", "1", "b", "x=y"));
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
