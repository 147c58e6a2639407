package io.flinkmerge.launcher;

import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;

/** The command lines that released launchers took. Add to them, and change none. */
class ReleasedFlagsTest {

    @TempDir Path folder;

    @ParameterizedTest
    @CsvSource({
        "-i, -j, -V, --log, --ui",
        "--init, --jar, --version, --log, --ui",
        "--in, --ja, --ver, --lo, --u"
    })
    void theFlagsOfTheFirstReleaseMeanWhatTheyDid(
            String init, String jar, String version, String log, String ui) throws Exception {
        String script = Files.writeString(folder.resolve("a.sql"), "HELP").toString();
        Path library = Files.createFile(folder.resolve("a.jar"));

        Arguments arguments =
                Arguments.parse(
                        init,
                        script,
                        init,
                        script,
                        jar,
                        library.toString(),
                        version,
                        log,
                        "a.log",
                        ui,
                        "-Da=1",
                        "-D",
                        "b=2",
                        "--",
                        script);

        assertThat(arguments.initScripts()).map(Script::name).containsExactly(script, script);
        assertThat(arguments.scripts()).map(Script::name).containsExactly(script);
        assertThat(arguments.jars()).containsExactly(library);
        assertThat(arguments.flinkOptions()).isEqualTo(Map.of("a", "1", "b", "2"));
        assertThat(arguments.log()).isEqualTo(Path.of("a.log"));
        assertThat(arguments.version()).isTrue();
        assertThat(arguments.dashboard()).isTrue();
    }

    @ParameterizedTest
    @ValueSource(strings = {"-h", "--help"})
    void helpListsThem(String flag) throws Exception {
        try (Command command = new Command(folder, flag)) {
            assertThat(command.exitStatus()).isZero();
            assertThat(command.out()).contains("--init", "--jar", "-D", "--ui", "--log");
        }
    }
}
