package io.flinkmerge.internal.fold;

import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.rejects.RejectReason;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.testing.Specs;

import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;

/** A supplied column that names fields inside a {@code ROW}, or withholds a column. */
class SuppliedPathsTest {

    private static final String ADDRESS = "ROW<city STRING, zip STRING, geo ROW<x INT, y INT>>";
    private static final Row STORED = Row.of("Oslo", "0150", Row.of(1, 2));
    private static final Row SENT = Row.of("Bergen", null, Row.of(3, null));

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    OVERWRITE            | v.city         | +I[Bergen, 0150, +I[1, 2]]
                    OVERWRITE            | v.zip v.geo.x  | +I[Oslo, null, +I[3, 2]]
                    OVERWRITE            | v.geo.x v.geo  | +I[Oslo, 0150, +I[3, null]]
                    OVERWRITE            | v.city v       | +I[Bergen, null, +I[3, null]]
                    OVERWRITE            | -v             | +I[Oslo, 0150, +I[1, 2]]
                    FORCE_OVERWRITE      | v.geo.y        | +I[Oslo, 0150, +I[1, null]]
                    MERGE_JSON           | v.zip v.geo.y  | +I[Oslo, null, +I[1, null]]
                    MERGE_JSON           | v.geo          | +I[Oslo, 0150, +I[3, 2]]
                    MERGE_JSON           | v              | +I[Bergen, 0150, +I[3, 2]]
                    MERGE_JSON(override) | v.zip v.geo    | +I[Oslo, null, +I[3, null]]
                    """)
    void onlyWhatIsNamedChanges(String strategy, String names, String expected) throws Exception {
        for (Ordering ordering : List.of(Ordering.ARRIVAL, Ordering.VERSION)) {
            FoldedKey key =
                    key(table(ADDRESS, strategy).ordering(ordering))
                            .apply(event(1, STORED, "v"), event(2, SENT, names.split(" ")));

            assertThat(key.row().getField(2)).hasToString(expected);
            assertThat(key.reasons()).isEmpty();
        }
    }

    @Test
    void aPathIntoANullRowClearsThatFieldAlone() throws Exception {
        FoldedKey key =
                key(table(ADDRESS, "OVERWRITE"))
                        .preload(event(1, STORED, "v"))
                        .apply(event(2, null, "v.city", "v.geo.x"));

        assertThat(key.row().getField(2)).isEqualTo(Row.of(null, "0150", Row.of(null, 2)));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            textBlock =
                    """
                    OVERWRITE            | STRING          | v.town  | v.town
                    OVERWRITE            | STRING NOT NULL | v.zip   | a ROW with a NOT NULL field comes whole
                    MERGE_JSON(override) | STRING          | v.geo.x | MERGE_JSON(override) takes no such part
                    IGNORE               | STRING          | v.city  | IGNORE takes no such part
                    """)
    void aPathThatCannotBeFollowedIsReportedAndLeavesTheColumn(
            String strategy, String cityType, String path, String problem) throws Exception {
        FoldedKey key =
                key(table(ADDRESS.replaceFirst("STRING", cityType), strategy))
                        .apply(event(1, STORED, "v"), event(2, SENT, path));

        assertThat(key.row().getField(2)).isEqualTo(STORED);
        assertThat(key.reasons()).containsExactly(RejectReason.UNKNOWN_COLUMN);
        assertThat(key.problem().detail()).contains(problem);
    }

    @Test
    void pathsThatCoverAColumnServeAnyStrategy() throws Exception {
        FoldedKey key =
                key(table(ADDRESS, "IGNORE"))
                        .apply(event(1, SENT, "v.city", "v.zip", "v.geo.x", "v.geo.y"));

        assertThat(key.row().getField(2)).isEqualTo(SENT);
        assertThat(key.reasons()).isEmpty();
    }

    @Test
    void aKeyAndAVersionCountEvenIfWithheld() throws Exception {
        FoldedKey key = key(table(ADDRESS, "OVERWRITE")).apply(event(5, SENT, "-k", "-ts", "v"));

        assertThat(key.row()).hasToString("+I[1, 5, +I[Bergen, null, +I[3, null]], null]");
    }

    @ParameterizedTest
    @ValueSource(strings = {"OVERWRITE", "MERGE_JSON"})
    void underVersionOrderingAnyOrderEndsAsTheRightOneDoes(String strategy) throws Exception {
        List<String> names = List.of("v", "v.city", "v.zip", "v.geo", "v.geo.x", "v.geo.y");
        for (int seed = 0; seed < 500; seed++) {
            Random random = new Random(seed);
            List<Row> events = new ArrayList<>();
            for (int ts = 1; ts <= 6; ts++) {
                Row geo = orNull(Row.of(orNull(ts, random), orNull(-ts, random)), random);
                Row value = Row.of(orNull("c" + ts, random), orNull("z" + ts, random), geo);
                String[] named =
                        random.ints(1 + random.nextInt(2), 0, names.size())
                                .mapToObj(names::get)
                                .toArray(String[]::new);
                events.add(event(ts, orNull(value, random), named));
            }
            Row inOrder = fold(strategy, Ordering.ARRIVAL, events);
            Collections.shuffle(events, random);

            assertThat(fold(strategy, Ordering.VERSION, events))
                    .as("seed %d", seed)
                    .isEqualTo(inOrder);
        }
    }

    private static Row fold(String strategy, Ordering ordering, List<Row> events) throws Exception {
        return key(table(ADDRESS, strategy).ordering(ordering))
                .apply(events.toArray(Row[]::new))
                .row();
    }

    private static <T> T orNull(T value, Random random) {
        return random.nextInt(4) == 0 ? null : value;
    }

    /** As a table with {@code merge_supplied} is set up. */
    private static MergeSpecBuilder table(String type, String strategy) {
        return Specs.keyed("ts INT, v " + type + ", sent ARRAY<STRING>")
                .comparisonColumns("ts")
                .strategy("v", Specs.strategy(strategy))
                .suppliedColumn("sent")
                .nulls(NullMode.CLEAR);
    }

    private static FoldedKey key(MergeSpecBuilder table) throws Exception {
        return new FoldedKey(
                table.build().checked().with(settings -> settings.valuesAreSupplied = true));
    }

    private static Row event(int ts, Row value, String... names) {
        return Row.of(1, ts, value, names);
    }
}
