package io.flinkmerge.launcher;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.util.List;

import static org.assertj.core.api.Assertions.assertThat;

class StatementTest {
    @Test
    void semicolonsInStringsNamesAndCommentsDoNotSplit() {
        assertThat(texts("SELECT 'a;''b', `c;` /* ; */ -- it's;\n FROM t; SELECT '--'; HELP;"))
                .containsExactly(
                        "SELECT 'a;''b', `c;` /* ; */ -- it's;\n FROM t", "SELECT '--'", "HELP");
    }

    @Test
    void commentsAndEmptyStatementsAreSkipped() {
        assertThat(texts("-- first\n;; SELECT 1; /* last */ -- very last"))
                .containsExactly("SELECT 1");
    }

    @Test
    void theLastStatementNeedsNoSemicolon() {
        assertThat(Statement.split("HELP;\n\n  SELECT 1 -- done;"))
                .containsExactly(
                        new Statement("HELP", 1, 1, true), new Statement("SELECT 1", 3, 3, false));
    }

    @Test
    void aHintAtTheEndBelongsToItsStatement() {
        assertThat(texts("SELECT * FROM t /*+ OPTIONS('a' = ';') */ /* note */;"))
                .containsExactly("SELECT * FROM t /*+ OPTIONS('a' = ';') */");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "SELECT * FROM t /*+ OPTIONS('path' = '/d/*/x') */",
                "SELECT * FROM t /*+ OPTIONS('path' = '/d/*/x;y', 'a' = 'it''s */') */ WHERE a",
                "SELECT * FROM t /*+ BROADCAST(`a*/;`) -- isn't */\n */",
                "SELECT E'it\\'s;', e'\\\\', `it's;`",
                "SELECT 1 -- ends at a bare CR\r, 2"
            })
    void aStatementEndsWhereItDoesForFlink(String sql) {
        assertThat(texts(sql + "; HELP;")).containsExactly(sql, "HELP");
    }

    @Test
    void aStatementSetBlockIsOneStatement() {
        String block =
                "execute statement set begin INSERT INTO a SELECT CASE WHEN x THEN 1 END;"
                        + " INSERT INTO b VALUES (2); end";
        assertThat(texts(block + "; SELECT 1;")).containsExactly(block, "SELECT 1");
    }

    @Test
    void theClientsOwnStatementSetIsSeveralStatements() {
        assertThat(texts("BEGIN STATEMENT SET; INSERT INTO a VALUES (1); END;")).hasSize(3);
    }

    @Test
    void anUnclosedCommentOrStringIsLeftForFlinkToReport() {
        assertThat(texts("SELECT 1; /* open; SELECT 2;"))
                .containsExactly("SELECT 1", "/* open; SELECT 2;");
        assertThat(texts("SELECT 'open; SELECT 2;")).containsExactly("SELECT 'open; SELECT 2;");
    }

    @Test
    void veryLongStringsAndCommentsAreSplitToo() {
        String filler = "x;".repeat(500_000);
        assertThat(texts("SELECT '" + filler + "' /*" + filler + "*/; HELP")).hasSize(2);
    }

    @Test
    void flinkIsGivenAStatementAtItsPlaceInTheScript() {
        assertThat(Statement.split("HELP;\nHELP; SELECT 1;").get(2).positioned())
                .isEqualTo("\n      SELECT 1");
    }

    private static List<String> texts(String sql) {
        return Statement.split(sql).stream().map(Statement::text).toList();
    }
}
