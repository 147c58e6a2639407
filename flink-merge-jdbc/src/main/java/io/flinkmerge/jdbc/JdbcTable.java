package io.flinkmerge.jdbc;

import io.flinkmerge.datastream.Merge;
import io.flinkmerge.jdbc.internal.connector.TableSettings;
import io.flinkmerge.rejects.Rejection;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.table.api.ValidationException;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * An existing table of PostgreSQL, MySQL or MariaDB that events are merged into, exactly once and
 * beside other writers.
 *
 * <pre>{@code
 * JdbcTable.of("jdbc:postgresql://localhost/shop", "profiles")
 *         .withLogin("flink", password)
 *         .write(Merge.ofObjects(spec, Profile.class).withUid("profiles"), events)
 *         .getSideOutput(Rejection.TAG)
 *         .print();
 * }</pre>
 *
 * <p>It is the {@code partial-jdbc} target of Flink SQL. Instances are immutable.
 *
 * <p>A column matches by its exact name, or else the only one that differs in letter case. A domain
 * counts as its base type, and a generated column can only be read. A new row takes the event's key
 * even if that is an identity, and does not move its sequence.
 *
 * <p>A time is cut to its column's precision, so a stored version is never newer than its event.
 * PostgreSQL's {@code infinity} reads as the end of the year 9999, and {@code -infinity} as the
 * start of the year 1. The last microsecond of 9999 and the start of the year 0 are written as
 * those. MySQL's zero date reads as NULL. The table's own {@code now()} is in the user's, the
 * database's or the server's zone; a PostgreSQL user who may not read {@code pg_file_settings} gets
 * {@code log_timezone} for the last.
 *
 * <p>Within a subtask, events of different keys keep their order wherever a cascade, a trigger or a
 * unique index of the table could tell. Otherwise they are written by key group, which shows in the
 * numbers that a sequence gives to new rows. Several events of a key share one UPDATE unless a
 * constraint, a trigger or a policy could tell. On MySQL that needs the TRIGGER privilege, without
 * which the job cannot see that there is no trigger.
 *
 * <p>To tell a bad event from a table that refuses everything, the job writes up to 16 stored rows
 * with their own values, and undoes that. An empty table is at fault once its triggers or policies
 * have refused 100 rows in turn. Retries pause for 0.1 s to 10 s. A job that reaches the end of its
 * input blocks no other in the ledger, but a new job waits 3 s to make sure that an unfinished run
 * is not alive.
 *
 * <p>In SQL, a scan resumes at a value of the key's first column, and without such a key
 * checkpoints wait for its end. MySQL's driver streams it row by row. A plain INSERT fails on a
 * refusal.
 */
@PublicEvolving
public final class JdbcTable {

    private final Map<String, String> options;

    private JdbcTable(Map<String, String> options) {
        this.options = Map.copyOf(options);
    }

    /**
     * The table at a JDBC URL, whose driver must be on the class path.
     *
     * @param name as in the database's SQL, with the schema and the quotes that it needs there
     */
    public static JdbcTable of(String url, String name) {
        return new JdbcTable(Map.of("url", url, "table-name", name));
    }

    /** Returns the table as this user writes it. */
    public JdbcTable withLogin(String username, String password) {
        return withOption("username", username).withOption("password", password);
    }

    /**
     * Returns the table with an option of {@code partial-jdbc}, such as {@code sink.parallelism}.
     */
    public JdbcTable withOption(String key, String value) {
        Map<String, String> changed = new HashMap<>(options);
        changed.put(key, value);
        return new JdbcTable(changed);
    }

    /**
     * Adds the operator that folds the events into the table's rows. It needs no sink, and emits
     * only the rejects, in its side output {@link Rejection#TAG}.
     *
     * @param merge whose uid names it in the table's ledger, unless its specification names a
     *     writer
     * @param more further producers, each with watermarks of its own
     * @throws ValidationException if the database is out of reach or its table does not fit the
     *     specification, or if the merge has initial rows or a lookup
     */
    @SafeVarargs
    public final <I> SingleOutputStreamOperator<?> write(
            Merge<I, ?> merge, DataStream<I> events, DataStream<I>... more) {
        ReadableConfig job = events.getExecutionEnvironment().getConfiguration();
        TableSettings settings =
                TableSettings.of(options, job, Thread.currentThread().getContextClassLoader());
        List<DataStream<I>> inputs = new ArrayList<>(List.of(events));
        for (DataStream<I> producer : more) {
            inputs.add(producer);
        }
        return merge.applyTo(settings::mergeTarget, inputs);
    }
}
