package io.flinkmerge.benchmarks.jmh;

import io.flinkmerge.benchmarks.job.BinaryRowFold;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.PlainRows;
import io.flinkmerge.benchmarks.workload.Workload;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.fold.Pages;
import io.flinkmerge.internal.row.EventEncoder;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.spec.MergeSpec;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.functions.FunctionContext;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

import java.util.Objects;
import java.util.function.Supplier;
import java.util.stream.LongStream;

/** Generates an event, encodes it as for the shuffle, and folds it into a row held in an array. */
@State(Scope.Thread)
@SuppressWarnings("NullAway.Init") // JMH runs the set-up first.
public class FoldBenchmark {
    private static final int KEYS = 1024;

    @Param({"profile", "wide"})
    public String scenario = "";

    private final byte[] @Nullable [] mergedRows = new byte[KEYS][];
    private final @Nullable RowData[] handRows = new RowData[KEYS];
    private Events events;
    private EventEncoder encoder;
    private Fold fold;
    private RowDataSerializer serializer;
    private BinaryRowFold handFold;
    private long next;

    @Setup
    public void loadAndCompare() throws Exception {
        Workload workload =
                (scenario.equals("profile") ? Workload.PROFILE : Workload.WIDE).withKeys(KEYS);
        CheckedSpec spec = specOf(workload);
        events = new Events(workload);
        encoder = new EventEncoder(spec);
        fold =
                new Fold(
                        new RowLayout(spec),
                        new FunctionContext(null, getClass().getClassLoader(), null),
                        key -> Pages.onHeap());
        serializer = new RowDataSerializer(workload.rowType());
        handFold = new BinaryRowFold(workload);

        OutputRows view = new OutputRows(new RowLayout(spec));
        CellRowData.Shape shape = OutputRows.shape(spec.columns());
        check(
                workload,
                () ->
                        new CellRowData(
                                shape,
                                RowKind.INSERT,
                                Objects.requireNonNull(view.of(merge())).bytes()));
        check(workload, this::hand);
    }

    @Benchmark
    public byte @Nullable [] merge() {
        RowData event = floor();
        int key = (int) event.getLong(0);
        mergedRows[key] = fold.apply(mergedRows[key], encoder.encode(event, null)).row();
        return mergedRows[key];
    }

    @Benchmark
    public RowData hand() {
        RowData event = floor();
        int key = (int) event.getLong(0);
        RowData row = handFold.apply(handRows[key], serializer.toBinaryRow(event).copy());
        handRows[key] = row;
        return row;
    }

    /** The generator's share of the other two. */
    @Benchmark
    public RowData floor() {
        return events.event(next++);
    }

    private void check(Workload workload, Supplier<RowData> contender) {
        PlainRows actual = new PlainRows(workload);
        next = 0;
        while (next < 4 * KEYS) {
            actual.write(contender.get());
        }
        PlainRows expected =
                PlainRows.fold(workload, LongStream.range(0, next).mapToObj(events::event));
        if (actual.keysDifferingFrom(expected) > 0) {
            throw new IllegalStateException("A contender's rows differ from the plain fold's.");
        }
    }

    private static CheckedSpec specOf(Workload workload) {
        MergeSpecBuilder spec =
                MergeSpec.builder(DataTypes.of(workload.rowType()))
                        .primaryKey("id")
                        .comparisonColumns("ts");
        if (workload.hasDocument()) {
            spec.strategy("attributes", MergeStrategy.mergeJson())
                    .strategy("score", MergeStrategy.increment());
        }
        return spec.build().checked();
    }
}
