package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.driver.MergePlan;
import io.flinkmerge.internal.flink.BatchOrder;
import io.flinkmerge.internal.flink.ChainedOperator;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.loading.LookupPool;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.streaming.api.operators.BoundedOneInput;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

import org.jspecify.annotations.Nullable;

import java.util.LinkedHashSet;
import java.util.OptionalLong;
import java.util.Set;

import static java.util.Objects.requireNonNull;

/**
 * Looks up the keys of a batch job's events, and sends the rows along with them to be sorted ahead
 * of them. Since the sort needs all of its input, every lookup ends before anything is written.
 */
final class BatchLookupOperator extends ChainedOperator<Event>
        implements OneInputStreamOperator<Event, Event>, BoundedOneInput {

    private static final long serialVersionUID = 1L;

    /** A key that comes again after more than this many others is looked up again, to no harm. */
    private static final int REMEMBERED_KEYS = 100_000;

    private final MergePlan<?> plan;
    private final Set<Key> recent = new LinkedHashSet<>();

    /** Null if the automatic runtime mode has chosen streaming. */
    private transient @Nullable LookupPool pool;

    BatchLookupOperator(MergePlan<?> plan) {
        this.plan = plan;
    }

    @Override
    public void open() throws Exception {
        super.open();
        if (Tasks.isBatch(this)) {
            plan.restartGuard(getRuntimeContext(), OptionalLong.empty()).checkRestart();
            pool = new LookupPool(plan.spec(), requireNonNull(plan.lookup()), getRuntimeContext());
        }
    }

    @Override
    public void processElement(StreamRecord<Event> record) throws Exception {
        Event event = record.getValue();
        output.collect(record);
        if (pool != null && event.key().isWhole() && recent.add(event.key())) {
            if (recent.size() > REMEMBERED_KEYS) {
                recent.remove(recent.iterator().next());
            }
            pool.request(event);
            while (pool.isFull()) {
                emit(pool.await());
            }
        }
    }

    @Override
    public void endInput() throws Exception {
        while (pool != null && !pool.isEmpty()) {
            emit(pool.await());
        }
    }

    @Override
    public void close() throws Exception {
        if (pool != null) {
            pool.close();
        }
        super.close();
    }

    /** The row goes under the key that was asked for, however the target spells it. */
    private void emit(LookupPool.Answer answer) {
        Event row = answer.row();
        if (row != null) {
            output.collect(
                    new StreamRecord<>(row.withKey(answer.key()), BatchOrder.ofLoadedRow(1)));
        }
    }
}
