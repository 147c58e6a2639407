package io.flinkmerge.internal.strategy;

import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.types.Row;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

import static io.flinkmerge.rejects.RejectReason.MERGE_FAILED;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

class ElementVersionTest {

    private static final MergeStrategy NEWER = MergeStrategy.upsertBy("k").withVersionField("rev");
    private static final String ROWS = "ARRAY<ROW<k INT, v INT, rev INT>>";

    /** The array grows long enough to have an index. */
    @Test
    void everyFormKeepsTheNewestElementOfEachKey() throws Exception {
        MergedValue rows = new MergedValue(NEWER, ROWS);
        MergedValue text = new MergedValue(NEWER, "STRING");
        MergedValue nested =
                new MergedValue(MergeStrategy.mergeJson().withArray("$.a", NEWER), "STRING");
        Map<Object, Row> model = new LinkedHashMap<>();
        Random random = new Random(1);
        for (int event = 0; event < 150; event++) {
            List<Row> sent =
                    Stream.generate(
                                    () ->
                                            Row.of(
                                                    random.nextInt(600),
                                                    random.nextInt(),
                                                    random.nextInt(15) - 3))
                            .limit(random.nextInt(30))
                            .toList();
            sent.forEach(
                    row ->
                            model.merge(
                                    row.getField(0),
                                    row,
                                    (old, next) ->
                                            old.<Integer>getFieldAs(2) > next.<Integer>getFieldAs(2)
                                                    ? old
                                                    : next));

            assertThat(rows.merge(sent.toArray(Row[]::new)).value())
                    .isEqualTo(model.values().toArray());
            assertThat(text.json(json(sent)).text()).isEqualTo(json(model.values()));
            assertThat(nested.json("{'a':" + json(sent) + "}").text())
                    .isEqualTo("{'a':" + json(model.values()) + "}");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "9 | 10",
                "1.5 | 2e0",
                "-10 | -9",
                "'2026-01-09' | '2026-01-10'",
                "'\\u007a' | '~'",
                "5 | '1'"
            })
    void jsonVersionsCompareAsValues(String older, String newer) throws Exception {
        String first = "[{'k':1,'rev':" + older + "}]";
        String second = "[{'k':1,'rev':" + newer + "}]";

        assertThat(new MergedValue(NEWER, "STRING").json(first, second, first).text())
                .isEqualTo(second);
    }

    @ParameterizedTest
    @MethodSource
    void aVersionOfAnyOrderedTypeDecidesAndATieGoesToTheLaterArrival(
            String type, Object older, Object newer) throws Exception {
        for (String strategy : List.of("UPSERT_BY", "MERGE_BY")) {
            MergedValue rows =
                    new MergedValue(
                            strategy + "(k, version = rev)",
                            "ARRAY<ROW<k INT, v INT, rev " + type + ">>");

            rows.merge(new Row[] {Row.of(1, 1, older), Row.of(2, 1, newer), Row.of(3, 1, newer)});
            rows.merge(new Row[] {Row.of(1, 2, newer), Row.of(2, 2, older), Row.of(3, 2, newer)});

            assertThat(rows.value())
                    .isEqualTo(
                            new Row[] {
                                Row.of(1, 2, newer), Row.of(2, 1, newer), Row.of(3, 2, newer)
                            });
            assertThat(rows.merge(new Row[] {Row.of(4, 3, null)}).reasons())
                    .containsExactly(MERGE_FAILED);
        }
    }

    static Stream<Arguments> aVersionOfAnyOrderedTypeDecidesAndATieGoesToTheLaterArrival() {
        LocalDateTime noon = LocalDateTime.of(2026, 1, 1, 12, 0);
        return Stream.of(
                arguments("BOOLEAN", false, true),
                arguments("TINYINT", (byte) -1, (byte) 1),
                arguments("BIGINT", Long.MIN_VALUE, 128L),
                arguments("FLOAT", -2f, -1f),
                arguments("DOUBLE", -2d, -1d),
                arguments(
                        "DECIMAL(38, 1)",
                        new BigDecimal("9.5"),
                        new BigDecimal("1e30").setScale(1)),
                arguments("STRING", "", "é"),
                arguments("BYTES", new byte[] {1, 1}, new byte[] {-1}),
                arguments("DATE", LocalDate.of(1969, 1, 1), noon.toLocalDate()),
                arguments("TIME", LocalTime.MIDNIGHT, LocalTime.NOON),
                arguments("TIMESTAMP(9)", noon.plusNanos(1), noon.plusNanos(1_000_000)),
                arguments("TIMESTAMP(9)", noon, noon.plusNanos(1)),
                arguments("TIMESTAMP_LTZ(6)", Instant.EPOCH.minusNanos(1_000), Instant.EPOCH),
                arguments("INTERVAL DAY TO SECOND(3)", Duration.ofDays(-1), Duration.ofMillis(1)));
    }

    @Test
    void anElementWithoutAVersionIsReportedIfItIsSentAndReplacedIfItIsStored() throws Exception {
        MergedValue text = new MergedValue(NEWER, "STRING").preload("[{\"k\":1},{\"k\":2}]");

        text.json(
                "[{'k':1,'rev':0},{'k':2,'rev':null},{'k':3,'rev':true},{'k':4,'rev':1e99999999999}]");

        assertThat(text.text()).isEqualTo("[{'k':1,'rev':0},{'k':2}]");
        assertThat(text.reasons()).containsExactly(MERGE_FAILED);
        assertThat(text.lastProblem()).isEqualTo("3 elements lack their key (k) or version (rev)");
    }

    @Test
    void mergeByMergesAllButAnOlderElement() throws Exception {
        MergedValue text = new MergedValue("MERGE_BY(k, version = rev)", "STRING");

        text.json("[{'k':1,'rev':2,'a':1}]", "[{'k':1,'rev':1,'a':0},{'k':1,'rev':3,'b':2}]");

        assertThat(text.text()).isEqualTo("[{'k':1,'rev':3,'a':1,'b':2}]");
    }

    @Test
    void aWithdrawalLeavesAnElementThatIsNewer() throws Exception {
        MergedValue rows =
                new MergedValue(NEWER, ROWS).merge(new Row[] {Row.of(1, 0, 5), Row.of(2, 0, 5)});

        rows.withdraw(new Row[] {Row.of(1, 0, 4), Row.of(2, 0, 5), Row.of(2, 0, 1)});

        assertThat(rows.value()).isEqualTo(new Row[] {Row.of(1, 0, 5)});
    }

    private static String json(Collection<Row> rows) {
        return rows.stream()
                .map(
                        row ->
                                "{'k':%s,'v':%s,'rev':%s}"
                                        .formatted(
                                                row.getField(0), row.getField(1), row.getField(2)))
                .collect(joining(",", "[", "]"));
    }
}
