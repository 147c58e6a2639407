package io.flinkmerge.datastream;

import io.flinkmerge.internal.database.DatabaseTarget;
import io.flinkmerge.internal.database.DeliveryRules;
import io.flinkmerge.internal.outbox.OutputSpec;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.row.TargetKeys;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.JobRules;
import io.flinkmerge.internal.spec.Settings;
import io.flinkmerge.internal.topology.MergeTopology;
import io.flinkmerge.internal.types.JobSettings;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.lookup.RowLookup;
import io.flinkmerge.mode.BatchDuplicates;
import io.flinkmerge.mode.MissPolicy;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.rejects.Rejection;
import io.flinkmerge.spec.MergeSpec;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.java.tuple.Tuple2;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.function.BiFunction;

import static java.util.Objects.requireNonNull;

/**
 * Folds a stream of partial updates into a changelog of whole rows.
 *
 * <pre>{@code
 * var merged = Merge.ofObjects(spec, Profile.class).withUid("profiles").apply(events);
 * merged.print();
 * merged.getSideOutput(Rejection.TAG).print();
 * }</pre>
 *
 * <p>Output rows have all the columns of the specification; those of events only are NULL. An event
 * that changes nothing emits nothing. Instances are immutable.
 *
 * <p>A record has the timestamp of the last event that changed it, or the time of one that had none
 * and waited for the watermark. A delete holds the old row; if state lacks that, it holds the key,
 * the comparison values and each NOT NULL column's default for its type. A replay can differ from
 * the failed attempt, so a restored job sends an upsert target every change of state, even a row
 * that it has or a delete for a key that it lacks.
 *
 * <p>While most events, and over 10,000 a second, miss a subtask's row cache, it gathers them for
 * up to 50 ms. Different keys may then change places, but no row passes a watermark or a
 * checkpoint.
 *
 * @param <I> the type of the events
 * @param <O> the type of the changelog's records
 */
@PublicEvolving
public final class Merge<I, O> {

    private final CheckedSpec spec;
    private final RecordTypes<I, O> records;
    private final OutputMode mode;
    private final @Nullable DataStream<I> initialRows;
    private final @Nullable RowLookup<Row, I> lookup;
    private final @Nullable String uid;

    private Merge(MergeSpec spec, RecordTypes<I, O> records) {
        this(spec.checked(), records, OutputMode.UPSERT, null, null, null);
    }

    private Merge(
            CheckedSpec spec,
            RecordTypes<I, O> records,
            OutputMode mode,
            @Nullable DataStream<I> initialRows,
            @Nullable RowLookup<Row, I> lookup,
            @Nullable String uid) {
        this.spec = spec;
        this.records = records;
        this.mode = mode;
        this.initialRows = initialRows;
        this.lookup = lookup;
        this.uid = uid;
    }

    /**
     * Merges Flink's internal rows, which is fastest. A row supplies its fields that are not NULL.
     */
    public static Merge<RowData, RowData> ofRowData(MergeSpec spec) {
        return new Merge<>(spec, RecordTypes.rowData(spec.checked()));
    }

    /**
     * Merges rows. One made by {@link Row#withNames()} supplies the fields that it has, NULLs too,
     * as long as it is not serialized on its way here; any other supplies those that are not NULL.
     */
    public static Merge<Row, Row> ofRows(MergeSpec spec) {
        return new Merge<>(spec, RecordTypes.rows(spec.checked()));
    }

    /**
     * Merges POJOs or records, which supply their fields that are not null. Each output object is
     * paired with the kind of its change.
     *
     * @throws ValidationException if the class's fields are not the specification's columns
     */
    public static <T> Merge<T, Tuple2<RowKind, T>> ofObjects(MergeSpec spec, Class<T> type) {
        return new Merge<>(spec, RecordTypes.objects(spec.checked(), type));
    }

    /** Returns a merge that emits the given kind of changelog instead of upserts. */
    public Merge<I, O> withOutputMode(OutputMode outputMode) {
        return new Merge<>(spec, records, requireNonNull(outputMode), initialRows, lookup, uid);
    }

    /**
     * Returns a merge whose state starts with the given whole rows, which are not emitted and never
     * replace restored state. Events wait until the stream has ended and, if checkpointing is on,
     * until a checkpoint holds it.
     *
     * <p>Do not drain the job meanwhile.
     *
     * @param rows a bounded stream whose source resumes or starts again after a failure; of several
     *     rows with one key the last wins
     */
    public Merge<I, O> withInitialRows(DataStream<I> rows) {
        return new Merge<>(spec, records, mode, requireNonNull(rows), lookup, uid);
    }

    /**
     * Returns a merge that reads a key which state lacks from the place that its output is written
     * to. Unless a replay is harmless, the key's output then waits until a checkpoint holds the
     * row.
     *
     * @param rows is given keys whose fields are the primary key's columns, by name and by position
     * @throws ValidationException if the specification has {@code onMiss(MissPolicy.NEW_ROW)}
     */
    public Merge<I, O> withLookup(RowLookup<Row, I> rows) {
        if (spec.takesMissesForNewRows()) {
            throw Names.invalid(
                    Settings.ON_MISS,
                    "new-row",
                    "the lookup would never be used. Build the specification without onMiss.");
        }
        return new Merge<>(
                spec.with(settings -> settings.onMiss = MissPolicy.LOOKUP),
                records,
                mode,
                initialRows,
                requireNonNull(rows),
                uid);
    }

    /**
     * Returns a merge whose operator has the given uid, by which savepoints find its state. The
     * stateless operator on each input derives a uid from this one and that of its input.
     */
    public Merge<I, O> withUid(String operatorUid) {
        return new Merge<>(spec, records, mode, initialRows, lookup, requireNonNull(operatorUid));
    }

    /**
     * Adds the merge operator to the job. The rejects are in its side output {@link Rejection#TAG}.
     *
     * <p>Events are shuffled once, by the primary key; that shuffle replaces the one of a {@code
     * keyBy} just ahead. A single stream from {@code reinterpretAsKeyedStream} is not shuffled at
     * all, and its key must follow from the primary key and stay the same across savepoints.
     * Initial rows or a second input bring the shuffle back, and a savepoint does not restore
     * across that change.
     *
     * @param more further producers, each with watermarks of its own
     * @throws ValidationException if the specification cannot work in this job
     */
    @SafeVarargs
    public final SingleOutputStreamOperator<O> apply(DataStream<I> events, DataStream<I>... more) {
        StreamExecutionEnvironment env = events.getExecutionEnvironment();
        JobRules rules = checkedRules();
        if (JobSettings.isStreaming(env.getConfiguration())) {
            rules.checkStreaming();
        }
        if (!JobSettings.isBatch(env.getConfiguration())) {
            rules.checkRetention("Call Merge.withLookup");
        }
        if (initialRows != null || lookup != null) {
            rules.checkPreload();
        }
        checkLookup();
        MergeTopology.InitialRows<I> preload =
                initialRows == null
                        ? null
                        : new MergeTopology.InitialRows<>(initialRows, records.reader());
        MergeTopology<O> topology =
                new MergeTopology<>(
                        env,
                        spec.atParallelism(env.getParallelism()),
                        output(),
                        "Merge",
                        uid,
                        preload);
        if (lookup != null) {
            topology.lookUpIn(records.lookup(spec, lookup));
        }
        if (more.length == 0) {
            topology.addOnlyEvents(events, records.reader());
        } else {
            topology.addEvents(events, records.reader());
            for (DataStream<I> producer : more) {
                topology.addEvents(producer, records.reader());
            }
        }
        return topology.output();
    }

    /**
     * As {@link #apply}, but the operator folds into a database's rows, and emits only rejects.
     *
     * @param table opens the table that has these columns and this key
     */
    @Internal
    public SingleOutputStreamOperator<?> applyTo(
            BiFunction<RowType, List<String>, DatabaseTarget> table, List<DataStream<I>> inputs) {
        if (initialRows != null || lookup != null || spec.actsOnUnmatchedRows()) {
            throw new ValidationException(
                    "A merge into a database reads the rows that its events name, so it takes no initial"
                            + " rows, lookup or NOT MATCHED BY SOURCE clause. Remove that, or use MERGE INTO.");
        }
        StreamExecutionEnvironment env = inputs.get(0).getExecutionEnvironment();
        JobRules rules = new JobRules(spec, OutputMode.UPSERT);
        rules.checkOutput();
        rules.checkPreload();
        if (JobSettings.isStreaming(env.getConfiguration())) {
            rules.checkStreaming();
        }
        List<Column> written = spec.writtenColumns();
        RowType columns =
                new RowType(
                        false,
                        written.stream()
                                .map(c -> spec.schema().getFields().get(c.position()))
                                .toList());
        DatabaseTarget target =
                table.apply(columns, spec.primaryKey().stream().map(Column::name).toList());
        MergeTopology<RowData> topology =
                new MergeTopology<>(
                        env,
                        spec.atParallelism(target.parallelism().orElse(env.getParallelism())),
                        OutputSpec.forTable(OutputMode.UPSERT, written, columns, true),
                        "Merge",
                        uid,
                        null);
        topology.writeTo(target);
        EventReader<I> reader = TargetKeys.reader(records.reader(), target.keyForms());
        inputs.forEach(events -> topology.addEvents(events, reader));
        return topology.output();
    }

    /**
     * Returns the merge as a function for {@code keyBy(...).process(...)}.
     *
     * @throws ValidationException if this merge needs what only {@link #apply} offers
     */
    public <K> MergeFunction<K, I, O> asFunction() {
        if (initialRows != null
                || spec.looksUp()
                || spec.expireAfter().isPresent()
                || spec.batchDuplicates() == BatchDuplicates.KEEP_LAST) {
            throw new ValidationException(
                    "A function cannot take initial rows, lookups, 'merge.expire-after' or 'merge.batch.duplicates' = 'keep-last'."
                            + " Use Merge.apply instead.");
        }
        JobRules rules = checkedRules();
        rules.checkStreaming();
        rules.checkRetention("Use Merge.apply with a lookup");
        DeliveryRules.check(spec, spec.input(), null, false);
        return new MergeFunction<>(spec, records.reader(), output());
    }

    private void checkLookup() {
        if (spec.looksUp() && lookup == null) {
            throw Names.invalid(
                    Settings.ON_MISS,
                    "lookup",
                    "the merge has nowhere to look. Call Merge.withLookup.");
        }
        if (lookup != null && initialRows == null && spec.actsOnUnmatchedRows()) {
            throw Names.invalid(
                    Settings.ON_MISS,
                    "lookup",
                    "a NOT MATCHED BY SOURCE clause needs every row. Call Merge.withInitialRows.");
        }
    }

    private JobRules checkedRules() {
        JobRules rules = new JobRules(spec, mode);
        rules.checkOutput();
        return rules;
    }

    private OutputSpec<O> output() {
        return new OutputSpec<>(
                mode, spec.columns(), records.outputType(), records.conversion(), true, true);
    }
}
