package io.flinkmerge.benchmarks.workload;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

class PlainRowsTest {
    private static final Workload PROFILE = Workload.PROFILE;

    @Test
    void eventsFoldInTheOrderOfTheirTime() {
        PlainRows folded =
                PlainRows.fold(
                        PROFILE,
                        Stream.of(
                                row(1, "{\"a\":{\"x\":2}}", null, 5, 20),
                                row(1, "{\"a\":{\"x\":1,\"y\":1}}", "Ada", 2, 10)));

        assertThat(
                        folded.keysDifferingFrom(
                                table(row(1, "{\"a\":{\"x\":2,\"y\":1}}", "Ada", 7, 20))))
                .isZero();
    }

    @Test
    void wrongMissingAndExtraRowsAllCount() {
        PlainRows expected =
                table(row(1, "{}", null, 1, 0), row(2, "{}", null, 1, 0), row(3, "{}", null, 1, 0));
        PlainRows actual =
                table(row(1, "{}", null, 1, 0), row(2, "{}", null, 9, 0), row(4, "{}", null, 1, 0));

        assertThat(actual.keysDifferingFrom(expected)).isEqualTo(3);
    }

    private static PlainRows table(RowData... rows) {
        PlainRows table = new PlainRows(PROFILE);
        Stream.of(rows).forEach(table::write);
        return table;
    }

    private static RowData row(
            long id, String attributes, @Nullable String name, long score, long time) {
        return GenericRowData.of(
                id,
                StringData.fromString(attributes),
                StringData.fromString(name),
                score,
                TimestampData.fromEpochMillis(time));
    }
}
