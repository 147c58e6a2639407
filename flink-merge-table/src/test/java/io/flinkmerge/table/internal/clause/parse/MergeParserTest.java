package io.flinkmerge.table.internal.clause.parse;

import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.ClauseDefinition.Match;

import org.apache.flink.table.api.ValidationException;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import java.util.Random;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

class MergeParserTest {

    private static final String HEAD = "MERGE INTO t USING s ON t.k = s.k ";

    private static final String DEMANDING =
            """
            /* MERGE INTO decoy */ merge into `my db`.`on` /*+ OPTIONS('path' = '/a/*/b') */ AS `when`
            using (SELECT x.*, CASE WHEN a THEN 1 END AS c FROM x JOIN y ON x.k = y.k) s (k, `then`)
            on `when`.k = s.k -- isn't WHEN MATCHED THEN (
            when matched and case when s.end then 1 else 2 end > 1 then update
              set a = 'it''s, b = (WHEN', `b``c` = MAP['x', 1], (d, e) = (E'\\'', 1e-3)
            WHEN NOT MATCHED BY SOURCE THEN DELETE // THEN
            WHEN NOT MATCHED BY TARGET AND s.k > 0 THEN INSERT (k, a) VALUES (s.k, f(1, 2))
            WHEN NOT MATCHED THEN DO NOTHING;
            """;

    private static StatementText split(String sql) {
        return MergeParser.statement(sql);
    }

    @Test
    void quotedNamesCommentsHintsAndKeywordsInStringsSurvive() {
        StatementText statement = split(DEMANDING);

        assertThat(statement.target().text())
                .hasToString("`my db`.`on` /*+ OPTIONS('path' = '/a/*/b') */");
        assertThat(statement.target().name()).containsExactly("when");
        assertThat(statement.source().text().text()).startsWith("(SELECT x.*").endsWith("`then`)");
        assertThat(statement.source().name()).containsExactly("s");
        assertThat(statement.on()).hasToString("`when`.k = s.k");
        assertThat(statement.clauses())
                .extracting(
                        ClauseText::match, ClauseText::action, c -> String.valueOf(c.condition()))
                .containsExactly(
                        tuple(
                                Match.MATCHED,
                                Action.UPDATE,
                                "case when s.end then 1 else 2 end > 1"),
                        tuple(Match.NOT_MATCHED_BY_SOURCE, Action.DELETE, "null"),
                        tuple(Match.NOT_MATCHED, Action.INSERT, "s.k > 0"),
                        tuple(Match.NOT_MATCHED, Action.DO_NOTHING, "null"));
        ClauseText update = statement.clauses().get(0);
        assertThat(update.columns()).flatMap(Fragment::names).containsExactly("a", "b`c", "d", "e");
        assertThat(update.values())
                .map(Fragment::text)
                .containsExactly("'it''s, b = (WHEN'", "MAP['x', 1]", "E'\\''", "1e-3");
        assertThat(statement.clauses().get(2).values())
                .map(Fragment::text)
                .containsExactly("s.k", "f(1, 2)");
    }

    @Test
    void aByteOrderMarkAndCrlfChangeNothing() {
        StatementText statement = split("\uFEFF" + DEMANDING.replace("\n", "\r\n"));

        assertThat(statement.on()).hasToString("`when`.k = s.k");
        assertThat(statement.clauses()).hasSize(4);
    }

    @Test
    void aTableWithoutAnAliasKeepsItsNameAndItsHint() {
        StatementText statement =
                split(
                        "MERGE INTO c.d.t USING d.s /*+ OPTIONS('a'='b') */ ON x WHEN"
                                + " MATCHED THEN UPDATE SET * WHEN NOT MATCHED THEN INSERT *");

        assertThat(statement.target().name()).containsExactly("c", "d", "t");
        assertThat(statement.source().name()).containsExactly("d", "s");
        assertThat(statement.source().text()).hasToString("d.s /*+ OPTIONS('a'='b') */");
        assertThat(statement.clauses())
                .map(ClauseText::action)
                .containsExactly(Action.UPDATE_ALL, Action.INSERT_ALL);
    }

    static Stream<Arguments> mistakes() {
        return Stream.of(
                arguments("", "line 1, column 1: expected MERGE, but found the end"),
                arguments("MERGE t", "line 1, column 7: expected INTO, but found \"t\""),
                arguments("WITH s AS (SELECT 1) SELECT 2", "expected MERGE, but found the end"),
                arguments(
                        "MERGE INTO t /*+ OPTIONS('a' = '*/') USING",
                        "column 14: this hint is never closed"),
                arguments("MERGE INTO t USING a JOIN b ON x", "column 22: expected ON (a join"),
                arguments("MERGE INTO t USING SELECT 1", "column 20: expected a table, or a query"),
                arguments("MERGE INTO t x /*+ OPTIONS() */ USING", "column 16: expected USING"),
                arguments("MERGE INTO \"t\"", "column 12: Flink SQL has no double quotes"),
                arguments(HEAD, "line 1, column 34: expected WHEN, but found the end"),
                arguments(HEAD + "\r\n\r\n  WHEN MATCH", "line 3, column 8: expected MATCHED or"),
                arguments(
                        HEAD + "\nWHEN MATCHED THEN INSERT *",
                        "line 2, column 19: expected UPDATE"),
                arguments(HEAD + "\nWHEN NOT MATCHED THEN DELETE", "column 23: expected INSERT"),
                arguments(
                        HEAD + "\nWHEN MATCHED AND THEN DELETE", "column 18: expected a condition"),
                arguments(
                        HEAD + "\nWHEN MATCHED THEN UPDATE SET a = 1,",
                        "column 36: expected a column"),
                arguments(HEAD + "\nWHEN MATCHED THEN UPDATE SET a = 1 WHERE b", "found \"WHERE\""),
                arguments(
                        HEAD + "\nWHEN MATCHED THEN DELETE; SELECT 1",
                        "nothing after the semicolon"),
                arguments(
                        HEAD + "WHEN NOT MATCHED THEN INSERT (k, a) VALUES (1)",
                        "[k, a], but found 1"),
                arguments(HEAD + "\n AND a = 'x", "line 2, column 10: this ' is never closed"),
                arguments(HEAD + "\n AND (a]", "line 2, column 6: this ( is never closed with )"),
                arguments(HEAD + "\n AND a)", "line 2, column 7: this ) closes nothing"),
                arguments(
                        HEAD + "\n AND CASE WHEN a THEN b", "column 6: this CASE is never closed"),
                arguments(HEAD + "\n/* a", "line 2, column 1: this comment is never closed"),
                arguments(HEAD + "(".repeat(100_000), "brackets nest more than 100 deep"));
    }

    @ParameterizedTest(name = "{1}")
    @MethodSource("mistakes")
    void aSyntaxErrorSaysWhereItIs(String sql, String message) {
        assertThatThrownBy(() -> split(sql))
                .isInstanceOf(ValidationException.class)
                .hasNoCause()
                .hasMessageContaining(message);
    }

    @Property(tries = 5000, seed = "20")
    void aDamagedStatementIsSplitOrRefusedWithAPosition(
            @ForAll long seed, @ForAll @IntRange(min = 1, max = 4) int injuries) {
        Random random = new Random(seed);
        StringBuilder sql = new StringBuilder(DEMANDING);
        for (int i = 0; i < injuries; i++) {
            damage(sql, random);
        }

        try {
            assertThat(split(sql.toString()).clauses()).isNotEmpty();
        } catch (ValidationException refusal) {
            assertThat(refusal)
                    .hasMessageMatching(
                            "(?s)Invalid MERGE statement at line \\d+, column \\d+: .+");
        }
    }

    private static void damage(StringBuilder sql, Random random) {
        String[] debris = {
            "'", "`", "\"", "(", ")", "[", "]", ",", ".", ";", "*", "=", "--", "/*", "/*+", "*/",
            "\\", "e'", "\r", "\0", "\uD83D", " CASE ", " END ", " WHEN ", " THEN ", " AS "
        };
        int from = random.nextInt(sql.length() + 1);
        int to = Math.min(sql.length(), from + random.nextInt(12));
        switch (random.nextInt(4)) {
            case 0 -> sql.delete(from, to);
            case 1 -> sql.setLength(from);
            case 2 -> sql.insert(random.nextInt(sql.length() + 1), sql.substring(from, to));
            default -> sql.insert(from, debris[random.nextInt(debris.length)]);
        }
    }
}
