package io.flinkmerge.spec;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.JobRules;
import io.flinkmerge.internal.strategy.StrategyCatalog;
import io.flinkmerge.mode.ComparisonMode;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.NullMode;
import io.flinkmerge.mode.Ordering;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.strategy.JsonMode;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Concatenation;
import io.flinkmerge.testing.Specs;

import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.params.provider.Arguments.arguments;

class MergeSpecTest {

    private static MergeSpecBuilder table() {
        return Specs.keyed("name STRING, score INT, tags ARRAY<INT>, ts BIGINT, gone BOOLEAN");
    }

    private static Arguments refused(Function<MergeSpecBuilder, Object> mistake, String... words) {
        return arguments(List.of(words), mistake);
    }

    static Stream<Arguments> columnMistakes() {
        return Stream.of(
                refused(b -> b.primaryKey().build(), "PRIMARY KEY"),
                refused(
                        b -> Specs.keyed("n BOOLEAN NOT NULL").deleteColumn("n").build(),
                        "'n'",
                        "NOT NULL",
                        "nullable"),
                refused(
                        b ->
                                MergeSpec.builder(
                                                DataTypes.ROW(
                                                        DataTypes.FIELD("k", DataTypes.INT()),
                                                        DataTypes.FIELD(
                                                                "n",
                                                                DataTypes.INT()
                                                                        .notNull()
                                                                        .bridgedTo(int.class))))
                                        .primaryKey("k")
                                        .build(),
                        "'n'",
                        "primitive",
                        "boxed"),
                refused(
                        b ->
                                Specs.keyed("r BOOLEAN")
                                        .reloadColumn("r")
                                        .onMiss(MissPolicy.NEW_ROW)
                                        .build(),
                        "merge.reload-column",
                        "'merge.on-miss' = 'new-row'"),
                refused(
                        b -> b.lookupTimeout(Duration.ZERO).build(),
                        "'merge.lookup.timeout' = '0 ms'",
                        "at least 1 ms"),
                refused(
                        b -> b.onDelete("nobody", DeleteMode.IGNORE).build(),
                        "merge.families.nobody.on-delete",
                        "no such family"),
                refused(
                        b -> b.strategy("scor", MergeStrategy.max()).build(),
                        "'merge.columns.scor'",
                        "Did you mean 'score'?"),
                refused(
                        b -> Specs.strategy("INCREMNT"),
                        "'INCREMNT'",
                        "Did you mean 'INCREMENT'?",
                        "CONCAT"),
                refused(b -> Specs.strategy("MAX(3)"), "'MAX(3)'", "takes no arguments"),
                refused(
                        b -> Specs.strategy("MERGE_JSON(deep)"),
                        "'MERGE_JSON(deep)'",
                        "merge-patch"),
                refused(
                        b -> b.strategy("tags", MergeStrategy.append(0)).build(),
                        "'APPEND(0)'",
                        "at least 1"),
                refused(b -> b.strategy("tags", MergeStrategy.max()).build(), "MAX", "ARRAY<INT>"),
                refused(
                        b -> b.strategy("score", Specs.strategy("CONCAT")).build(),
                        "CONCAT",
                        "INT",
                        "String"),
                refused(
                        b -> b.defaultStrategy(MergeStrategy.increment()).build(),
                        "'merge.default-strategy'",
                        "'name' is STRING"),
                refused(
                        b -> b.strategy("k", MergeStrategy.max()).build(),
                        "'merge.columns.k'",
                        "primary key"),
                refused(
                        b ->
                                b.strategy("score", MergeStrategy.max())
                                        .strategy(" score", MergeStrategy.min())
                                        .build(),
                        "twice"));
    }

    static Stream<Arguments> settingMistakes() {
        MergeClause always = MergeClause.whenMatched().thenDelete();
        return Stream.of(
                refused(b -> b.comparisonColumns("ts", "ts").build(), "'ts,ts'", "twice"),
                refused(
                        b -> b.comparisonColumns("tags").build(),
                        "'merge.comparison-columns'",
                        "order"),
                refused(
                        b -> b.family("a", List.of("name")).family("b", List.of("name")).build(),
                        "'merge.families.b.columns'",
                        "two families"),
                refused(b -> b.family("a", List.of("k")).build(), "'k'", "primary key"),
                refused(
                        b -> b.family("a", List.of("ts")).comparisonColumns("ts").build(),
                        "'ts'",
                        "comparison"),
                refused(
                        b -> b.family("a", List.of(), List.of("ts")).build(),
                        "'merge.families.a.columns'",
                        "at least one"),
                refused(
                        b -> b.comparisonMode(ComparisonMode.INDEPENDENT).build(),
                        "'independent'",
                        "merge.comparison-columns"),
                refused(
                        b ->
                                b.comparisonColumns("ts")
                                        .comparisonMode(ComparisonMode.INDEPENDENT)
                                        .ordering(Ordering.WATERMARK)
                                        .build(),
                        "'tuple'"),
                refused(
                        b -> b.comparisonColumns("score").ordering(Ordering.WATERMARK).build(),
                        "is INT",
                        "BIGINT"),
                refused(b -> b.deleteColumn("name").build(), "'merge.delete-column'", "BOOLEAN"),
                refused(
                        b -> b.suppliedColumn("tags").build(),
                        "'merge.supplied-column'",
                        "ARRAY<STRING>"),
                refused(b -> b.deleteColumn("gone").updateColumns("gone").build(), "events only"),
                refused(
                        b -> b.defaultValue("score", "many").build(),
                        "'merge.default-values.score' = 'many'",
                        "INT"),
                refused(
                        b -> b.stateTtl(Duration.ZERO).build(),
                        "'merge.state-ttl'",
                        "at least 1 ms"),
                refused(b -> b.maxRowSize(MemorySize.ZERO).build(), "'merge.max-row-size'"),
                refused(b -> b.when(always).when(always).build(), "clause 2", "unreachable"),
                refused(
                        b -> b.when(MergeClause.whenNotMatched().thenDelete()).build(),
                        "cannot DELETE"),
                refused(
                        b ->
                                b.when(
                                                MergeClause.whenMatched()
                                                        .thenUpdate(Map.of("k", (s, t) -> 1)))
                                        .build(),
                        "'k'",
                        "key"),
                refused(
                        b -> b.when(always).deleteColumn("gone").build(),
                        "'merge.when'",
                        "'merge.delete-column'"));
    }

    static Stream<Arguments> jobMistakes() {
        return Stream.of(
                refused(
                        b -> output(b.deleteColumn("gone"), OutputMode.APPEND),
                        "'gone'",
                        "append-only",
                        "'ignore'"),
                refused(
                        b ->
                                output(
                                        b.deleteColumn("gone")
                                                .build()
                                                .checked()
                                                .with(
                                                        settings ->
                                                                settings.writeColumns =
                                                                        List.of("name")),
                                        OutputMode.UPSERT),
                        "'merge.write-columns'"),
                refused(
                        b -> output(b.stateTtl(Duration.ofDays(1)), OutputMode.RETRACT),
                        "'merge.state-ttl' = '1 d'"),
                refused(
                        b -> output(b.stateTtl(Duration.ofDays(1)), OutputMode.UPSERT),
                        "'merge.state-ttl' = '1 d'",
                        "'new-row'",
                        "are lost"),
                refused(
                        b ->
                                updating(
                                        b.strategy("tags", MergeStrategy.append())
                                                .nulls(NullMode.KEEP)),
                        "'tags'",
                        "APPEND",
                        "GROUP BY"),
                refused(
                        b -> updating(b.comparisonColumns("ts").ordering(Ordering.WATERMARK)),
                        "'watermark'",
                        "updating query"),
                refused(
                        b ->
                                updating(
                                        b.strategy(
                                                "name", MergeStrategy.custom(new Concatenation()))),
                        "'name'",
                        "cannot give back",
                        "'merge.nulls' = 'keep'"),
                refused(
                        b ->
                                preloading(
                                        b.strategy("score", MergeStrategy.increment())
                                                .defaultValue("score", "5")),
                        "'merge.default-values.score' = '5'",
                        "'never'"),
                refused(
                        b -> preloading(b.strategy("score", MergeStrategy.min()).typeDefaults()),
                        "'merge.type-defaults'",
                        "MIN"),
                refused(
                        b ->
                                preloading(
                                        b.family("a", List.of("name"), List.of("ts"))
                                                .ordering(Ordering.ARRIVAL)
                                                .typeDefaults()),
                        "'ts'",
                        "comparison"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource({"columnMistakes", "settingMistakes", "jobMistakes"})
    void refusesAMistakeInTheInnermostMessage(
            List<String> words, Function<MergeSpecBuilder, Object> mistake) {
        assertThatThrownBy(() -> mistake.apply(table()))
                .isInstanceOf(ValidationException.class)
                .hasNoCause()
                .hasMessageContainingAll(words.toArray(String[]::new));
    }

    @Test
    void allowsDefaultsThatAPreloadCanReadBackHarmlessly() {
        MergeSpecBuilder builder =
                table().strategy("score", MergeStrategy.increment())
                        .strategy("tags", MergeStrategy.append())
                        .strategy("name", MergeStrategy.mergeJson())
                        .defaultValue("name", "{}")
                        .comparisonColumns("ts")
                        .typeDefaults();

        assertThatCode(() -> preloading(builder)).doesNotThrowAnyException();
    }

    @Test
    void readsStrategiesWhateverTheirCaseAndBlanks() {
        assertThat(
                        StrategyCatalog.resolve(
                                "option",
                                Specs.strategy(" merge_json ( Merge-Patch ) "),
                                JsonMode.APPEND))
                .hasToString("MERGE_JSON(merge-patch)");
        assertThat(
                        StrategyCatalog.resolve(
                                "option", Specs.strategy("\tappend( 3 )"), JsonMode.APPEND))
                .hasToString("APPEND(3)");
    }

    @Test
    void subtasksShareTheLookupsUnlessTheirNumberIsStated() {
        CheckedSpec spec = table().build().checked();

        assertThat(
                        Stream.of(1, 8, 40)
                                .map(subtasks -> spec.atParallelism(subtasks).lookupConcurrency()))
                .containsExactly(16, 2, 1);
        assertThat(
                        table().lookupConcurrency(5)
                                .build()
                                .checked()
                                .atParallelism(8)
                                .lookupConcurrency())
                .isEqualTo(5);
    }

    @Test
    void doesNotChangeWithItsBuilder() {
        MergeSpecBuilder builder = table();
        CheckedSpec spec = builder.build().checked();

        builder.comparisonColumns("ts").ordering(Ordering.WATERMARK).family("a", List.of("name"));

        assertThat(spec.ordering()).isEqualTo(Ordering.ARRIVAL);
        assertThat(spec.families()).isEmpty();
    }

    private static JobRules output(MergeSpecBuilder builder, OutputMode mode) {
        return output(builder.build().checked(), mode);
    }

    private static JobRules output(CheckedSpec spec, OutputMode mode) {
        JobRules rules = new JobRules(spec, mode);
        rules.checkOutput();
        rules.checkRetention("Look it up");
        return rules;
    }

    private static JobRules updating(MergeSpecBuilder builder) {
        JobRules rules = output(builder, OutputMode.UPSERT);
        rules.checkUpdatingInput(builder.build().checked().columns());
        return rules;
    }

    private static JobRules preloading(MergeSpecBuilder builder) {
        JobRules rules = output(builder, OutputMode.UPSERT);
        rules.checkPreload();
        return rules;
    }
}
