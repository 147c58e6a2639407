package io.flinkmerge.jdbc.internal.connector;

import io.flinkmerge.internal.flink.PortableSink;
import io.flinkmerge.internal.partial.PartialWriter;
import io.flinkmerge.internal.partial.PartialWriter.Refusal;
import io.flinkmerge.internal.partial.RowWrite;
import io.flinkmerge.internal.partial.RowWrite.Kind;

import org.apache.flink.api.common.operators.ProcessingTimeService;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.types.RowKind;

import java.io.IOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/** Writes rows that come from no merge. There are no rejects then, so a refusal fails the job. */
final class RowSink implements PortableSink<RowData> {

    private static final long serialVersionUID = 1L;

    private final JdbcTarget target;
    private final BitSet columns;
    private final List<RowData.FieldGetter> keyGetters = new ArrayList<>();

    /** Writes the key, and the columns at the given positions. */
    RowSink(JdbcTarget target, BitSet listed) {
        this.target = target;
        this.columns = (BitSet) listed.clone();
        RowType type = target.table().rowType();
        for (String name : target.table().key()) {
            int position = type.getFieldIndex(name);
            columns.clear(position);
            keyGetters.add(RowData.createFieldGetter(type.getTypeAt(position), position));
        }
    }

    @Override
    public SinkWriter<RowData> createWriter(WriterInitContext context) {
        return new Writer(context);
    }

    private final class Writer implements SinkWriter<RowData> {

        private final Map<Object, RowWrite> batch = new LinkedHashMap<>();
        private final PartialWriter writer;
        private final TypeSerializer<RowData> copier;
        private final ProcessingTimeService time;
        private boolean timerSet;

        Writer(WriterInitContext context) {
            this.writer = target.open(context.getUserCodeClassLoader().asClassLoader());
            this.copier = context.createInputSerializer();
            this.time = context.getProcessingTimeService();
        }

        @Override
        public void write(RowData received, Context context) throws IOException {
            RowData row = copier.copy(received);
            Object key = keyGetters.isEmpty() ? (Object) batch.size() : keyOf(row);
            RowWrite earlier = batch.get(key);
            Kind upsert =
                    earlier == null || earlier.kind() == Kind.UPSERT ? Kind.UPSERT : Kind.REPLACE;
            Kind kind = row.getRowKind() == RowKind.DELETE ? Kind.DELETE : upsert;
            BitSet written = kind == Kind.DELETE ? new BitSet() : columns;
            batch.put(key, new RowWrite(kind, row, written, written));
            if (batch.size() >= target.batchSize()) {
                writeBatch();
            } else {
                setTimer();
            }
        }

        @Override
        public void flush(boolean endOfInput) throws IOException {
            writeBatch();
            if (endOfInput) {
                writer.finish();
            }
        }

        @Override
        public void close() {
            writer.close();
        }

        private List<Object> keyOf(RowData row) {
            List<Object> key = new ArrayList<>();
            for (String name : target.table().key()) {
                Object value = requireNonNull(keyGetters.get(key.size()).getFieldOrNull(row));
                Object form = target.keyForms().getOrDefault(name, same -> same).of(value);
                key.add(form instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : form);
            }
            return key;
        }

        private void writeBatch() throws IOException {
            List<Refusal> refusals =
                    batch.isEmpty() ? List.of() : writer.write(List.copyOf(batch.values()));
            batch.clear();
            if (!refusals.isEmpty()) {
                throw new IOException(
                        "Table " + target.table().name() + ": " + refusals.get(0).message());
            }
        }

        @SuppressWarnings("FutureReturnValueIgnored") // Flink fails the task if a timer throws.
        private void setTimer() {
            if (!timerSet && !target.batchDelay().isZero()) {
                timerSet = true;
                time.registerTimer(
                        time.getCurrentProcessingTime() + target.batchDelay().toMillis(),
                        due -> {
                            timerSet = false;
                            writeBatch();
                        });
            }
        }
    }
}
