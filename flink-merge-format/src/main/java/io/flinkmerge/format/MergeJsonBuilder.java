package io.flinkmerge.format;

import io.flinkmerge.format.internal.message.FormatOptions;
import io.flinkmerge.internal.types.Names;

import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.MemorySize;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.RowType;

import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;

import static java.util.Objects.requireNonNull;

/**
 * Configures a {@link MergeJsonDeserializationSchema}. Each method sets the option of that name in
 * {@link MergeJsonOptions}, and has its default.
 */
@PublicEvolving
public final class MergeJsonBuilder {

    private final RowType rowType;
    private final Map<String, String> options = new HashMap<>();
    private ZoneId timeZone = ZoneId.systemDefault();

    MergeJsonBuilder(DataType rowType) {
        if (!(rowType.getLogicalType() instanceof RowType row)) {
            throw new ValidationException("The format needs a ROW type, but got " + rowType + ".");
        }
        this.rowType = row;
    }

    /** Names the {@code ARRAY<STRING>} column that lists what a message holds, null or not. */
    public MergeJsonBuilder suppliedColumn(String column) {
        return set(MergeJsonOptions.SUPPLIED_COLUMN.key(), column);
    }

    /**
     * Names the {@code STRING} column that receives the cause and the text of an unreadable
     * message, whose other columns are NULL. Without one, such a message fails the job.
     */
    public MergeJsonBuilder errorColumn(String column) {
        return set(MergeJsonOptions.ERROR_COLUMN.key(), column);
    }

    /** Names the {@code BOOLEAN} column that is true for a delete. */
    public MergeJsonBuilder deleteColumn(String column) {
        return set(MergeJsonOptions.DELETE_COLUMN.key(), column);
    }

    /** Says what surrounds the row in a message. */
    public MergeJsonBuilder envelope(Envelope envelope) {
        return set(MergeJsonOptions.ENVELOPE.key(), Names.of(envelope));
    }

    /** Says where a column's value lies, such as {@code $.user.id} or {@code $['a b'][0]}. */
    public MergeJsonBuilder path(String column, String path) {
        return set(FormatOptions.pathKey(column), path);
    }

    /** Says what a number counts where a timestamp or a time is expected. */
    public MergeJsonBuilder timestampUnit(TimeUnit unit) {
        return set(MergeJsonOptions.TIMESTAMP_UNIT.key(), Names.of(unit));
    }

    /** As {@link #timestampUnit(TimeUnit)}, for one column. */
    public MergeJsonBuilder timestampUnit(String column, TimeUnit unit) {
        return set(FormatOptions.unitKey(column), Names.of(unit));
    }

    /** Says how Debezium spells decimals in messages without a schema. */
    public MergeJsonBuilder decimalEncoding(DecimalEncoding encoding) {
        return set(MergeJsonOptions.DECIMAL_ENCODING.key(), Names.of(encoding));
    }

    /** Gives Debezium's {@code unavailable.value.placeholder}, spelled as it is there. */
    public MergeJsonBuilder toastPlaceholder(String placeholder) {
        return set(MergeJsonOptions.TOAST_PLACEHOLDER.key(), placeholder);
    }

    /** Sets the size beyond which a message is refused without being parsed. */
    public MergeJsonBuilder maxMessageSize(MemorySize size) {
        return set(MergeJsonOptions.MAX_MESSAGE_SIZE.key(), size.toString());
    }

    /** Sets the zone of timestamps that state none. By default it is this JVM's. */
    public MergeJsonBuilder timeZone(ZoneId zone) {
        this.timeZone = requireNonNull(zone);
        return this;
    }

    /**
     * Checks the settings against the row type.
     *
     * @throws ValidationException naming the option, its value and the remedy
     */
    public MergeJsonDeserializationSchema build() {
        return new MergeJsonDeserializationSchema(
                new FormatOptions(options).resolve(rowType, timeZone, List.of()));
    }

    private MergeJsonBuilder set(String key, String value) {
        options.put(key, requireNonNull(value));
        return this;
    }
}
