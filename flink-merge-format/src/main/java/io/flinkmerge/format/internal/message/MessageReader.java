package io.flinkmerge.format.internal.message;

import io.flinkmerge.format.Envelope;
import io.flinkmerge.format.MergeJsonFormatOptions;
import io.flinkmerge.format.internal.message.FormatSpec.MessageColumn;
import io.flinkmerge.format.internal.value.JsonSpan;
import io.flinkmerge.format.internal.value.MessageParser;
import io.flinkmerge.format.internal.value.UnreadableException;
import io.flinkmerge.format.internal.value.Values;

import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.Locale;

import static java.nio.charset.StandardCharsets.UTF_8;

/** Turns each message into a row, be it of its values or of the reason why it is unreadable. */
public final class MessageReader {

    /** How many bytes of a message an exception quotes, and the row of one that is too large. */
    private static final int EXCERPT = 4096;

    private final FormatSpec spec;
    private final EnvelopeReader envelope;
    private final MessageParser parser = new MessageParser();
    private final StringData[] names;

    /** The positions of the columns that a message must supply. */
    private final int[] required;

    public MessageReader(FormatSpec spec) {
        this.spec = spec;
        this.envelope =
                spec.envelope() == Envelope.DEBEZIUM
                        ? new DebeziumEnvelope(spec)
                        : EnvelopeReader.none(spec);
        this.required =
                spec.columns().stream()
                        .mapToInt(MessageColumn::position)
                        .filter(position -> position != spec.deleteColumn())
                        .filter(
                                position ->
                                        position == spec.timeColumn()
                                                || !spec.rowType().getTypeAt(position).isNullable())
                        .toArray();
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
                            FormatOptions.inTable(MergeJsonFormatOptions.MAX_MESSAGE_SIZE.key()),
                            spec.maxMessageSize().getBytes());
            return unreadable(cause, message, EXCERPT);
        }
        try {
            Values values = parser.parse(message, envelope).orElse(null);
            return values == null ? null : toRow(values);
        } catch (UnreadableException e) {
            return unreadable(e.problem(), message, message.length());
        }
    }

    private RowData toRow(Values values) throws UnreadableException {
        for (int position : required) {
            if (values.get(position) == null) {
                String demand = position == spec.timeColumn() ? "has a watermark" : "is NOT NULL";
                throw new UnreadableException(
                        "Column '" + names[position] + "' " + demand + ", but has no value");
            }
        }
        GenericRowData row = values.row();
        if (spec.deleteColumn() != FormatSpec.NONE) {
            boolean delete = Boolean.TRUE.equals(values.get(spec.deleteColumn()));
            values.set(spec.deleteColumn(), Values.ABSENT);
            row.setField(spec.deleteColumn(), delete);
        }
        if (spec.suppliedColumn() != FormatSpec.NONE) {
            row.setField(spec.suppliedColumn(), new GenericArrayData(values.presentAmong(names)));
        }
        return row;
    }

    private RowData unreadable(String cause, JsonSpan message, int quotedBytes) throws IOException {
        if (spec.errorColumn() == FormatSpec.NONE) {
            // On a terminal, what follows a carriage return would overwrite the cause.
            throw new IOException(
                    describe(cause, message, EXCERPT).replace('\r', ' ')
                            + System.lineSeparator()
                            + "To get a row for such a message and go on, set '"
                            + FormatOptions.inTable(MergeJsonFormatOptions.ERROR_COLUMN.key())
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
        // Flink fails on a NULL time, and this one moves no watermark.
        if (spec.timeColumn() != FormatSpec.NONE) {
            row.setField(spec.timeColumn(), TimestampData.fromEpochMillis(0));
        }
        return row;
    }

    /** Replaces NUL, which a binary message has and a table of rejects in PostgreSQL refuses. */
    private static String describe(String cause, JsonSpan message, int quotedBytes) {
        return (cause + ". Message: " + message.excerpt(quotedBytes)).replace('\0', '\uFFFD');
    }
}
