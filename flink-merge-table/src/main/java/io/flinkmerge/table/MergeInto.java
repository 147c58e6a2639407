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
