package io.flinkmerge.internal.fold;

import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Tag;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.Set;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;
import static org.apache.flink.types.RowKind.DELETE;
import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Changes one key's live rows at random, up to more than a page holds, and compares every strategy
 * with a plain computation over the rows that are live.
 */
class LiveRowsPropertyTest {

    /** A row of the source. The id is its own, and so are its element and its member. */
    private record Line(int id, int version, Integer amount, int tag) {}

    /** A column: its type, its strategy, its value in a line, and its value over several. */
    private record Folded(
            String type,
            String strategy,
            Function<Line, Object> value,
            Function<List<Line>, Object> expected) {}

    /** The field of the INCREMENT column. */
    private static final int SUM = 7;

    private static final Function<Line, Object> AMOUNT = Line::amount;
    private static final Function<Line, Object> TAGS = line -> new Integer[] {line.tag()};
    private static final Function<Line, Object> ELEMENT =
            line -> new Row[] {Row.of(line.id(), line.amount())};
    private static final Function<List<Line>, Object> ELEMENTS =
            lines ->
                    lines.stream()
                            .map(line -> Row.of(line.id(), line.amount()))
                            .toArray(Row[]::new);

    private static final List<Folded> COLUMNS =
            List.of(
                    new Folded("INT", "OVERWRITE", AMOUNT, amounts((first, next) -> next)),
                    new Folded(
                            "INT",
                            "FORCE_OVERWRITE",
                            AMOUNT,
                            lines -> lines.get(lines.size() - 1).amount()),
                    new Folded("INT", "IGNORE", AMOUNT, amounts((first, next) -> first)),
                    new Folded("INT", "MAX", AMOUNT, amounts(Math::max)),
                    new Folded("INT", "MIN", AMOUNT, amounts(Math::min)),
                    new Folded("INT", "INCREMENT", AMOUNT, amounts(Integer::sum)),
                    new Folded(
                            "INT",
                            "PRODUCT",
                            line -> factorOf(line),
                            lines ->
                                    lines.stream()
                                            .map(line -> factorOf(line))
                                            .reduce(1, (a, b) -> a * b)),
                    new Folded(
                            "ARRAY<INT>",
                            "UNION",
                            TAGS,
                            lines ->
                                    lines.stream()
                                            .map(Line::tag)
                                            .distinct()
                                            .sorted()
                                            .toArray(Integer[]::new)),
                    new Folded(
                            "ARRAY<INT>",
                            "APPEND",
                            TAGS,
                            lines -> lines.stream().map(Line::tag).toArray(Integer[]::new)),
                    new Folded(
                            "ARRAY<INT>",
                            "APPEND(3)",
                            TAGS,
                            lines ->
                                    lines.stream()
                                            .skip(Math.max(0, lines.size() - 3))
                                            .map(Line::tag)
                                            .toArray(Integer[]::new)),
                    new Folded("ARRAY<ROW<id INT, n INT>>", "UPSERT_BY(id)", ELEMENT, ELEMENTS),
                    new Folded("ARRAY<ROW<id INT, n INT>>", "MERGE_BY(id)", ELEMENT, ELEMENTS),
                    new Folded(
                            "STRING",
                            "MERGE_JSON",
                            line -> "{" + memberOf(line) + "}",
                            lines ->
                                    lines.stream()
                                            .map(line -> memberOf(line))
                                            .collect(joining(",", "{", "}"))),
                    new Folded(
                            "STRING",
                            "MERGE_JSON(merge-patch)",
                            line ->
                                    "{\"t"
                                            + line.tag()
                                            + "\":"
                                            + (erases(line) ? null : line.id())
                                            + "}",
                            lines ->
                                    tagged(lines).entrySet().stream()
                                            .map(
                                                    tag ->
                                                            "\"t"
                                                                    + tag.getKey()
                                                                    + "\":"
                                                                    + tag.getValue())
                                            .collect(joining(",", "{", "}"))),
                    new Folded(
                            "ARRAY<ROW<tag INT, id INT, gone BOOLEAN>>",
                            "UPSERT_BY(tag, delete = gone)",
                            line -> new Row[] {Row.of(line.tag(), line.id(), erases(line))},
                            lines ->
                                    tagged(lines).entrySet().stream()
                                            .map(tag -> Row.of(tag.getKey(), tag.getValue(), false))
                                            .toArray(Row[]::new)),
                    new Folded(
                            "STRING",
                            "MERGE_JSON",
                            line ->
                                    "{\"a\":"
                                            + (line.id() % 50 == 7
                                                    ? null
                                                    : "{" + memberOf(line) + "}")
                                            + "}",
                            lines -> "{\"a\":" + sinceLastReset(lines) + "}"),
                    new Folded(
                            "ARRAY<ROW<id INT, gone BOOLEAN>>",
                            "MERGE_BY(id, delete = gone)",
                            line ->
                                    new Row[] {
                                        Row.of(line.id(), false), Row.of(line.id() - 20, true)
                                    },
                            lines ->
                                    survivors(lines)
                                            .map(id -> Row.of(id, false))
                                            .toArray(Row[]::new)),
                    new Folded(
                            "STRING",
                            "MERGE_JSON(merge-patch)",
                            line ->
                                    "{\"a\":{\"m%d\":1,\"m%d\":null}}"
                                            .formatted(line.id(), line.id() - 20),
                            lines ->
                                    survivors(lines)
                                            .map(id -> "\"m" + id + "\":1")
                                            .collect(joining(",", "{\"a\":{", "}}"))),
                    new Folded(
                            "STRING",
                            "CONCAT",
                            line -> "t" + line.tag(),
                            lines ->
                                    lines.stream()
                                            .map(line -> "t" + line.tag())
                                            .collect(joining(","))));

    @Tag("slow")
    @Property(tries = 40, seed = "27")
    void soItIsInManyMoreRuns(@ForAll long seed) throws Exception {
        everyStrategyGivesTheFoldOfTheLiveRows(seed);
    }

    @Property(tries = 8, seed = "26")
    void everyStrategyGivesTheFoldOfTheLiveRows(@ForAll long seed) throws Exception {
        Random random = new Random(seed);
        boolean versioned = random.nextBoolean();
        // CONCAT, the last, has no rule for versions.
        List<Folded> columns = COLUMNS.subList(0, COLUMNS.size() - (versioned ? 1 : 0));
        MergeSpecBuilder spec =
                Specs.keyed(
                                "ts INT, "
                                        + IntStream.range(0, columns.size())
                                                .mapToObj(
                                                        i -> "c" + i + " " + columns.get(i).type())
                                                .collect(joining(", ")))
                        .updatingInput();
        IntStream.range(0, columns.size())
                .forEach(i -> spec.strategy("c" + i, strategyOf(columns.get(i))));
        FoldedKey key = new FoldedKey(versioned ? spec.comparisonColumns("ts") : spec);
        List<Line> live = new ArrayList<>();
        if (random.nextBoolean()) {
            // The target holds an older copy, which the source's first change replaces.
            Row copy = expected(List.of(new Line(-1, 0, 5, 9)), columns);
            // A sum from the target would keep the row for ever, as it may stand for other rows.
            copy.setField(SUM, null);
            key.preload(copy);
            live.add(new Line(-2, 0, random.nextBoolean() ? null : 1, 8));
            key.update(
                    Row.join(Row.ofKind(UPDATE_BEFORE), copy),
                    rowOf(UPDATE_AFTER, live.get(0), columns));
        }
        int most = List.of(3, 40, 400).get(random.nextInt(20) == 0 ? 2 : random.nextInt(2));

        for (int id = 0; id < 3 * most || !live.isEmpty(); id++) {
            Line added =
                    new Line(
                            id,
                            versioned ? random.nextInt(20) : 0,
                            random.nextInt(5) == 0 ? null : random.nextInt(9) - 3,
                            random.nextInt(6));
            boolean adds = id < 3 * most && (live.size() < most || random.nextBoolean());
            boolean removes = !live.isEmpty() && (!adds || random.nextInt(3) == 0);
            Line removed = removes ? live.remove(random.nextInt(live.size())) : null;
            boolean asUpdate = random.nextBoolean();
            List<Row> changes = new ArrayList<>();
            if (removes) {
                changes.add(rowOf(asUpdate ? UPDATE_BEFORE : DELETE, removed, columns));
            }
            if (adds) {
                live.add(added);
                changes.add(
                        random.nextInt(changes.size() + 1),
                        rowOf(asUpdate ? UPDATE_AFTER : INSERT, added, columns));
            }
            if (changes.size() == 2 && changes.get(0).getKind() == UPDATE_BEFORE) {
                key.update(changes.get(0), changes.get(1));
            } else {
                key.change(changes.toArray(Row[]::new));
            }

            assertThat(key.row()).as("step %d", id).isEqualTo(expected(live, columns));
        }
        assertThat(key.reasons()).isEmpty();
    }

    /** Among the tests a custom strategy has taken the name CONCAT. */
    private static MergeStrategy strategyOf(Folded column) {
        return column.strategy().equals("CONCAT")
                ? MergeStrategy.concat(",")
                : Specs.strategy(column.strategy());
    }

    private static Row rowOf(RowKind kind, Line line, List<Folded> columns) {
        return Row.join(
                Row.ofKind(kind, 1, line.version()),
                Row.of(columns.stream().map(column -> column.value().apply(line)).toArray()));
    }

    private static Row expected(List<Line> live, List<Folded> columns) {
        List<Line> sorted = live.stream().sorted(Comparator.comparingInt(Line::version)).toList();
        return live.isEmpty()
                ? null
                : Row.join(
                        Row.of(1, sorted.get(sorted.size() - 1).version()),
                        Row.of(
                                columns.stream()
                                        .map(column -> column.expected().apply(sorted))
                                        .toArray()));
    }

    private static Function<List<Line>, Object> amounts(BinaryOperator<Integer> fold) {
        return lines ->
                lines.stream().map(Line::amount).filter(Objects::nonNull).reduce(fold).orElse(null);
    }

    /** So few that some pages hold none. */
    private static boolean erases(Line line) {
        return line.id() % 40 == 3;
    }

    private static Map<Integer, Integer> tagged(List<Line> lines) {
        Map<Integer, Integer> ids = new LinkedHashMap<>();
        lines.forEach(
                line -> ids.compute(line.tag(), (tag, old) -> erases(line) ? null : line.id()));
        return ids;
    }

    /** Each line adds its own id, and removes one that is most often on an earlier page. */
    private static Stream<Integer> survivors(List<Line> lines) {
        Set<Integer> ids = new LinkedHashSet<>();
        for (Line line : lines) {
            ids.add(line.id());
            ids.remove(line.id() - 20);
        }
        return ids.stream();
    }

    private static String sinceLastReset(List<Line> lines) {
        List<String> members = new ArrayList<>();
        for (Line line : lines) {
            if (line.id() % 50 == 7) {
                members.clear();
            } else {
                members.add(memberOf(line));
            }
        }
        return members.isEmpty() ? "null" : "{" + String.join(",", members) + "}";
    }

    private static int factorOf(Line line) {
        return line.id() % 97 == 50 ? 0 : line.id() % 90 == 1 ? 2 : line.tag() == 0 ? -1 : 1;
    }

    private static String memberOf(Line line) {
        return "\"m" + line.id() + "\":{\"n\":" + line.amount() + "}";
    }
}
