package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.flink.PlannedSteps;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Settings;
import io.flinkmerge.internal.topology.MergeTopology;
import io.flinkmerge.internal.types.Names;

import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.TimeUtils;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.OptionalInt;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * The one operator and target that all the INSERTs into a merge table feed.
 *
 * <p>Flink gives INSERTs with different column lists a sink each. So the first to be translated
 * builds the merge, and the others find it in the job's environment and add an input to it. Each
 * translation has an environment of its own, so nothing is shared between jobs. If a Flink release
 * broke this, the job would fail on the repeated uid.
 */
final class SharedMerge {

    private final MergeTable table;
    private final MergeTopology<RowData> topology;
    private final DataStreamSink<?> end;
    private final boolean expiresByWatermark;
    private final List<List<Column>> feeds = new ArrayList<>();

    private SharedMerge(
            MergeTable table, Target target, CheckedSpec spec, StreamExecutionEnvironment env) {
        this.table = table;
        this.expiresByWatermark = spec.expiresByWatermark();
        this.topology = target.addMerge(env, spec);
        this.end = target.write(topology.output());
        topology.setOwner(this);
    }

    /**
     * Feeds the events, which have the given columns, into the table's merge, and returns its
     * sinks.
     */
    static DataStreamSink<?> feed(
            MergeTable table,
            Target target,
            DataStream<RowData> events,
            List<Column> columns,
            EventReader<RowData> reader) {
        StreamExecutionEnvironment env = events.getExecutionEnvironment();
        CheckedSpec spec = withWatermarkOf(events, target.spec());
        SharedMerge merge =
                MergeTopology.owners(env, SharedMerge.class)
                        .filter(other -> other.table.identifier().equals(table.identifier()))
                        .findAny()
                        .orElseGet(() -> new SharedMerge(table, target, spec, env));
        merge.checkNoStatementShares(table);
        merge.checkSameOptions(table);
        merge.checkSameTime(spec);
        merge.feeds.add(columns);
        target.rules().checkDeletingFeeds(merge.feeds);
        merge.topology.addEvents(events, target.keyed(reader));
        return merge.end;
    }

    /**
     * Rows expire by the watermark if the query has one for the table's first comparison column.
     */
    private static CheckedSpec withWatermarkOf(DataStream<RowData> events, CheckedSpec spec) {
        OptionalInt time =
                spec.expireAfter().isEmpty() || spec.expiresByWatermark()
                        ? OptionalInt.empty()
                        : PlannedSteps.timeField(events);
        return time.isEmpty()
                ? spec
                : spec.with(
                        settings ->
                                settings.watermarkColumn =
                                        spec.columns().get(time.getAsInt()).name());
    }

    private void checkSameTime(CheckedSpec other) {
        if (other.expiresByWatermark() != expiresByWatermark) {
            throw Names.invalid(
                    Settings.EXPIRE_AFTER,
                    TimeUtils.formatWithHighestUnit(other.expireAfter().orElseThrow()),
                    String.format(
                            "only some of the INSERTs have a watermark for '%s', so rows could go neither by it nor by the clock. Give each source one, or CAST the column to TIMESTAMP(3) to go by the clock.",
                            other.comparisonColumns().get(0).name()));
        }
    }

    private void checkNoStatementShares(MergeTable other) {
        if (!other.equals(table) && (table.spec().isStatement() || other.spec().isStatement())) {
            throw new ValidationException(
                    String.format(
                            "A MERGE must be the only statement that writes to %s. Run"
                                    + " the statements one after another, or join their sources"
                                    + " with UNION ALL.",
                            table.identifier().asSummaryString()));
        }
    }

    /** Names the options only, as their values may be secrets. */
    private void checkSameOptions(MergeTable other) {
        String differing =
                Stream.concat(table.options().keySet().stream(), other.options().keySet().stream())
                        .filter(
                                key ->
                                        !Objects.equals(
                                                table.options().get(key), other.options().get(key)))
                        .distinct()
                        .sorted()
                        .collect(joining("', '"));
        if (!differing.isEmpty()) {
            throw new ValidationException(
                    String.format(
                            "The INSERTs into %s share one merge, but their OPTIONS"
                                    + " hints disagree on"
                                    + " '%s'. Give them the same hints, or set the option"
                                    + " on the table.",
                            table.identifier().asSummaryString(), differing));
        }
    }
}
