package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.MapState;
import org.apache.flink.api.common.state.MapStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

import java.util.ArrayList;
import java.util.List;

/** The hand-written fold for events out of order: each waits in state for an event-time timer. */
final class HandWrittenOrderedFold extends HandWrittenFold {
    private static final long serialVersionUID = 1L;

    private transient MapState<Long, List<RowData>> waiting;

    HandWrittenOrderedFold(Workload workload) {
        super(workload);
    }

    @Override
    public void open(OpenContext context) {
        super.open(context);
        waiting =
                getRuntimeContext()
                        .getMapState(
                                new MapStateDescriptor<>(
                                        "waiting",
                                        Types.LONG,
                                        Types.LIST(workload.typeInformation())));
    }

    @Override
    public void processElement(RowData event, Context context, Collector<RowData> out)
            throws Exception {
        long time = context.timestamp();
        List<RowData> events = waiting.get(time);
        if (events == null) {
            context.timerService().registerEventTimeTimer(time);
            events = new ArrayList<>(1);
        }
        events.add(event);
        waiting.put(time, events);
    }

    @Override
    public void onTimer(long time, OnTimerContext context, Collector<RowData> out)
            throws Exception {
        RowData row = state.value();
        for (RowData event : waiting.get(time)) {
            row = fold.apply(row, event);
            out.collect(row);
        }
        state.update(row);
        waiting.remove(time);
    }
}
