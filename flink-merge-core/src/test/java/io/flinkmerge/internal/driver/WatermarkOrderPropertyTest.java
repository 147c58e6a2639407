package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.configuration.MemorySize;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * The central claim: under watermark order, neither the order of arrival, nor the cache's size, nor
 * a restore at another parallelism has any effect on the rows.
 */
class WatermarkOrderPropertyTest {

    private static final int DELAY = 20;
    private static final int KEYS = 12;

    /** An event of one of two families, or a delete. Its text makes every misorder visible. */
    private record Change(
            int key,
            long time,
            int tiebreak,
            String text,
            Integer amount,
            boolean delete,
            long arrival) {

        Row toRow() {
            return Row.of(key, text, amount, time, tiebreak, delete);
        }
    }

    @Property(tries = 60, seed = "20240611", shrinking = ShrinkingMode.OFF)
    void anyShuffleGivesTheRowsOfASortedFold(
            @ForAll Random random,
            @ForAll Backend backend,
            @ForAll OutputMode mode,
            @ForAll boolean twoColumns)
            throws Exception {
        List<Change> arrivals = changes(random, mode);
        MergeSpecBuilder spec =
                Specs.keyed("text STRING, total INT, ts BIGINT, tiebreak INT, gone BOOLEAN")
                        .family("words", List.of("text"))
                        .family("numbers", List.of("total"))
                        .strategy("text", Specs.strategy("CONCAT"))
                        .strategy("total", MergeStrategy.increment())
                        .comparisonColumns(
                                twoColumns ? new String[] {"ts", "tiebreak"} : new String[] {"ts"})
                        .deleteColumn("gone")
                        .ordering(Ordering.WATERMARK)
                        .flushInterval(Duration.ofMillis(random.nextBoolean() ? 0 : 30))
                        .cacheSize(
                                new MemorySize(
                                        List.of(0, 700, 3_000, 10_000, 1 << 20)
                                                .get(random.nextInt(5))));

        List<Row> changelog = new ArrayList<>();
        int restatedFrom = Integer.MAX_VALUE;
        try (MergeHarness merge = new MergeHarness(spec, backend, mode, false)) {
            for (Change change : arrivals) {
                merge.send(change.toRow());
                if (random.nextInt(4) == 0) {
                    merge.watermark(change.arrival() - DELAY - 1);
                    merge.advanceClock(10);
                }
                if (random.nextInt(50) == 0) {
                    merge.checkpoint();
                }
                if (random.nextInt(100) == 0) {
                    merge.restart(1 + random.nextInt(3));
                    changelog.addAll(merge.drainRows());
                    if (mode == OutputMode.UPSERT) {
                        restatedFrom = Math.min(restatedFrom, changelog.size());
                    }
                }
            }
            merge.endEvents();
            changelog.addAll(merge.drainRows());
            assertThat(merge.rejections()).isEmpty();
        }

        assertThat(replay(changelog, mode, restatedFrom))
                .isEqualTo(sortedFold(arrivals, twoColumns));
    }

    private static List<Change> changes(Random random, OutputMode mode) {
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < 150; i++) {
            long time = random.nextInt(60);
            boolean words = random.nextBoolean();
            changes.add(
                    new Change(
                            random.nextBoolean() ? 0 : random.nextInt(KEYS),
                            time,
                            random.nextInt(3),
                            words ? i + " " : null,
                            words ? null : 1 + random.nextInt(9),
                            mode != OutputMode.APPEND && random.nextInt(25) == 0,
                            time + random.nextInt(DELAY + 1)));
        }
        changes.sort(Comparator.comparingLong(Change::arrival));
        return changes;
    }

    private static Map<Object, Row> sortedFold(List<Change> arrivals, boolean twoColumns) {
        List<Change> sorted = new ArrayList<>(arrivals);
        sorted.sort(
                Comparator.comparingLong(Change::time)
                        .thenComparingInt(change -> twoColumns ? change.tiebreak() : 0));
        Map<Object, Row> rows = new HashMap<>();
        for (Change change : sorted) {
            Row row =
                    rows.computeIfAbsent(
                            change.key(), key -> Row.of(key, null, null, null, null, null));
            if (change.text() != null) {
                row.setField(1, Objects.toString(row.getField(1), "") + change.text());
            } else {
                row.setField(
                        2,
                        Objects.requireNonNullElse(row.<Integer>getFieldAs(2), 0)
                                + change.amount());
            }
            row.setField(3, change.time());
            row.setField(4, change.tiebreak());
            if (change.delete()) {
                rows.remove(change.key());
            }
        }
        return rows;
    }

    /**
     * Applies a changelog, and checks that each step is one that its mode allows. After a restart,
     * upserts and deletes may restate what the target holds already.
     */
    private static Map<Object, Row> replay(List<Row> changelog, OutputMode mode, int restatedFrom) {
        Map<Object, Row> rows = new HashMap<>();
        Object retracted = null;
        for (int i = 0; i < changelog.size(); i++) {
            Row step = changelog.get(i);
            RowKind kind = step.getKind();
            Object key = step.getField(0);
            Row before = rows.get(key);
            step.setKind(RowKind.INSERT);
            if (mode == OutputMode.APPEND) {
                assertThat(kind).isEqualTo(RowKind.INSERT);
                assertThat(step).isNotEqualTo(before);
            } else if (kind == RowKind.INSERT) {
                assertThat(before).isNull();
            } else if (i >= restatedFrom) {
                assertThat(kind).isIn(RowKind.UPDATE_AFTER, RowKind.DELETE);
            } else if (kind == RowKind.UPDATE_AFTER) {
                assertThat(before).isNotNull().isNotEqualTo(step);
            } else {
                assertThat(step).isEqualTo(before);
            }
            assertThat(retracted)
                    .isEqualTo(
                            mode == OutputMode.RETRACT && kind == RowKind.UPDATE_AFTER
                                    ? key
                                    : null);
            retracted = kind == RowKind.UPDATE_BEFORE ? key : null;
            if (kind == RowKind.DELETE) {
                rows.remove(key);
            } else {
                rows.put(key, step);
            }
        }
        assertThat(retracted).isNull();
        return rows;
    }
}
