package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** What the launcher does with the checkpoints of a job that has stopped. */
@Tag("slow")
class CheckpointsITCase extends LauncherTestBase {
    @Test
    void aStoppedScriptResumesWithoutRepeatingAWrite(@TempDir Path kept) throws Exception {
        Path input = Files.createDirectory(kept.resolve("input"));
        Files.writeString(input.resolve("first.csv"), "1,1\n1,2\n");
        String counts =
                """
                CREATE TABLE counts (id INT, n INT, PRIMARY KEY (id) NOT ENFORCED) WITH (
                  'connector' = 'merge', 'merge.columns.n' = 'INCREMENT', 'target.connector' = 'paimon',
                  'target.path' = '$/counts', 'target.auto-create' = 'true', 'target.bucket' = '1');
                """
                        .replace("$", kept.toString());
        String script =
                counts
                        + """
                CREATE TABLE events (id INT, n INT) WITH (
                  'connector' = 'filesystem', 'format' = 'csv', 'path' = '$/input', 'source.monitor-interval' = '50 ms');
                BEGIN STATEMENT SET; INSERT INTO counts VALUES (1, 100); END;
                SET 'execution.checkpointing.dir' = 'file://$/checkpoints';
                SET 'execution.checkpointing.interval' = '200 ms';
                INSERT INTO counts SELECT * FROM events;
                """
                                .replace("$", kept.toString());
        interruptWhenShown("running: 2 applied");
        assertThat(run(script)).as(ERR.toString(UTF_8)).isEqualTo(Outcome.INTERRUPTED);
        Matcher command =
                Pattern.compile("flink-merge --resume (\\S+) ").matcher(ERR.toString(UTF_8));
        assertThat(command.find()).as(ERR.toString(UTF_8)).isTrue();
        Path file = Path.of(command.group(1));
        clearTheScreen();

        assertThat(run(counts + "INSERT INTO counts VALUES (2, 1);", Progress.read(file)))
                .isEqualTo(Outcome.FAILED);
        assertThat(ERR.toString(UTF_8)).contains("had another statement in this place");
        clearTheScreen();

        Files.move(
                Files.writeString(kept.resolve("second.csv"), "1,4\n"),
                input.resolve("second.csv"));
        interruptWhenShown("running: [1-9] applied");
        assertThat(run(script, Progress.read(file)))
                .as(ERR.toString(UTF_8))
                .isEqualTo(Outcome.INTERRUPTED);
        assertThat(ERR.toString(UTF_8))
                .containsSubsequence("Skipping", "Resuming from", "--resume " + file);
        clearTheScreen();

        // A cancelled job may leave its last commit to the one that resumes it.
        Files.move(
                Files.writeString(kept.resolve("third.csv"), "1,0\n"), input.resolve("third.csv"));
        interruptWhenShown("running: 0 applied, 1 unchanged");
        run(script, Progress.read(file));
        clearTheScreen();
        run(counts + "SET 'execution.runtime-mode' = 'batch'; SELECT n FROM counts");
        assertThat(OUT.toString(UTF_8)).contains("| 107 |");
    }
}
