package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.Workload;
import io.flinkmerge.datastream.Merge;

import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.table.data.RowData;

/** The DataStream API in its forms, the hand-written function, and the floor. */
final class DataStreamJob extends Job {
    private final StreamExecutionEnvironment env;
    private final Form<RowData, RowData> rowData;

    DataStreamJob(Rig rig, Cluster cluster) {
        super(rig, cluster);
        env = cluster.environment();
        rowData = new Form.OfRowData(workload);
    }

    @Override
    RunningJob submit() throws Exception {
        switch (trial.contender()) {
            case ROW_DATA -> merge(rowData);
            case ROWS -> merge(new Form.OfRows(workload));
            case OBJECTS -> merge(RecordForm.of(workload));
            case FUNCTION ->
                    write(
                            keyed().process(
                                            rowData.merge(trial.scenario().feature())
                                                    .<Long>asFunction()));
            case HAND -> write(keyed().process(handWrittenFold(), workload.typeInformation()));
            case FLOOR -> write(keyed());
            default -> throw new IllegalArgumentException(trial.name());
        }
        return cluster.watch(env.executeAsync());
    }

    private <I, O> void merge(Form<I, O> form) {
        Merge<I, O> merge = form.merge(trial.scenario().feature());
        DataStream<O> rows =
                workload.updating()
                        ? merge.apply(read(0, form), read(1, form))
                        : merge.apply(read(0, form));
        rows.sinkTo(new ReadingSink<>(form));
    }

    private KeyedStream<RowData, Long> keyed() {
        DataStream<RowData> events =
                workload.updating() ? read(0, rowData).union(read(1, rowData)) : read(0, rowData);
        return events.keyBy(row -> row.getLong(0), Types.LONG);
    }

    private HandWrittenFold handWrittenFold() {
        return workload.outOfOrder()
                ? new HandWrittenOrderedFold(workload)
                : new HandWrittenFold(workload);
    }

    private <I> DataStream<I> read(int producer, Form<I, ?> form) {
        WatermarkStrategy<I> watermarks =
                workload.outOfOrder()
                        ? WatermarkStrategy.<I>forBoundedOutOfOrderness(Workload.MAX_DELAY)
                                .withTimestampAssigner((event, previous) -> form.timeOf(event))
                        : WatermarkStrategy.noWatermarks();
        return rig.read(producer, form, env, watermarks);
    }

    private void write(DataStream<RowData> rows) {
        rows.sinkTo(new ReadingSink<>(rowData));
    }
}
