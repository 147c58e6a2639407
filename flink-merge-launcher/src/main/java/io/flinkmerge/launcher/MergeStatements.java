package io.flinkmerge.launcher;

import io.flinkmerge.launcher.flink.SqlResult;
import io.flinkmerge.launcher.flink.SqlSession;
import io.flinkmerge.table.MergeInto;
import io.flinkmerge.table.internal.clause.parse.Token;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;

/**
 * SQL that holds {@code MERGE INTO}, which Flink's parser does not take: alone, in a statement set,
 * or under EXPLAIN.
 *
 * @param head the words before the first INSERT or MERGE statement
 */
record MergeStatements(Words head, List<Statement> body) {

    /** Returns null for SQL without a MERGE. */
    static @Nullable MergeStatements find(String sql) {
        Words words = Words.of(sql);
        List<Token> tokens = words.tokens();
        int merge = words.indexOf("MERGE", "INTO");
        if (merge < 0) {
            return null;
        }
        Words before = new Words(tokens.subList(0, merge));
        int block = before.indexOf("STATEMENT", "SET", "BEGIN");
        int with = before.indexOf("WITH");
        int first = merge;
        if (block >= 0) {
            first = block + 3;
        } else if (with == 0 || (with > 0 && words.at(0, "EXPLAIN"))) {
            first = with;
        }
        Token last = tokens.get(tokens.size() - 1);
        if (block >= 0 && !last.is("END")) {
            throw new ValidationException("STATEMENT SET BEGIN has no END.");
        }
        Words head = new Words(tokens.subList(0, first));
        if (first > 0
                && !head.at(0, "EXPLAIN")
                && !head.at(0, "EXECUTE", "STATEMENT", "SET", "BEGIN")) {
            throw new ValidationException(
                    "MERGE INTO cannot be part of a statement that starts with "
                            + tokens.get(0).value()
                            + ". Is a semicolon missing before it? It may stand alone, after"
                            + " WITH or EXPLAIN, or in a statement set.");
        }
        int start = tokens.get(first).start();
        // Blanks in place of the head keep the lines and columns of the rest.
        String body =
                sql.substring(0, start).replaceAll("[^\n]", " ")
                        + sql.substring(start, block < 0 ? last.end() : last.start());
        return new MergeStatements(head, Statement.split(body));
    }

    SqlResult run(SqlSession session, Configuration overrides) {
        if (!head.at(0, "EXPLAIN")) {
            return session.execute(this::plan, overrides);
        }
        ExplainDetail[] details =
                Arrays.stream(ExplainDetail.values())
                        .filter(detail -> head.indexOf(detail.name()) >= 0)
                        .toArray(ExplainDetail[]::new);
        return session.explain(this::plan, details);
    }

    private StatementSet plan(TableEnvironment environment) {
        StatementSet set = environment.createStatementSet();
        for (Statement statement : body) {
            if (statement.isMerge()) {
                MergeInto.addTo(set, environment, statement.positioned());
            } else {
                set.addInsertSql(statement.positioned());
            }
        }
        return set;
    }
}
