package io.flinkmerge.table.internal.delegate.scan;

import io.flinkmerge.table.internal.delegate.DelegatedTable;
import io.flinkmerge.table.internal.flink.Providers;
import io.flinkmerge.table.internal.flink.Uids;
import io.flinkmerge.table.internal.flink.Wiring;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.ScanTableSource.ScanRuntimeProvider;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.util.Optional;

/**
 * Another connector's scan, ready to be turned into a stream.
 *
 * @param rowType what the source yields, after any push-down
 * @param watermarks those that the connector cannot generate itself
 */
public record DelegatedScan(
        DelegatedTable table,
        ScanTableSource source,
        RowType rowType,
        @Nullable WatermarkStrategy<RowData> watermarks) {

    /** Creates the table's scan, with its options as they are given. */
    public static DelegatedScan of(DelegatedTable table) {
        return find(table).orElseThrow(() -> table.unable("be scanned"));
    }

    /** As {@link #of}, but empty if the connector's source only looks rows up. */
    public static Optional<DelegatedScan> find(DelegatedTable table) {
        return table.createSource() instanceof ScanTableSource scan
                ? Optional.of(new DelegatedScan(table, scan, table.rowType(), null))
                : Optional.empty();
    }

    /** The kinds of rows that the scan yields. */
    public ChangelogMode changelogMode() {
        return source.getChangelogMode();
    }

    /** Whether the scan ends. */
    public boolean isBounded() {
        return provider().isBounded();
    }

    /** This scan with watermarks, generated for each split if the connector can do that. */
    public DelegatedScan withWatermarks(WatermarkStrategy<RowData> strategy) {
        DelegatedScan copy = copy(rowType);
        if (copy.source instanceof SupportsWatermarkPushDown pushDown) {
            pushDown.applyWatermark(strategy);
            return copy;
        }
        return new DelegatedScan(table, source, rowType, strategy);
    }

    /** This scan with the connector's own watermarks, for {@code SOURCE_WATERMARK()}. */
    public DelegatedScan withSourceWatermarks() {
        DelegatedScan copy = copy(rowType);
        if (copy.source instanceof SupportsSourceWatermark own) {
            own.applySourceWatermark();
            return copy;
        }
        throw new ValidationException(
                String.format(
                        "Option '%sconnector' is '%s', a connector without watermarks of its own."
                                + " Replace SOURCE_WATERMARK() with an expression.",
                        table.prefix(), table.connector()));
    }

    /**
     * Adds the scan to a job.
     *
     * @param uid the start of the operators' uids, which go on with the connector's name
     */
    public DataStream<RowData> read(StreamExecutionEnvironment env, String uid) {
        Uids uids = new Uids(uid + ":" + table.connector());
        DataStream<RowData> rows = read(env, uids);
        uids.assignUpTo(rows);
        return rows;
    }

    /** Adds the scan to a job, with only the uids that the connector asks for. */
    public DataStream<RowData> read(StreamExecutionEnvironment env, ProviderContext uids) {
        ScanRuntimeProvider provider = provider();
        DataStream<RowData> rows =
                table.call(
                        () -> Providers.read(provider, env, uids, table.operatorName(), rowType));
        return watermarks == null
                ? rows
                : Wiring.chain(rows, rows.assignTimestampsAndWatermarks(watermarks));
    }

    /** A scan whose source may be changed, by push-downs that make it yield the given type. */
    public DelegatedScan copy(RowType producedType) {
        return new DelegatedScan(table, (ScanTableSource) source.copy(), producedType, watermarks);
    }

    private ScanRuntimeProvider provider() {
        return table.call(() -> Providers.ofScan(source));
    }
}
