package io.flinkmerge.launcher;

import io.flinkmerge.table.MergeInto;

import org.apache.flink.api.common.JobID;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.api.internal.StatementSetImpl;
import org.apache.flink.table.catalog.Column;
import org.apache.flink.table.catalog.ResolvedSchema;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.gateway.api.operation.OperationHandle;
import org.apache.flink.table.gateway.service.context.SessionContext;
import org.apache.flink.table.gateway.service.operation.OperationExecutor;
import org.apache.flink.table.gateway.service.result.ResultFetcher;

import org.jspecify.annotations.Nullable;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/**
 * SQL that holds {@code MERGE INTO}, which Flink's parser does not take: alone, in a statement set,
 * or under EXPLAIN. It is planned in the session's environment, with its views and functions.
 *
 * <p>Uses Flink's internal API: the gateway's {@link OperationExecutor} and {@link
 * StatementSetImpl}.
 */
final class MergeStatements {
    private static final ResolvedSchema TEXT =
            ResolvedSchema.of(Column.physical("result", DataTypes.STRING()));

    /** The words before the first INSERT or MERGE. */
    private final List<Token> head;

    private final List<Statement> body;

    private MergeStatements(List<Token> head, List<Statement> body) {
        this.head = head;
        this.body = body;
    }

    /** Returns null for SQL without a MERGE. */
    static @Nullable MergeStatements find(String sql) {
        List<Token> tokens = Token.scan(sql);
        int merge = indexOf(tokens, "MERGE", "INTO");
        if (merge < 0) {
            return null;
        }
        int block = indexOf(tokens.subList(0, merge), "STATEMENT", "SET", "BEGIN");
        int first = block < 0 ? merge : block + 3;
        Token last = tokens.get(tokens.size() - 1);
        if (block >= 0 && !last.is("END")) {
            throw new ValidationException("STATEMENT SET BEGIN has no END.");
        }
        int start = tokens.get(first).start();
        // Blanks in place of the head keep the lines and columns of the rest.
        String body =
                sql.substring(0, start).replaceAll("[^\n]", " ")
                        + sql.substring(start, block < 0 ? last.end() : last.start());
        return new MergeStatements(tokens.subList(0, first), Statement.split(body));
    }

    private static int indexOf(List<Token> tokens, String... words) {
        return IntStream.range(0, tokens.size())
                .filter(i -> Token.match(tokens, i, words))
                .findFirst()
                .orElse(-1);
    }

    ResultFetcher execute(OperationExecutor executor) {
        boolean explains = Token.match(head, 0, "EXPLAIN");
        boolean executesSet = Token.match(head, 0, "EXECUTE", "STATEMENT", "SET", "BEGIN");
        if (!head.isEmpty() && !explains && !executesSet) {
            throw new ValidationException(
                    "MERGE INTO cannot be part of a statement that starts with "
                            + head.get(0).text()
                            + ". Is a semicolon missing before it? It may stand alone, after"
                            + " EXPLAIN, or in a statement set.");
        }

        StatementSet set = plan(executor.getTableEnvironment());
        OperationHandle handle = OperationHandle.create();
        if (explains) {
            StringData plan = StringData.fromString(set.explain(details()));
            return ResultFetcher.fromResults(handle, TEXT, List.of(GenericRowData.of(plan)));
        }
        SessionContext session = executor.getSessionContext();
        JobID job = null;
        if (session.isStatementSetState()) {
            ((StatementSetImpl<?>) set).getOperations().forEach(session::addStatementSetOperation);
        } else {
            job = set.execute().getJobClient().orElseThrow().getJobID();
        }
        return ResultFetcher.fromResults(handle, TEXT, List.of(), job, ResultKind.SUCCESS);
    }

    private StatementSet plan(TableEnvironment environment) {
        StatementSet set = environment.createStatementSet();
        for (Statement statement : body) {
            if (Token.match(Token.scan(statement.text()), 0, "MERGE")) {
                MergeInto.addTo(set, environment, statement.positioned());
            } else {
                set.addInsertSql(statement.positioned());
            }
        }
        return set;
    }

    private ExplainDetail[] details() {
        return Arrays.stream(ExplainDetail.values())
                .filter(detail -> indexOf(head, detail.name()) >= 0)
                .toArray(ExplainDetail[]::new);
    }
}
