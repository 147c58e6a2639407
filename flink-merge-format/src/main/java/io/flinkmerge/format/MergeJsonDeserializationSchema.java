package io.flinkmerge.format;

import io.flinkmerge.format.internal.columns.SkippedFields;
import io.flinkmerge.format.internal.message.FormatSpec;
import io.flinkmerge.format.internal.message.MessageReader;
import io.flinkmerge.internal.types.ExternalValues;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.functions.util.ListCollector;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.metrics.SimpleCounter;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;
import org.apache.flink.util.Collector;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/**
 * Reads JSON messages into insert-only rows that tell an absent field from a null one. It is the
 * {@code merge-json} format for the DataStream API.
 *
 * <pre>{@code
 * DeserializationSchema<RowData> format =
 *         MergeJsonDeserializationSchema.builder(rowType)
 *                 .suppliedColumn("sent")
 *                 .errorColumn("problem")
 *                 .path("id", "$.user.id")
 *                 .build();
 * }</pre>
 *
 * <p>A message is UTF-8. Each event of an array is read alone. A null on a path's way is a null
 * value, and of two fields with one name the last counts. A missing field is replaced by one that
 * differs only in letter case or surrounding blanks. Unknown fields inside a ROW are counted as
 * unread. Of a message that is too large, the error quotes 4 KB.
 *
 * <p>Floats take {@code NaN} and {@code Infinity} as text. A number that looks like seconds needs a
 * timestamp unit, and text that may be hex needs a binary encoding. A TIME with an offset is
 * converted to UTC, and a TIMESTAMP shows an instant in the format's zone. {@code infinity} is the
 * end of the year 9999, and {@code -infinity} the start of the year 0.
 *
 * <p>In SQL, an unreadable message gets the epoch in a column that has a WATERMARK, since Flink
 * fails on a NULL there. A message without that time is unreadable.
 */
@PublicEvolving
public final class MergeJsonDeserializationSchema implements DeserializationSchema<RowData> {

    private static final long serialVersionUID = 1L;

    private final FormatSpec spec;
    private transient @Nullable MessageReader reader;

    MergeJsonDeserializationSchema(FormatSpec spec) {
        this.spec = spec;
        // Refuses a type that cannot be read before the job starts.
        this.reader = new MessageReader(spec, new SimpleCounter());
    }

    /** Starts a format that yields rows of the given {@code ROW} type. */
    public static MergeJsonFormatBuilder builder(DataType rowType) {
        return new MergeJsonFormatBuilder(rowType);
    }

    @Override
    public void open(InitializationContext context) {
        reader = new MessageReader(spec, context.getMetricGroup().counter(SkippedFields.METRIC));
    }

    /**
     * Reads a message into a row for each of its events. A tombstone or a blank message has none.
     *
     * @throws IOException if an event is unreadable and there is no error column
     */
    @Override
    public void deserialize(byte @Nullable [] message, Collector<RowData> out) throws IOException {
        if (reader == null) {
            reader = new MessageReader(spec, new SimpleCounter());
        }
        if (message != null) {
            reader.read(message, out);
        }
    }

    /**
     * Reads a message that holds at most one event.
     *
     * @return null if it holds none
     * @throws IOException if it holds several, or is unreadable and there is no error column
     */
    @Override
    public @Nullable RowData deserialize(byte @Nullable [] message) throws IOException {
        List<RowData> rows = new ArrayList<>(1);
        deserialize(message, new ListCollector<>(rows));
        if (rows.size() > 1) {
            throw new IOException(
                    "The message holds "
                            + rows.size()
                            + " events, but its source asks for one row. Send one event in each message.");
        }
        return rows.isEmpty() ? null : rows.get(0);
    }

    @Override
    public boolean isEndOfStream(RowData row) {
        return false;
    }

    @Override
    public TypeInformation<RowData> getProducedType() {
        return ExternalValues.rowDataInformation(spec.rowType());
    }
}
