package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Sample;
import io.flinkmerge.testing.Specs;

import org.apache.flink.configuration.MemorySize;
import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.streaming.util.OperatorSnapshotUtil;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static io.flinkmerge.testing.Specs.named;
import static java.util.stream.Collectors.joining;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Holds every release to state format 1: the committed savepoints that each backend wrote must
 * restore on both. They are never written again; a new format gets a directory of its own.
 */
@ParameterizedClass(name = "written by {0}, read by {1}")
@CsvSource({"HEAP, HEAP", "HEAP, ROCKSDB", "ROCKSDB, HEAP", "ROCKSDB, ROCKSDB"})
class StateFormatTest {

    private static final Path SNAPSHOTS = Path.of("src/test/resources/state-format-1");
    private static final int FIRST_SAMPLE = 5;

    @Parameter(0)
    Backend writer;

    @Parameter(1)
    Backend reader;

    @Test
    @EnabledIfSystemProperty(named = "snapshots.write", matches = "true")
    void write() throws Exception {
        try (MergeHarness merge =
                new MergeHarness(spec().cacheSize(MemorySize.parse("1kb")), writer)) {
            merge.advanceClock(1_000);
            Row everyType = named(INSERT, "k", 1, "ts", 10L);
            Stream.of(Sample.values())
                    .forEach(sample -> everyType.setField(sample.name(), sample.second));
            merge.send(
                    everyType,
                    named(INSERT, "k", 2, "doc", "{\"a\":{\"b\":[1]},\"c\":{\"d\":1}}", "ts", 10L),
                    named(INSERT, "k", 2, "n", 1L, "ts", 50L),
                    named(DELETE, "k", 3, "ts", 50L),
                    named(INSERT, "k", 4, "doc", "{}", "n", 1L, "ts", 10L),
                    named(UPDATE_BEFORE, "k", 4, "n", 1L, "ts", 10L),
                    named(INSERT, "k", 5, "n", 1L, "ts", 10L),
                    named(UPDATE_BEFORE, "k", 5, "n", 1L, "ts", 10L));
            merge.watermark(50);
            for (long time = 110; time > 100; time--) {
                merge.send(named(INSERT, "k", 6, "n", time, "ts", time));
            }
            OperatorSnapshotUtil.writeStateHandle(merge.savepoint(), file("running"));
        }
        try (MergeHarness merge = new MergeHarness(textKeyed(), writer, OutputMode.UPSERT, true)) {
            merge.preload(Row.of("a", 10L));
            merge.send(Row.of("a", 1L), Row.of("b", 2L));
            OperatorSnapshotUtil.writeStateHandle(merge.savepoint(), file("preloading"));
        }
    }

    @Test
    void everyTypeKeepsItsValue() throws Exception {
        try (MergeHarness merge = restore(spec(), "running")) {
            Row row = apply(merge, named(INSERT, "k", 1, "n", 1L, "ts", 60L)).get(0);

            Object[] values = Stream.of(Sample.values()).map(sample -> sample.second).toArray();
            assertThat(Row.project(row, IntStream.range(FIRST_SAMPLE, row.getArity()).toArray()))
                    .isEqualTo(Row.ofKind(UPDATE_AFTER, values));
        }
    }

    @Test
    void indexesVersionsTombstonesAndRetractionsKeepTheirMeaning() throws Exception {
        try (MergeHarness merge = restore(spec(), "running")) {
            List<Row> rows =
                    apply(
                            merge,
                            named(INSERT, "k", 2, "doc", "{\"c\":{\"e\":2}}", "n", 9L, "ts", 20L),
                            named(INSERT, "k", 3, "n", 9L, "ts", 21L),
                            named(INSERT, "k", 4, "doc", "{\"x\":1}", "ts", 22L),
                            named(UPDATE_AFTER, "k", 4, "n", 2L, "ts", 23L),
                            named(UPDATE_AFTER, "k", 5, "n", 2L, "ts", 24L));

            assertThat(rows)
                    .map(StateFormatTest::leading)
                    .containsExactly(
                            Row.ofKind(
                                    UPDATE_AFTER,
                                    2,
                                    "{\"a\":{\"b\":[1]},\"c\":{\"d\":1,\"e\":2}}",
                                    1L,
                                    50L),
                            Row.ofKind(UPDATE_AFTER, 4, "{\"x\":1}", null, 22L),
                            Row.ofKind(UPDATE_AFTER, 4, "{\"x\":1}", 3L, 23L),
                            Row.of(5, null, 3L, 24L));
            assertThat(merge.rejections())
                    .map(rejection -> rejection.detail().split(":", -1)[0])
                    .containsExactly(
                            "a newer version is stored for family 'counter'",
                            "the row was deleted at a newer version");
        }
    }

    @Test
    void waitingAndSpilledEventsAreReleasedInOrder() throws Exception {
        try (MergeHarness merge = restore(spec(), "running")) {
            assertThat(merge.keysIn("waiting-on-heap")).isOne();
            assertThat(merge.keysIn("waiting-events")).isOne();

            merge.watermark(110);

            assertThat(merge.drainRows())
                    .map(StateFormatTest::leading)
                    .hasSize(10)
                    .endsWith(Row.ofKind(UPDATE_AFTER, 6, null, 1055L, 110L));
        }
    }

    @Test
    void aRowKeepsItsAge() throws Exception {
        try (MergeHarness merge = restore(spec(), "running")) {
            merge.advanceClock(60_999);
            assertThat(apply(merge, named(INSERT, "k", 2, "n", 1L, "ts", 60L)))
                    .map(Row::getKind)
                    .containsExactly(UPDATE_AFTER);
            merge.advanceClock(1);
            assertThat(apply(merge, named(INSERT, "k", 1, "n", 1L, "ts", 60L)))
                    .map(Row::getKind)
                    .containsExactly(INSERT);
        }
    }

    @Test
    void anUnfinishedPreloadGoesOn() throws Exception {
        try (MergeHarness merge =
                new MergeHarness(
                        textKeyed(), reader, OutputMode.UPSERT, true, read("preloading"))) {
            merge.preload(Row.of("b", 20L));
            merge.endPreload();
            merge.endEvents();

            assertThat(merge.drainRows())
                    .containsExactlyInAnyOrder(
                            Row.ofKind(UPDATE_AFTER, "a", 11L), Row.ofKind(UPDATE_AFTER, "b", 22L));
        }
    }

    private static MergeSpecBuilder spec() {
        String samples =
                Stream.of(Sample.values())
                        .map(sample -> "`" + sample + "` " + sample.type)
                        .collect(joining(", "));
        return Specs.keyed("doc STRING, n BIGINT, ts BIGINT, del BOOLEAN, " + samples)
                .family("document", List.of("doc"))
                .family("counter", List.of("n"))
                .strategy("doc", MergeStrategy.mergeJson())
                .strategy("n", MergeStrategy.increment())
                .comparisonColumns("ts")
                .ordering(Ordering.WATERMARK)
                .deleteColumn("del")
                .onDelete(DeleteMode.CLEAR_FAMILIES)
                .stateTtl(Duration.ofMinutes(1));
    }

    private static MergeSpecBuilder textKeyed() {
        return Specs.of("k STRING, n BIGINT")
                .primaryKey("k")
                .strategy("n", MergeStrategy.increment());
    }

    private static List<Row> apply(MergeHarness merge, Row... events) throws Exception {
        merge.send(events);
        merge.watermark(60);
        return merge.drainRows();
    }

    private static Row leading(Row row) {
        return Row.project(row, new int[] {0, 1, 2, 3});
    }

    private MergeHarness restore(MergeSpecBuilder spec, String name) throws Exception {
        return new MergeHarness(spec, reader, OutputMode.UPSERT, false, read(name));
    }

    private OperatorSubtaskState read(String name) throws Exception {
        return OperatorSnapshotUtil.readStateHandle(file(name));
    }

    private String file(String name) {
        return SNAPSHOTS
                .resolve(writer.name().toLowerCase(Locale.ROOT) + "-" + name + ".snapshot")
                .toString();
    }
}
