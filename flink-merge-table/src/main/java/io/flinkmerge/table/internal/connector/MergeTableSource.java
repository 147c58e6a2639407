package io.flinkmerge.table.internal.connector;

import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.spec.InputKind;
import io.flinkmerge.internal.topology.MergeTopology;
import io.flinkmerge.mode.OutputMode;
import io.flinkmerge.table.internal.delegate.scan.DelegatedScan;
import io.flinkmerge.table.internal.flink.Wiring;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.DynamicTableSource;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.ScanTableSource.ScanRuntimeProvider;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;

import java.util.List;

/**
 * Merge on read: scans another connector's events, and yields the merged changelog.
 *
 * <p>It takes no filter or projection, which would change what is merged. It retracts, because an
 * upsert source would make the planner keep every row a second time.
 */
final class MergeTableSource
        implements ScanTableSource, SupportsWatermarkPushDown, SupportsSourceWatermark {

    private final MergeTable table;
    private final InputKind input;
    private DelegatedScan events;

    MergeTableSource(MergeTable table, DelegatedScan events, InputKind input) {
        this.table = table;
        this.input = input;
        this.events = events;
    }

    @Override
    public ChangelogMode getChangelogMode() {
        return table.batch() ? ChangelogMode.insertOnly() : ChangelogMode.all();
    }

    @Override
    public void applyWatermark(WatermarkStrategy<RowData> strategy) {
        events =
                events.withWatermarks(
                        table.spec()
                                .errorColumn()
                                .<WatermarkStrategy<RowData>>map(
                                        error ->
                                                new WatermarksOfReadableEvents(
                                                        strategy, error.position()))
                                .orElse(strategy));
    }

    @Override
    public void applySourceWatermark() {
        events = events.withSourceWatermarks();
    }

    @Override
    public ScanRuntimeProvider getScanRuntimeProvider(ScanContext context) {
        DelegatedScan scan = events;
        return new DataStreamScanProvider() {
            @Override
            public DataStream<RowData> produceDataStream(
                    ProviderContext ignored, StreamExecutionEnvironment env) {
                return merge(scan, env);
            }

            @Override
            public boolean isBounded() {
                return scan.isBounded();
            }
        };
    }

    @Override
    public DynamicTableSource copy() {
        return new MergeTableSource(table, events, input);
    }

    @Override
    public String asSummaryString() {
        return "Merge";
    }

    private DataStream<RowData> merge(DelegatedScan scan, StreamExecutionEnvironment env) {
        // The planner may scan a table twice in one job, for instance under different hints.
        long earlier =
                MergeTopology.owners(env, MergeTableSource.class)
                        .filter(other -> other.table.uid().equals(table.uid()))
                        .count();
        String uid = earlier == 0 ? table.uid() : table.uid() + ":scan-" + (earlier + 1);
        MergeTopology<RowData> topology =
                table.addTo(env, uid, OutputMode.RETRACT, table.spec().columns(), null);
        topology.setOwner(this);
        topology.addEvents(scan.read(env, uid + ":source"), EventReader.ofRowData(null, input));
        RejectsTable rejects = table.rejects();
        return Wiring.alongside(
                topology.output(),
                rejects == null ? List.of() : List.of(rejects.write(topology.output(), uid)));
    }
}
