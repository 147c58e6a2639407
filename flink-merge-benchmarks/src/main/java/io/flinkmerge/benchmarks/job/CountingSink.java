package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.PlainRows;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.core.memory.DataOutputSerializer;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts rows. It also keeps them in a checking run, and serializes them if the scenario says so.
 */
final class CountingSink implements Sink<RowData> {
    private static final long serialVersionUID = 1L;

    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) {
        return new Writer(Rig.current());
    }

    private static final class Writer implements SinkWriter<RowData> {
        private final AtomicLong count;
        private final @Nullable PlainRows kept;
        private final @Nullable RowDataSerializer serializer;
        private final DataOutputSerializer bytes = new DataOutputSerializer(4096);

        Writer(Rig rig) {
            Trial trial = rig.trial();
            count = rig.newSinkCounter();
            kept = trial.check() ? rig.written() : null;
            serializer =
                    trial.scenario().output() == Scenario.Output.SERIALIZE
                            ? new RowDataSerializer(trial.workload().rowType())
                            : null;
        }

        @Override
        public void write(RowData row, Context context) throws IOException {
            count.lazySet(count.getPlain() + 1);
            if (serializer != null) {
                bytes.clear();
                serializer.serialize(row, bytes);
            }
            if (kept != null) {
                kept.write(row);
            }
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
