package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.streaming.api.functions.KeyedProcessFunction;
import org.apache.flink.table.data.RowData;
import org.apache.flink.util.Collector;

/** The hand-written function: one read and one write of state for each event. */
class HandWrittenFold extends KeyedProcessFunction<Long, RowData, RowData> {
    private static final long serialVersionUID = 1L;

    final Workload workload;
    transient ValueState<RowData> state;
    transient BinaryRowFold fold;

    HandWrittenFold(Workload workload) {
        this.workload = workload;
    }

    @Override
    public void open(OpenContext context) {
        state =
                getRuntimeContext()
                        .getState(new ValueStateDescriptor<>("row", workload.typeInformation()));
        fold = new BinaryRowFold(workload);
    }

    @Override
    public void processElement(RowData event, Context context, Collector<RowData> out)
            throws Exception {
        RowData row = fold.apply(state.value(), event);
        state.update(row);
        out.collect(row);
    }
}
