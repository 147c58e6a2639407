package io.flinkmerge.table;

import io.flinkmerge.table.internal.connector.MergeStatement;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.table.api.ExplainDetail;
import org.apache.flink.table.api.StatementSet;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.table.api.TableResult;
import org.apache.flink.table.api.ValidationException;

/**
 * Runs {@code MERGE INTO} statements, which Flink's own {@code executeSql} does not take.
 *
 * <pre>{@code
 * MergeInto.execute(tableEnv, """
 *         MERGE INTO customers t USING orders s ON t.id = s.customer_id
 *         WHEN MATCHED THEN UPDATE SET order_count = t.order_count + 1
 *         WHEN NOT MATCHED THEN INSERT (id, order_count) VALUES (s.customer_id, 1)
 *         """).await();
 * }</pre>
 *
 * <p>The target is a table with a primary key that takes upserts and can be read to an end, or a
 * merge table. Names, functions and the time zone are those of the environment, in which nothing is
 * registered. In batch mode each source row is judged against the target as it was, and a statement
 * that fails in the merge writes nothing. In streaming mode each source row sees what the earlier
 * ones did.
 *
 * <p>For a statement that cannot work, these methods throw a {@link ValidationException} whose
 * innermost message gives the place and the remedy.
 *
 * <p>Every SET reads the row as it was, computed columns too, and setting one field keeps the
 * others. An unqualified column means the source under NOT MATCHED, the target under BY SOURCE, and
 * elsewhere the only side that has it. DEFAULT is NULL. The key that an INSERT gives must be the
 * expression that ON equates it with, and a partition column counts as a key column. A source key
 * that is NULL, or that the key's type cannot hold, matches no row, and is an error if it is
 * inserted.
 *
 * <p>A {@code *} matches columns, and the named fields of a ROW, by their exact names or else in
 * another letter case. A key that the source lacks comes from ON. In a merge table, each family
 * that the chosen clause sets is judged by its own version if the source has those columns, and the
 * table's own clauses and its columns of events only play no part.
 *
 * <p>Addition, subtraction and multiplication past an integer type, and arithmetic past 38 digits,
 * are errors, but negation, ABS and division by -1 still wrap the least integer. The current time
 * is that of planning in batch mode, and that of each row on a stream. A user-defined function is
 * never closed, cannot read job parameters, and may be called more than once for a row.
 *
 * <p>A batch MERGE sorts in managed memory, and then on disk. No MERGE runs from a compiled plan.
 */
@PublicEvolving
public final class MergeInto {

    private MergeInto() {}

    /**
     * Submits the statement as a job. As for an INSERT, {@link TableResult#await()} waits for it.
     */
    public static TableResult execute(TableEnvironment environment, String statement) {
        return alone(environment, statement).execute();
    }

    /**
     * Adds the statement to a set that the same environment created. No other statement in the set
     * may write to its target.
     *
     * @return the set
     */
    public static StatementSet addTo(
            StatementSet set, TableEnvironment environment, String statement) {
        MergeStatement.addTo(set, environment, statement);
        return set;
    }

    /** Returns the statement's plan, as {@link TableEnvironment#explainSql} does for an INSERT. */
    public static String explain(
            TableEnvironment environment, String statement, ExplainDetail... details) {
        return alone(environment, statement).explain(details);
    }

    private static StatementSet alone(TableEnvironment environment, String statement) {
        return addTo(environment.createStatementSet(), environment, statement);
    }
}
