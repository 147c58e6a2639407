package io.flinkmerge.internal.version;

import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

import java.math.BigDecimal;
import java.util.List;
import java.util.Map;

import static io.flinkmerge.internal.version.VersionedKey.at;
import static io.flinkmerge.internal.version.VersionedKey.deleteAt;
import static io.flinkmerge.internal.version.VersionedKey.table;
import static io.flinkmerge.rejects.RejectReason.STALE;
import static org.assertj.core.api.Assertions.assertThat;

/** Rows that a job with another ordering, schema or strategy has saved. */
class RestoredVersionsTest {

    private static MergeSpecBuilder families(Ordering ordering) {
        return table("v STRING, a INT, b INT, c INT", "MERGE_JSON")
                .ordering(ordering)
                .family("f", List.of("a", "b"))
                .family("g", List.of("c"))
                .onDelete(DeleteMode.CLEAR_FAMILIES);
    }

    @ParameterizedTest
    @EnumSource(names = {"ARRIVAL", "WATERMARK"})
    void aRowOfAnotherOrderingIsOneEventForEachGroup(Ordering old) throws Exception {
        VersionedKey key = new VersionedKey(families(old));
        key.apply(at(10, "a", 1), at(100, "v", "{\"x\":1}"), deleteAt(50, "c", 0));

        key.restore(families(Ordering.VERSION))
                .apply(at(20, "a", 2), at(5, "b", 2, "v", "{\"y\":2}"));
        assertThat(key.reasons()).isEmpty();

        key.apply(at(90, "v", "{\"x\":0}"), at(40, "c", 3));
        assertThat(key.reasons()).containsExactly(STALE, STALE);
        assertThat(key.row())
                .containsAllEntriesOf(Map.of("a", 2, "b", 2, "v", "{\"x\":1,\"y\":2}"))
                .containsEntry("c", null);
    }

    @Test
    void aRowThatHadOneVersionGoesOnWithOneForEachField() throws Exception {
        String columns = "r ROW<a INT, b INT>, sent ARRAY<STRING>";
        VersionedKey key = new VersionedKey(table(columns).eventColumns("sent"));
        key.apply(at(10, "r", Row.of(1, 1)));

        key.restore(table(columns).suppliedColumn("sent"))
                .apply(
                        at(30, "r", Row.of(3, 3), "sent", new String[] {"r.a"}),
                        at(5, "r", Row.of(0, 0), "sent", new String[] {"r"}));
        assertThat(key.get("r")).isEqualTo(Row.of(3, 1));

        key.apply(at(20, "r", Row.of(2, 2), "sent", new String[] {"r"}));
        assertThat(key.get("r")).isEqualTo(Row.of(3, 2));
    }

    @Test
    void aValueThatBecomesAComparisonColumnLosesItsVersion() throws Exception {
        VersionedKey key = new VersionedKey(table("a INT, seq INT")).apply(at(1, "a", 1, "seq", 1));
        MergeSpecBuilder next = table("a INT, seq INT").comparisonColumns("ts", "seq");

        key.restore(next).apply(at(2, "a", 2, "seq", 2));

        RowLayout layout = new RowLayout(next.build().checked());
        assertThat(StoredVersions.of(layout.layout(), layout.cellsOf(key.stored())))
                .extracting(StoredVersions.Entry::column)
                .containsExactly("a");
    }

    @Test
    void anotherOrderingGoesOnFromTheNewestVersionOfEachGroup() throws Exception {
        VersionedKey key = new VersionedKey(families(Ordering.VERSION));
        key.apply(at(100, "v", "{\"x\":{\"y\":1}}"), at(20, "a", 1), at(10, "b", 1), deleteAt(5));

        key.restore(families(Ordering.ARRIVAL))
                .apply(
                        at(15, "b", 2),
                        at(4, "c", 1),
                        at(30, "a", 3),
                        at(101, "v", "{\"x\":{\"z\":2}}"));

        assertThat(key.reasons()).containsExactly(STALE, STALE);
        assertThat(key.row())
                .containsAllEntriesOf(Map.of("a", 3, "b", 1, "v", "{\"x\":{\"y\":1,\"z\":2}}"));
    }

    @ParameterizedTest
    @CsvSource({"ARRIVAL, VERSION", "VERSION, ARRIVAL"})
    void aTombstoneOutlastsTheSwitch(Ordering from, Ordering to) throws Exception {
        VersionedKey key =
                new VersionedKey(table("a INT").ordering(from)).apply(at(1, "a", 1), deleteAt(10));

        assertThat(key.restore(table("a INT").ordering(to)).apply(at(9, "a", 2)).row()).isNull();
        assertThat(key.apply(at(10, "a", 3)).get("a")).isEqualTo(3);
        assertThat(key.reasons()).containsExactly(STALE);
    }

    @Test
    void versionsFollowTheirColumnsThroughAChangeOfSchemaAndFamilies() throws Exception {
        VersionedKey key = new VersionedKey(table("gone INT, v ARRAY<INT>, a INT", "APPEND"));
        key.apply(
                at(10, "a", 1, "v", new Integer[] {1}), at(30, "gone", 1, "v", new Integer[] {3}));

        key.restore(
                Specs.keyed("added INT, a BIGINT, ts DECIMAL(22, 1), seq INT, v ARRAY<DOUBLE>")
                        .ordering(Ordering.VERSION)
                        .comparisonColumns("ts", "seq")
                        .family("f", List.of("a"))
                        .strategy("v", MergeStrategy.append()));
        key.apply(
                Specs.named(
                        RowKind.INSERT, "k", 1, "ts", new BigDecimal("9.9"), "a", 0L, "added", 1),
                Specs.named(
                        RowKind.INSERT,
                        "k",
                        1,
                        "ts",
                        new BigDecimal("10.1"),
                        "v",
                        new Double[] {2.0}));

        assertThat(key.row())
                .containsAllEntriesOf(Map.of("a", 1L, "added", 1, "v", List.of(1.0, 2.0, 3.0)));
        assertThat(key.reasons()).isEmpty();
    }

    @Test
    void aValueWhoseHistoryNoLongerFitsTakesOnlyNewerEvents() throws Exception {
        VersionedKey field =
                new VersionedKey(table("v ROW<x INT>", "MERGE_JSON")).apply(at(10, "v", Row.of(1)));
        field.restore(table("v ROW<y INT, x INT>", "MERGE_JSON"))
                .apply(
                        at(9, "v", Row.of(9, 9)),
                        at(12, "v", Row.of(2, null)),
                        at(11, "v", Row.of(0, 3)));
        assertThat(field.get("v")).isEqualTo(Row.of(2, 3));
        assertThat(field.reasons()).containsExactly(STALE);

        VersionedKey mode =
                new VersionedKey(table("v STRING", "MERGE_JSON(override)"))
                        .apply(at(10, "v", "{\"a\":{\"b\":1}}"));
        mode.restore(table("v STRING", "MERGE_JSON(append)"))
                .apply(at(9, "v", "{\"a\":{\"x\":0}}"), at(11, "v", "{\"a\":{\"c\":2}}"));
        assertThat(mode.get("v")).isEqualTo("{\"a\":{\"b\":1,\"c\":2}}");
        assertThat(mode.reasons()).containsExactly(STALE);
    }

    @Test
    void otherComparisonColumnsStartFromWhatTheRowHolds() throws Exception {
        VersionedKey key =
                new VersionedKey(table("a INT, rev INT")).apply(at(1_000, "a", 1, "rev", 5));

        key.restore(
                Specs.keyed("a INT, rev INT, ts BIGINT")
                        .ordering(Ordering.VERSION)
                        .comparisonColumns("rev"));

        assertThat(key.apply(at(2_000, "a", 2, "rev", 4)).get("a")).isEqualTo(1);
        assertThat(key.apply(at(1, "a", 3, "rev", 6)).get("a")).isEqualTo(3);
    }
}
