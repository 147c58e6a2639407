package io.flinkmerge.table.internal.flink;

import org.apache.flink.api.java.typeutils.InputTypeConfigurable;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamSink;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.sink.legacy.SinkFunction;
import org.apache.flink.streaming.api.operators.StreamSink;
import org.apache.flink.streaming.api.transformations.LegacySinkTransformation;
import org.apache.flink.table.data.RowData;

/**
 * A legacy sink function that fails a task only once. After a failed write, JDBC's throws again as
 * it closes, which Flink takes for a reason to shut the whole TaskManager down.
 */
final class FunctionSink extends DataStreamSink<RowData> {

    private FunctionSink(LegacySinkTransformation<RowData> transformation) {
        super(transformation);
    }

    /** Does what {@link DataStream#addSink} does. */
    static DataStreamSink<RowData> add(DataStream<RowData> rows, SinkFunction<RowData> function) {
        StreamExecutionEnvironment env = rows.getExecutionEnvironment();
        if (function instanceof InputTypeConfigurable typed) {
            typed.setInputType(rows.getType(), env.getConfig());
        }
        LegacySinkTransformation<RowData> sink =
                new LegacySinkTransformation<>(
                        rows.getTransformation(),
                        "Sink",
                        new Operator(env.clean(function)),
                        env.getParallelism(),
                        false);
        Compatibility.addLineage(function, sink);
        env.addOperator(sink);
        return new FunctionSink(sink);
    }

    private static final class Operator extends StreamSink<RowData> {

        private static final long serialVersionUID = 1L;

        private transient boolean finished;

        Operator(SinkFunction<RowData> function) {
            super(function);
        }

        @Override
        public void finish() throws Exception {
            super.finish();
            finished = true;
        }

        /** A function may write its last rows here, so after the end of input a failure counts. */
        @Override
        public void close() throws Exception {
            try {
                super.close();
            } catch (Exception e) {
                if (finished) {
                    throw e;
                }
                LOG.info("The sink of a task that has failed or been cancelled did not close.", e);
            }
        }
    }
}
