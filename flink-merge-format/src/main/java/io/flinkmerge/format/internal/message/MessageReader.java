package io.flinkmerge.format.internal.message;

import io.flinkmerge.format.Envelope;
import io.flinkmerge.format.MergeJsonOptions;
import io.flinkmerge.format.internal.message.FormatSpec.MessageColumn;
import io.flinkmerge.format.internal.value.JsonSpan;
import io.flinkmerge.format.internal.value.UnreadableException;
import io.flinkmerge.format.internal.value.Values;

import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Arrays;
import java.util.Locale;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Turns each message into a row, be it of its values or of the reason why it is unreadable. */
public final class MessageReader {

    /** How many bytes of a message an exception quotes, and the row of one that is too large. */
    private static final int EXCERPT = 4096;

    private final FormatSpec spec;
    private final EnvelopeReader envelope;
    private final MessageColumn[] columns;
    private final StringData[] names;

    public MessageReader(FormatSpec spec) {
        this.spec = spec;
        this.envelope =
                spec.envelope() == Envelope.DEBEZIUM
                        ? new DebeziumEnvelope(spec)
                        : EnvelopeReader.none(spec);
        this.columns = spec.columns().toArray(MessageColumn[]::new);
        // As bytes, since text would be encoded lazily by whichever thread first writes a row.
        this.names =
                spec.rowType().getFieldNames().stream()
                        .map(name -> StringData.fromBytes(name.getBytes(UTF_8)))
                        .toArray(StringData[]::new);
    }

    /** The message's row, or null if it is blank or a tombstone. */
    public @Nullable RowData read(byte[] bytes) throws IOException {
        JsonSpan message = JsonSpan.withoutByteOrderMark(bytes);
        if (message.length() > spec.maxMessageSize().getBytes()) {
            String cause =
                    String.format(
                            Locale.ROOT,
                            "The message has %d bytes, and '%s' allows %d",
                            message.length(),
                            FormatOptions.inTable(MergeJsonOptions.MAX_MESSAGE_SIZE.key()),
                            spec.maxMessageSize().getBytes());
            return unreadable(cause, message, EXCERPT);
        }
        try {
            Values values = message.readMessage(envelope).orElse(null);
            return values == null ? null : toRow(values);
        } catch (UnreadableException e) {
            return unreadable(e.problem(), message, message.length());
        }
    }

    private RowData toRow(Values values) throws UnreadableException {
        GenericRowData row = new GenericRowData(names.length);
        StringData[] supplied = new StringData[columns.length];
        int count = 0;
        for (MessageColumn column : columns) {
            int position = column.position();
            if (position == spec.deleteColumn()) {
                continue;
            }
            Object value = values.get(position);
            if (value == null && !column.field().getType().isNullable()) {
                throw new UnreadableException(
                        "Column '" + names[position] + "' is NOT NULL, but has no value");
            }
            if (values.has(position)) {
                row.setField(position, value);
                supplied[count++] = names[position];
            }
        }
        if (spec.suppliedColumn() != FormatSpec.NONE) {
            row.setField(
                    spec.suppliedColumn(), new GenericArrayData(Arrays.copyOf(supplied, count)));
        }
        if (spec.deleteColumn() != FormatSpec.NONE) {
            row.setField(
                    spec.deleteColumn(),
                    values.get(spec.deleteColumn()) instanceof Boolean delete && delete);
        }
        return row;
    }

    private RowData unreadable(String cause, JsonSpan message, int quotedBytes) throws IOException {
        if (spec.errorColumn() == FormatSpec.NONE) {
            throw new IOException(
                    describe(cause, message, EXCERPT)
                            + System.lineSeparator()
                            + "To get a row for such a message and go on, set '"
                            + FormatOptions.inTable(MergeJsonOptions.ERROR_COLUMN.key())
                            + "'.");
        }
        GenericRowData row = new GenericRowData(names.length);
        row.setField(
                spec.errorColumn(), StringData.fromString(describe(cause, message, quotedBytes)));
        if (spec.suppliedColumn() != FormatSpec.NONE) {
            row.setField(spec.suppliedColumn(), new GenericArrayData(new StringData[0]));
        }
        if (spec.deleteColumn() != FormatSpec.NONE) {
            row.setField(spec.deleteColumn(), false);
        }
        return row;
    }

    /** Replaces NUL, which a binary message has and a table of rejects in PostgreSQL refuses. */
    private static String describe(String cause, JsonSpan message, int quotedBytes) {
        return (cause + ". Message: " + message.excerpt(quotedBytes)).replace('\0', '\uFFFD');
    }
}
