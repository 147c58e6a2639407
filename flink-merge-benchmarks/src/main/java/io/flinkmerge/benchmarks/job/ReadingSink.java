package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.workload.PlainRows;

import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;

import org.jspecify.annotations.Nullable;

import java.util.concurrent.atomic.AtomicLong;

/** Counts rows and reads each of their fields. In a checking run it keeps them. */
final class ReadingSink<O> implements Sink<O> {
    private static final long serialVersionUID = 1L;

    private final Form<?, O> form;

    ReadingSink(Form<?, O> form) {
        this.form = form;
    }

    @Override
    public SinkWriter<O> createWriter(WriterInitContext context) {
        return new Writer(Rig.current());
    }

    private final class Writer implements SinkWriter<O> {
        private final AtomicLong count;
        private final @Nullable PlainRows kept;

        /** Keeps the compiler from dropping the reads. */
        private final AtomicLong seen = new AtomicLong();

        Writer(Rig rig) {
            count = rig.newSinkCounter();
            kept = rig.trial().check() ? rig.written() : null;
        }

        @Override
        public void write(O row, Context context) {
            seen.setPlain(seen.getPlain() + form.read(row));
            if (kept != null) {
                kept.write(form.kindOf(row), form.valuesOf(row));
            }
            count.lazySet(count.getPlain() + 1);
        }

        @Override
        public void flush(boolean endOfInput) {}

        @Override
        public void close() {}
    }
}
