package io.flinkmerge.targets;

import io.flinkmerge.table.testing.ScriptedScan;
import io.flinkmerge.table.testing.ScriptedSink;

import org.apache.flink.api.common.RuntimeExecutionMode;
import org.apache.flink.runtime.execution.ExecutionState;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** The preload from every kind of scan provider, whole and interrupted. */
@Tag("slow")
class PreloadITCase {

    private static final int ROWS = 40;

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Log log = new Log();
    @TempDir Path folder;

    private final ScriptedStore store = ScriptedStore.withRows(ROWS);

    static Set<ScriptedScan> scans() {
        return EnumSet.range(ScriptedScan.SOURCE, ScriptedScan.LEGACY_DATA_STREAM);
    }

    @ParameterizedTest
    @MethodSource("scans")
    void streamingEventsMergeIntoStoredRows(ScriptedScan scan) throws Exception {
        addOneToEveryRow(flink.streaming(), scan).awaitEnd();

        assertEveryRowGainedOne();
    }

    @ParameterizedTest
    @MethodSource("scans")
    void batchEventsMergeIntoStoredRows(ScriptedScan scan) throws Exception {
        addOneToEveryRow(flink.batch(), scan).awaitEnd();

        assertEveryRowGainedOne();
    }

    @ParameterizedTest
    @MethodSource("scans")
    void aScanThatFailsAfterACheckpointStartsAgain(ScriptedScan scan) throws Exception {
        Job job = startAndHoldHalfWay(checkpointing().withOneRestart(), scan);
        job.checkpoint();

        store.releaseIntoFailure();
        job.awaitEnd();

        assertThat(store.starts()).isEqualTo(2);
        assertEveryRowGainedOne();
    }

    @ParameterizedTest
    @CsvSource({"STREAMING, SOURCE", "BATCH, SOURCE", "BATCH, INPUT_FORMAT"})
    void aScanThatFailsWithoutCheckpointsLosesNoRow(RuntimeExecutionMode mode, ScriptedScan scan)
            throws Exception {
        Job job = startAndHoldHalfWay(flink.session(mode).withOneRestart(), scan);

        store.releaseIntoFailure();
        job.awaitEnd();

        assertEveryRowGainedOne();
    }

    @ParameterizedTest
    @MethodSource("scans")
    void drainingInTheMiddleFailsTheJobAndWritesNothing(ScriptedScan scan) throws Exception {
        Job job = startAndHoldHalfWay(checkpointing(), scan);

        job.drain(folder);

        assertThatThrownBy(job::awaitEnd).hasStackTraceContaining("still being preloaded");
        assertThat(store.written()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({
        "SOURCE, SOURCE",
        "FUNCTION, SOURCE",
        "SOURCE, INPUT_FORMAT",
        "DATA_STREAM, DATA_STREAM"
    })
    void aSavepointFromTheMiddleStartsTheScanAgain(ScriptedScan before, ScriptedScan after)
            throws Exception {
        String savepoint = startAndHoldHalfWay(checkpointing(), before).stop(folder);
        assertThat(store.written()).isEmpty();
        store.release();

        Session restored = checkpointing().set("execution.state-recovery.path", savepoint);
        addOneToEveryRow(restored, after).awaitEnd();

        assertThat(store.starts()).isEqualTo(2);
        assertEveryRowGainedOne();
    }

    @Test
    void drainingIsNoticedWithoutOperatorChains() throws Exception {
        Session session = checkpointing().set("pipeline.operator-chaining.enabled", "false");
        Job job = startAndHoldHalfWay(session, ScriptedScan.SOURCE);

        job.drain(folder);

        assertThatThrownBy(job::awaitEnd).hasStackTraceContaining("still being preloaded");
        assertThat(store.written()).isEmpty();
    }

    @Test
    void progressShowsInMetricsAndInTheLog() throws Exception {
        Job job = startAndHoldHalfWay(checkpointing(), ScriptedScan.FUNCTION);
        job.eventually(
                () -> {
                    assertThat(job.metric("merge.preloading")).isPositive();
                    assertThat(job.metric("merge.rowsPreloaded")).isEqualTo(ROWS / 2);
                    assertThat(job.metric("merge.eventsWaiting")).isEqualTo(ROWS);
                });

        store.release();
        job.awaitEnd();

        assertThat(log.text()).containsPattern("Preloaded \\d+ rows");
    }

    @Test
    void aTargetOfUpdatesThatCannotBeReadIsRefusedUnlessItStartsEmpty() throws Exception {
        Session session =
                flink.streaming()
                        .run(
                                Totals.table(
                                        "'target.connector' = 'filesystem', 'target.path' = 'unused', 'target.format' = 'debezium-json'"));
        String insert = "INSERT INTO totals VALUES (1, 'Ada', 1)";

        assertThat(session.refusal(insert))
                .contains(
                        "neither looked up nor preloaded",
                        "'merge.preload' = 'never'",
                        "overwrites the row");
        assertThat(
                        session.run("ALTER TABLE totals SET ('merge.preload' = 'never')")
                                .explain(insert))
                .contains("totals");
    }

    @Test
    void aRetractingTargetIsPreloaded() throws Exception {
        String retracting =
                store.options("target.", ScriptedScan.SOURCE, ScriptedSink.SINK)
                        + ", 'target.retract' = 'true'";

        flink.streaming()
                .run(Totals.table(retracting), "INSERT INTO totals (id, total) VALUES (1, 1)");

        assertThat(store.histories()).containsExactly(List.of(100L, 101L));
    }

    @Test
    void aSavepointWithoutAPreloadIsRefusedByAJobWithOne() throws Exception {
        String options = store.options("target.", ScriptedScan.SOURCE, ScriptedSink.SINK);
        String events =
                Totals.events(
                        "'connector' = 'datagen', 'rows-per-second' = '1', 'fields.total.max' = '1', 'fields.total.min' = '0', 'fields.id.min' = '0'");
        String insert = "INSERT INTO totals SELECT * FROM events";
        String savepoint =
                checkpointing()
                        .run(events, Totals.table(options, "'merge.on-miss' = 'lookup'"))
                        .start(insert)
                        .stop(folder);

        assertThat(
                        checkpointing()
                                .set("execution.state-recovery.path", savepoint)
                                .run(events, Totals.table(options))
                                .refusal(insert))
                .contains("had no preload", "'merge.preload' = 'never'");
    }

    @Test
    void neverSkipsTheScan() throws Exception {
        Session session = flink.streaming();
        createTable(session, ScriptedScan.SOURCE);

        session.run(
                "INSERT INTO totals /*+ OPTIONS('merge.preload' = 'never') */ VALUES (1, CAST(NULL AS STRING), 1)");

        assertThat(store.starts()).isZero();
        assertThat(store.written()).containsExactly("null|1");
    }

    @Test
    void preloadedRowsAreNotWrittenBack() throws Exception {
        Session session = flink.streaming();
        createTable(session, ScriptedScan.SOURCE);

        session.run("INSERT INTO totals (id, total) VALUES (1, 1)");

        assertThat(store.written()).containsExactly("stored|101");
    }

    @Test
    void aScanOfACollectionIsPreloaded() throws Exception {
        Session session = flink.streaming();
        createTable(session, ScriptedScan.COLLECTION);

        session.run("INSERT INTO totals (id, total) VALUES (0, 1)");

        assertThat(store.written()).containsExactly("stored|101");
    }

    @Test
    void aScanThatCouldNotBeRestartedIsRefused() throws Exception {
        Session session = flink.streaming();
        createTable(session, ScriptedScan.OWN_SOURCE);

        assertThat(session.refusal("INSERT INTO totals (id, total) VALUES (0, 1)"))
                .contains("cannot be restarted", "'merge.preload'");
    }

    @Test
    void alwaysRefusesATargetThatCannotBeRead() throws Exception {
        Session session =
                flink.streaming()
                        .run(
                                """
                                CREATE TABLE totals (id INT PRIMARY KEY NOT ENFORCED, total INT)
                                WITH ('connector' = 'merge', 'merge.preload' = 'always',
                                      'target.connector' = 'blackhole')""");

        assertThat(session.refusal("INSERT INTO totals VALUES (1, 1)"))
                .contains("merge.preload", "'blackhole' cannot be read");
    }

    private Session checkpointing() {
        return flink.streaming().set("execution.checkpointing.interval", "100 ms");
    }

    private Job startAndHoldHalfWay(Session session, ScriptedScan scan) throws Exception {
        store.holdHalfWay();
        Job job = addOneToEveryRow(session, scan);
        job.eventually(
                () -> {
                    assertThat(store.isHeld()).isTrue();
                    // A task that is just finishing would decline the savepoint.
                    assertThat(job.states("events")).containsOnly(ExecutionState.FINISHED);
                });
        return job;
    }

    private Job addOneToEveryRow(Session session, ScriptedScan scan) throws Exception {
        createTable(session, scan);
        session.run(
                """
                CREATE TABLE events (id BIGINT) WITH ('connector' = 'datagen',
                  'fields.id.kind' = 'sequence', 'fields.id.start' = '0', 'fields.id.end' = '%d',
                  'number-of-rows' = '%d', 'scan.parallelism' = '1')"""
                        .formatted(ROWS - 1, ROWS));
        return session.start("INSERT INTO totals (id, total) SELECT id, 1 FROM events");
    }

    private void createTable(Session session, ScriptedScan scan) throws Exception {
        session.run(Totals.table(store.options("target.", scan, ScriptedSink.SINK)));
    }

    private void assertEveryRowGainedOne() {
        assertThat(store.written()).hasSize(ROWS).containsOnly("stored|101");
    }
}
