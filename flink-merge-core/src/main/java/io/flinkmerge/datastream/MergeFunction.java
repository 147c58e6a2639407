package io.flinkmerge.datastream;

import io.flinkmerge.internal.driver.FunctionDriver;
import io.flinkmerge.internal.flink.SideOutputs;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.outbox.OutputSpec;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventEncoder;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.EnvironmentRules;
import io.flinkmerge.rejects.Rejection;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.api.java.typeutils.ResultTypeQueryable;
import org.apache.flink.runtime.state.FunctionInitializationContext;
import org.apache.flink.runtime.state.FunctionSnapshotContext;
import org.apache.flink.streaming.api.checkpoint.CheckpointedFunction;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.table.factories.DynamicTableFactory.Context;
import org.apache.flink.util.Collector;

import java.util.Objects;
import java.util.function.Function;

/**
 * The merge as a function on a stream that is keyed by the primary key. Get one from {@link
 * Merge#asFunction()}; the rejects are in the side output {@link Rejection#TAG}.
 *
 * <p>It folds exactly as {@link Merge#apply} does, but is slower: it reads and writes state for
 * every event, and sets a timer for each that waits. Output that a flush interval holds back is
 * kept in state instead of being emitted at a checkpoint. In batch mode it takes a key's events by
 * their timestamps, and emits every change.
 *
 * <p>It takes no initial rows, lookups, {@code keep-last} or NOT MATCHED BY SOURCE. Neither it nor
 * the operator restores the other's state.
 *
 * @param <K> the type of the stream's key
 * @param <I> the type of the events
 * @param <O> the type of the changelog's records
 */
@PublicEvolving
public final class MergeFunction<K, I, O> extends KeyedProcessFunction<K, I, O>
        implements ResultTypeQueryable<O>, CheckpointedFunction {

    private static final long serialVersionUID = 1L;

    /** What to merge, and how. */
    private final CheckedSpec spec;

    /** Turns records into events. */
    private final EventReader<I> reader;

    /** Turns rows into records. */
    private final OutputSpec<O> output;

    private transient EventEncoder encoder;
    private transient Function<I, Event> toEvent;
    private transient FunctionDriver<O> merge;
    private transient boolean restored;
    private transient boolean rejectsAreRead;

    MergeFunction(CheckedSpec spec, EventReader<I> reader, OutputSpec<O> output) {
        this.spec = spec;
        this.reader = reader;
        this.output = output;
    }

    @Override
    public void initializeState(FunctionInitializationContext context) {
        restored = context.isRestored();
    }

    @Override
    public void snapshotState(FunctionSnapshotContext context) {
        merge.onBarrier();
    }

    @Override
    public void open(OpenContext context) throws Exception {
        new EnvironmentRules(spec, Tasks.jobConfiguration(getRuntimeContext())).check();
        encoder = new EventEncoder(spec, reader.input(spec), false);
        toEvent = reader.open(encoder, spec, getRuntimeContext().getUserCodeClassLoader());
        boolean resumed = restored || getRuntimeContext().getTaskInfo().getAttemptNumber() > 0;
        merge = new FunctionDriver<>(spec, output, getRuntimeContext(), resumed);
    }

    @Override
    public void processElement(I event, Context context, Collector<O> out) throws Exception {
        long timestamp = Objects.requireNonNullElse(context.timestamp(), Tasks.NO_TIMESTAMP);
        Event encoded = toEvent.apply(event);
        encoder.checkKeyStayed();
        merge.onEvent(encoded, timestamp, call(context, out));
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<O> out) throws Exception {
        merge.onTimer(context.timeDomain(), time, call(context, out));
    }

    @Override
    public TypeInformation<O> getProducedType() {
        return output.type();
    }

    private FunctionDriver.Call<O> call(Context context, Collector<O> out) {
        return new FunctionDriver.Call<>(
                context.timerService(),
                out,
                rejection -> {
                    context.output(Rejection.TAG, rejection);
                    rejectsAreRead = rejectsAreRead || SideOutputs.rejectsAreRead(context);
                    return rejectsAreRead;
                });
    }
}
