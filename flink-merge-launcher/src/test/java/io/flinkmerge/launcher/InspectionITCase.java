package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;

import org.apache.flink.table.api.ValidationException;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Tag("slow")
class InspectionITCase extends LauncherTestBase {
    private static final String SCRIPT =
            """
            SET 'state.backend.type' = '%s';
            SET 'parallelism.default' = '2';
            SET 'execution.checkpointing.dir' = 'file://$/checkpoints';
            SET 'execution.checkpointing.interval' = '1 h';
            CREATE TABLE events (
              id INT, name STRING, n INT, ts BIGINT, gone BOOLEAN, at_time AS TO_TIMESTAMP_LTZ(ts, 3),
              WATERMARK FOR at_time AS at_time - INTERVAL '1' DAY
            ) WITH ('connector' = 'filesystem', 'format' = 'json', 'path' = '$/input', 'source.monitor-interval' = '1 h');
            CREATE TABLE by_family (id INT, name STRING, n INT, ts BIGINT, gone BOOLEAN, PRIMARY KEY (id) NOT ENFORCED) WITH (
              'connector' = 'merge', 'target.connector' = 'blackhole', 'merge.preload' = 'never', 'merge.state-ttl' = '1 d',
              'merge.comparison-columns' = 'ts', 'merge.delete-column' = 'gone', 'merge.families.names.columns' = 'name',
              'merge.ordering' = 'arrival');
            CREATE TABLE by_version (id INT, name STRING, n INT, ts BIGINT, gone BOOLEAN, PRIMARY KEY (id) NOT ENFORCED) WITH (
              'connector' = 'merge', 'target.connector' = 'blackhole', 'merge.preload' = 'never',
              'merge.comparison-columns' = 'ts', 'merge.delete-column' = 'gone', 'merge.ordering' = 'version');
            CREATE TABLE held (region STRING, id DECIMAL(5, 1), n INT, ts BIGINT, PRIMARY KEY (region, id) NOT ENFORCED) WITH (
              'connector' = 'merge', 'target.connector' = 'blackhole', 'merge.preload' = 'never', 'merge.cache-size' = '%s',
              'merge.comparison-columns' = 'ts', 'merge.ordering' = 'watermark');
            EXECUTE STATEMENT SET BEGIN
              INSERT INTO by_family SELECT id, name, n, ts, gone FROM events;
              INSERT INTO by_version SELECT id, name, n, ts, gone FROM events;
              INSERT INTO held SELECT 'a=b', id, n, ts FROM events;
            END;
            """;

    @ParameterizedTest
    @CsvSource({"hashmap, 1 mb", "rocksdb, 0"})
    void aKeysRowVersionsAndWaitingEventsArePrinted(
            String backend, String cacheSize, @TempDir Path kept) throws Exception {
        Files.writeString(
                Files.createDirectory(kept.resolve("input")).resolve("events.json"),
                """
                {"id": 1, "ts": 5, "gone": true}
                {"id": 1, "name": "Ada", "ts": 20}
                {"id": 2, "name": "Bob", "ts": 15}
                {"id": 1, "n": 7, "ts": 10}
                """);
        interruptWhenShown("4 applied.*4 applied.*4 waiting");
        Outcome outcome = run(SCRIPT.formatted(backend, cacheSize).replace("$", kept.toString()));
        assertThat(outcome).as(ERR.toString(UTF_8)).isEqualTo(Outcome.INTERRUPTED);
        Matcher last = Pattern.compile("Last checkpoint: (.*)").matcher(OUT.toString(UTF_8));
        assertThat(last.find()).as(OUT.toString(UTF_8)).isTrue();
        String checkpoint = last.group(1);

        assertThat(inspect(checkpoint, "1").replaceAll("event: .*", "event: TIME"))
                .isEqualTo(
                        """
                        Merge[by_family]
                          Row: {"id":1,"name":"Ada","n":7,"ts":20}
                          Last accepted event: TIME
                          Version of family 'names': {"ts":20}
                          Version of the columns in no family: {"ts":10}
                          Version of the last delete: {"ts":5}
                        Merge[by_version]
                          Row: {"id":1,"name":"Ada","n":7,"ts":20}
                          Version of name: {"ts":20}
                          Version of n: {"ts":10}
                          Version of the last delete: {"ts":5}
                        """);
        assertThat(inspect(checkpoint, "id=1", "region=a=b"))
                .isEqualTo(
                        """
                        Merge[held]
                          No row yet.
                          Waiting: +I {"region":"a=b","id":1.0,"ts":5}
                          Waiting: +I {"region":"a=b","id":1.0,"n":7,"ts":10}
                          Waiting: +I {"region":"a=b","id":1.0,"ts":20}
                        """);
        assertThat(inspect(checkpoint, "id=1", "region=A"))
                .contains("No row and no waiting event. One of its keys is {\"region\":\"a=b\"");
        assertThatThrownBy(() -> inspect(checkpoint, "id=1", "land=a"))
                .isInstanceOf(ValidationException.class)
                .hasMessageContaining(
                        "Merge[held] takes --key region=<STRING> --key id=<DECIMAL(5, 1)>.");
    }

    private String inspect(String savepoint, String... key) throws Exception {
        clearTheScreen();
        List<String> line = new ArrayList<>(List.of("--savepoint", savepoint));
        List.of(key).forEach(value -> line.addAll(List.of("--key", value)));
        launcher.inspect(Arguments.parse(line.toArray(String[]::new)).inspection());
        return OUT.toString(UTF_8);
    }
}
