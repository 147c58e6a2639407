package io.flinkmerge.format;

import io.flinkmerge.format.internal.message.FormatSpec;
import io.flinkmerge.format.internal.message.MessageReader;
import io.flinkmerge.internal.types.ExternalValues;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.api.common.serialization.DeserializationSchema;
import org.apache.flink.api.common.typeinfo.TypeInformation;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.DataType;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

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
 */
@PublicEvolving
public final class MergeJsonDeserializationSchema implements DeserializationSchema<RowData> {

    private static final long serialVersionUID = 1L;

    private final FormatSpec spec;
    private transient @Nullable MessageReader reader;

    MergeJsonDeserializationSchema(FormatSpec spec) {
        this.spec = spec;
        // Refuses a type that cannot be read before the job starts.
        this.reader = new MessageReader(spec);
    }

    /** Starts a format that yields rows of the given {@code ROW} type. */
    public static MergeJsonFormatBuilder builder(DataType rowType) {
        return new MergeJsonFormatBuilder(rowType);
    }

    /**
     * Reads one message.
     *
     * @return null for a tombstone or a blank message
     * @throws IOException if the message is unreadable and there is no error column
     */
    @Override
    public @Nullable RowData deserialize(byte @Nullable [] message) throws IOException {
        if (reader == null) {
            reader = new MessageReader(spec);
        }
        return message == null ? null : reader.read(message);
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
