package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.database.DatabaseTarget;
import io.flinkmerge.internal.loading.TargetLookup;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.row.TargetKeys;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.internal.spec.JobRules;
import io.flinkmerge.internal.topology.MergeTopology;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.internal.types.PlanningWarnings;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.profile.Assumption;
import io.flinkmerge.table.internal.delegate.profile.Review;
import io.flinkmerge.table.internal.delegate.sink.DelegatedSink;
import io.flinkmerge.table.internal.flink.Savepoint;
import io.flinkmerge.table.internal.flink.Wiring;

import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.List;
import java.util.Set;

/** Where a merge table's rows go, and where a job finds the earlier ones. */
public final class Target {

    private final MergeTable table;
    private final DelegatedSink sink;
    private final OutputMode mode;
    private final JobRules rules;
    private final EqualKeys keys;
    private final TargetReads reads;
    private final Review review;

    /** Set if the merge locks and writes rows from its own task, and sends the sink nothing. */
    private final @Nullable DatabaseTarget database;

    /** Checks the table against its target, whose columns are the written ones. */
    public Target(MergeTable declared, DelegatedTable given) {
        checkWriteColumns(declared, given);
        this.keys = new EqualKeys(declared);
        this.review = reviewOf(declared);
        DelegatedTable target = given.asTarget();
        target.profile().reviewWrites(target, review);
        this.sink =
                new DelegatedSink(
                        target.withNotNull(review.notNull())
                                .withOptions(options -> options.putAll(review.options())));
        this.database =
                sink.as(DatabaseTarget.Provider.class)
                        .map(DatabaseTarget.Provider::databaseTarget)
                        .orElse(null);
        this.mode = sink.mode();
        this.reads = new TargetReads(declared, target, mode, review, keys, database != null);
        this.table =
                declared.withSpec(
                        reads.applyTo(declared.spec())
                                .with(
                                        settings -> {
                                            settings.requiredByTarget =
                                                    Set.copyOf(notNullIn(target, declared.spec()));
                                            settings.deletesLostBecause =
                                                    review.deletesLostBecause();
                                        }));
        // A sink that retracts only when that is on offer also takes a row anew after its expiry.
        this.rules =
                table.checkedRules(
                        mode == OutputMode.RETRACT && !sink.insistsOnRetractions()
                                ? OutputMode.UPSERT
                                : mode,
                        "Use a target that is looked up, such as jdbc or paimon");
        Savepoint savepoint = given.savepoint();
        keys.check(savepoint);
        reads.check(savepoint);
    }

    CheckedSpec spec() {
        return table.spec();
    }

    JobRules rules() {
        return rules;
    }

    /** The reader with the keys as this target compares them. Every input goes through it. */
    EventReader<RowData> keyed(EventReader<RowData> reader) {
        EventReader<RowData> equal = keys.apply(reader);
        return database == null ? equal : TargetKeys.reader(equal, database.keyForms());
    }

    /** Adds the preload and the merge operator to a job. It is called once, and so it warns. */
    MergeTopology<RowData> addMerge(StreamExecutionEnvironment env, CheckedSpec spec) {
        review.warnings()
                .forEach(
                        warning ->
                                PlanningWarnings.warn(
                                        "Table "
                                                + table.identifier().getObjectName()
                                                + ": "
                                                + warning));
        MergeTopology.InitialRows<RowData> initialRows =
                reads.preload()
                        .map(scan -> scan.read(env, table.uid() + TargetReads.PRELOAD_UID))
                        .map(
                                rows ->
                                        MergeTopology.InitialRows.ofTarget(
                                                rows, keyed(EventReader.ofWrittenColumns())))
                        .orElse(null);
        MergeTopology<RowData> topology =
                table.withSpec(spec)
                        .addTo(
                                env,
                                keys.mergeUid(),
                                mode,
                                table.spec().writtenColumns(),
                                initialRows);
        reads.lookup()
                .map(lookup -> TargetLookup.forTable(lookup, keyed(EventReader.ofWrittenColumns())))
                .ifPresent(topology::lookUpIn);
        if (database != null) {
            topology.writeTo(database);
        }
        return topology;
    }

    /** Writes the merge's rows and its rejects. */
    DataStreamSink<?> write(SingleOutputStreamOperator<RowData> merge) {
        String uid = table.uid() + ":target";
        DataStreamSink<?> rows =
                table.spec().isStatement() && database == null && !review.isAllOrNothing()
                        ? sink.writeWhenComplete(merge, uid)
                        : sink.write(merge, uid);
        RejectsTable rejects = table.rejects();
        return rejects == null
                ? rows
                : Wiring.combine(List.of(rows, rejects.write(merge, table.uid())));
    }

    private static void checkWriteColumns(MergeTable table, DelegatedTable target) {
        String writeColumns = table.options().get(MergeOptions.WRITE_COLUMNS.key());
        if (writeColumns != null && !target.profile().keepsUnsentColumns()) {
            throw Names.invalid(
                    MergeOptions.WRITE_COLUMNS.key(),
                    writeColumns,
                    "only a 'jdbc' target or a 'partial-jdbc' one keeps the columns that it is not sent, and this one is '"
                            + target.connector()
                            + "'. Remove the option, and write all the columns from one job.");
        }
    }

    private static Review reviewOf(MergeTable table) {
        CheckedSpec spec = table.spec();
        List<String> versions =
                spec.columns().stream()
                        .filter(
                                column ->
                                        column.is(Role.COMPARISON)
                                                || column.is(Role.FAMILY_COMPARISON))
                        .map(Column::name)
                        .toList();
        return new Review(
                versions,
                new GrowingColumns(spec),
                new TableOptions(table.options()).modes(MergeOptions.ASSUME, Assumption.class));
    }

    /** The columns that are NOT NULL in the target alone. */
    private List<String> notNullIn(DelegatedTable target, CheckedSpec spec) {
        return target.rowType().getFields().stream()
                .filter(
                        field ->
                                !field.getType().isNullable()
                                        || review.notNull().contains(field.getName()))
                .map(RowType.RowField::getName)
                .filter(name -> spec.schema().getTypeAt(spec.column(name).position()).isNullable())
                .toList();
    }
}
