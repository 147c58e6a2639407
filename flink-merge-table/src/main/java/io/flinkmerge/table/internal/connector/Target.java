package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.spec.JobRules;
import io.flinkmerge.internal.topology.MergeTopology;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.MergeOptions;
import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.delegate.preload.TargetScan;
import io.flinkmerge.table.internal.delegate.sink.DelegatedSink;
import io.flinkmerge.table.internal.flink.Streams;

import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.datastream.SingleOutputStreamOperator;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.List;

/** Where a merge table's rows go, and where a new job finds the earlier ones. */
public final class Target {

    private static final Logger LOG = LoggerFactory.getLogger(Target.class);

    private final MergeTable table;
    private final DelegatedSink sink;
    private final OutputMode mode;
    private final JobRules rules;
    private final TargetScan.@Nullable Possible preload;

    /** Checks the table against its target, whose columns are the written ones. */
    public Target(MergeTable table, DelegatedTable target) {
        String writeColumns = table.options().get(MergeOptions.WRITE_COLUMNS.key());
        if (writeColumns != null && !target.profile().keepsUnsentColumns()) {
            throw Names.invalid(
                    MergeOptions.WRITE_COLUMNS.key(),
                    writeColumns,
                    "only a 'jdbc' target keeps the columns that it is not sent, and this one is '"
                            + target.connector()
                            + "'. Remove the option, and write all the columns from one job.");
        }
        this.table = table;
        target.profile().check(target);
        this.sink = new DelegatedSink(target);
        this.mode = modeOf(sink.answerTo(ChangelogMode.upsert()));
        this.rules = table.checkedRules(mode);
        this.preload = table.preload() == PreloadMode.NEVER ? null : preloadOf(table, target);
        if (preload != null) {
            rules.checkPreload();
        }
    }

    JobRules rules() {
        return rules;
    }

    /** Adds the preload and the merge operator to a job. */
    MergeTopology<RowData> addMerge(StreamExecutionEnvironment env) {
        MergeTopology.InitialRows<RowData> initialRows =
                preload == null
                        ? null
                        : new MergeTopology.InitialRows<>(
                                preload.read(env, table.uid() + ":preload"),
                                EventReader.ofWrittenColumns());
        return table.addTo(env, table.uid(), mode, table.spec().writtenColumns(), initialRows);
    }

    /** Writes the merge's rows and its rejects. */
    DataStreamSink<?> write(SingleOutputStreamOperator<RowData> merge) {
        String uid = table.uid() + ":target";
        DataStreamSink<?> rows =
                table.spec().isStatement()
                        ? sink.writeWhenComplete(merge, uid)
                        : sink.write(merge, uid);
        RejectsTable rejects = table.rejects();
        return rejects == null
                ? rows
                : Streams.combine(List.of(rows, rejects.write(merge, table.uid())));
    }

    private static OutputMode modeOf(ChangelogMode changelog) {
        if (changelog.contains(RowKind.UPDATE_BEFORE)) {
            return OutputMode.RETRACT;
        }
        return changelog.contains(RowKind.UPDATE_AFTER) ? OutputMode.UPSERT : OutputMode.APPEND;
    }

    private static TargetScan.@Nullable Possible preloadOf(
            MergeTable table, DelegatedTable target) {
        TargetScan preload = TargetScan.of(target);
        if (preload instanceof TargetScan.Possible possible) {
            return possible;
        }
        String reason = ((TargetScan.Impossible) preload).reason();
        if (table.preload() == PreloadMode.ALWAYS) {
            throw Names.invalid(
                    MergeOptions.PRELOAD.key(),
                    "always",
                    "the target cannot be preloaded, because "
                            + reason
                            + ". Use one that can, such as jdbc, paimon or upsert-kafka, or set 'auto' or 'never'.");
        }
        LOG.info(
                "{} is not preloaded, because {}. A job without restored state starts with no rows.",
                table.identifier().asSummaryString(),
                reason);
        return null;
    }
}
