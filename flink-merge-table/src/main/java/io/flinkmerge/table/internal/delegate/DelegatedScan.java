package io.flinkmerge.table.internal.delegate;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.dag.Transformation;
import org.apache.flink.legacy.table.connector.source.SourceFunctionProvider;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.source.legacy.InputFormatSourceFunction;
import org.apache.flink.streaming.api.functions.source.legacy.SourceFunction;
import org.apache.flink.streaming.api.transformations.LegacySourceTransformation;
import org.apache.flink.table.api.TableException;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.connector.ChangelogMode;
import org.apache.flink.table.connector.ParallelismProvider;
import org.apache.flink.table.connector.ProviderContext;
import org.apache.flink.table.connector.source.DataStreamScanProvider;
import org.apache.flink.table.connector.source.InputFormatProvider;
import org.apache.flink.table.connector.source.ScanTableSource;
import org.apache.flink.table.connector.source.ScanTableSource.ScanRuntimeProvider;
import org.apache.flink.table.connector.source.SourceProvider;
import org.apache.flink.table.connector.source.abilities.SupportsSourceWatermark;
import org.apache.flink.table.connector.source.abilities.SupportsWatermarkPushDown;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.connector.source.ScanRuntimeProviderContext;
import org.apache.flink.table.runtime.typeutils.InternalTypeInfo;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

/**
 * Another connector's scan, ready to be turned into a stream. Instances are immutable.
 *
 * <p>Uses Flink's internal API: the planner's context for scan providers, its type information for
 * rows, and the operator for legacy sources.
 */
public final class DelegatedScan {

    private final Connector connector;
    private final TableContext context;
    private final ScanTableSource source;
    private final RowType rowType;

    /** Watermarks that the connector cannot generate itself. */
    private final @Nullable WatermarkStrategy<RowData> watermarks;

    DelegatedScan(Connector connector, TableContext context) {
        this(connector, context, requireScan(connector, context), context.rowType(), null);
    }

    DelegatedScan(
            Connector connector,
            TableContext context,
            ScanTableSource source,
            RowType rowType,
            @Nullable WatermarkStrategy<RowData> watermarks) {
        this.connector = connector;
        this.context = context;
        this.source = source;
        this.rowType = rowType;
        this.watermarks = watermarks;
    }

    private static ScanTableSource requireScan(Connector connector, TableContext context) {
        if (connector.createSource(context) instanceof ScanTableSource scan) {
            return scan;
        }
        throw new ValidationException(
                String.format(
                        "Option '%sconnector' is '%s', a connector that cannot be scanned. Choose one that can.",
                        connector.prefix(), connector.name()));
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
        return new DelegatedScan(connector, context, source, rowType, strategy);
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
                        connector.prefix(), connector.name()));
    }

    /**
     * Adds the scan to a job.
     *
     * @param uid the start of the operators' uids, which go on with the connector's name
     */
    public DataStream<RowData> read(StreamExecutionEnvironment env, String uid) {
        Uids uids = new Uids(uid + ":" + connector.name());
        DataStream<RowData> rows = read(env, uids);
        uids.assignUpTo(rows.getTransformation());
        return rows;
    }

    DataStream<RowData> read(StreamExecutionEnvironment env, ProviderContext uids) {
        ScanRuntimeProvider provider = provider();
        DataStream<RowData> rows = connector.call(context, () -> addOperators(provider, env, uids));
        if (provider instanceof ParallelismProvider parallel) {
            parallel.getParallelism().ifPresent(rows.getTransformation()::setParallelism);
        }
        // Flink takes a legacy source for endless, and would refuse it in batch mode.
        for (Transformation<?> operator : Uids.operators(rows.getTransformation(), 0)) {
            if (provider.isBounded() && operator instanceof LegacySourceTransformation<?> legacy) {
                legacy.setBoundedness(Boundedness.BOUNDED);
            }
        }
        return watermarks == null
                ? rows
                : chain(rows, rows.assignTimestampsAndWatermarks(watermarks));
    }

    /** Keeps an operator at the parallelism of its input, so that no exchange reorders rows. */
    static <T> DataStream<T> chain(DataStream<?> input, DataStream<T> next) {
        next.getTransformation()
                .setParallelism(
                        input.getParallelism(),
                        input.getTransformation().isParallelismConfigured());
        return next;
    }

    /** A scan whose source may be changed, by push-downs that make it yield the given type. */
    DelegatedScan copy(RowType producedType) {
        return new DelegatedScan(
                connector, context, (ScanTableSource) source.copy(), producedType, watermarks);
    }

    ScanTableSource source() {
        return source;
    }

    RowType rowType() {
        return rowType;
    }

    private ScanRuntimeProvider provider() {
        return connector.call(
                context, () -> source.getScanRuntimeProvider(ScanRuntimeProviderContext.INSTANCE));
    }

    private DataStream<RowData> addOperators(
            ScanRuntimeProvider provider, StreamExecutionEnvironment env, ProviderContext uids) {
        TypeInformation<RowData> type = InternalTypeInfo.of(rowType);
        String name =
                context.identifier().getObjectName()
                        + "["
                        + connector.prefix()
                        + connector.name()
                        + "]";
        if (provider instanceof DataStreamScanProvider operators) {
            return operators.produceDataStream(uids, env);
        } else if (provider instanceof SourceProvider sources) {
            return env.fromSource(
                    sources.createSource(), WatermarkStrategy.noWatermarks(), name, type);
        }
        SourceFunction<RowData> function;
        if (provider instanceof SourceFunctionProvider functions) {
            function = functions.createSourceFunction();
        } else if (provider instanceof InputFormatProvider formats) {
            function = new InputFormatSourceFunction<>(formats.createInputFormat(), type);
        } else {
            throw new TableException(
                    "Its scan provider, "
                            + provider.getClass().getName()
                            + ", is of no public kind.");
        }
        return env.addSource(function, name, type);
    }
}
