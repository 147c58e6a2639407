package io.flinkmerge.internal.cell;

import io.flinkmerge.internal.types.StoredTypes;

import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.core.memory.MemorySegment;
import org.apache.flink.core.memory.MemorySegmentFactory;
import org.apache.flink.table.data.DecimalData;
import org.apache.flink.table.data.RawValueData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.table.data.binary.BinarySegmentUtils;
import org.apache.flink.table.data.binary.BinaryStringData;
import org.apache.flink.table.types.logical.DecimalType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RawType;
import org.apache.flink.table.types.logical.utils.LogicalTypeChecks;

import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.ByteBuffer;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;
import static org.apache.flink.util.Preconditions.checkArgument;

/**
 * The cells of values that have no children.
 *
 * <p>Uses Flink's internal API: {@link BinaryStringData} and {@link BinarySegmentUtils}, which give
 * a text's bytes without a copy in between.
 */
final class ScalarCodecs {

    private ScalarCodecs() {}

    static CellCodec of(LogicalType type) {
        return switch (type.getTypeRoot()) {
            case CHAR, VARCHAR ->
                    new CellCodec(ScalarCodecs::writeString, ScalarCodecs::readString);
            case BINARY, VARBINARY ->
                    new CellCodec((value, out) -> out.write((byte[]) value), Cell::toByteArray);
            case BOOLEAN ->
                    new CellCodec(
                            (value, out) -> out.writeLong((Boolean) value ? 1 : 0),
                            cell -> cell.asLong() != 0);
            case TINYINT -> integer(cell -> (byte) cell.asLong());
            case SMALLINT -> integer(cell -> (short) cell.asLong());
            case INTEGER, DATE, TIME_WITHOUT_TIME_ZONE, INTERVAL_YEAR_MONTH ->
                    integer(cell -> (int) cell.asLong());
            case BIGINT, INTERVAL_DAY_TIME -> integer(Cell::asLong);
            case FLOAT ->
                    new CellCodec((value, out) -> out.writeFloat((Float) value), Cell::asFloat);
            case DOUBLE ->
                    new CellCodec((value, out) -> out.writeDouble((Double) value), Cell::asDouble);
            case DECIMAL -> decimal((DecimalType) type);
            case TIMESTAMP_WITHOUT_TIME_ZONE, TIMESTAMP_WITH_LOCAL_TIME_ZONE ->
                    timestamp(LogicalTypeChecks.getPrecision(type));
            case RAW -> raw((RawType<?>) type);
            default -> {
                checkArgument(StoredTypes.isVariant(type), "Not a stored scalar type: %s", type);
                yield Variants.codec();
            }
        };
    }

    static void writeString(Object value, CellWriter out) {
        BinaryStringData text = (BinaryStringData) value;
        if (text.getBinarySection() == null) {
            // Encoding a Java string takes three bytes for each char.
            out.checkRoomFor(text.getJavaObject().length());
        }
        int length = text.getSizeInBytes();
        int start = out.allocate(length);
        BinarySegmentUtils.copyToBytes(
                text.getSegments(), text.getOffset(), out.buffer(), start, length);
    }

    /** Reads the strings of one row, which share the wrapper that Flink needs around its bytes. */
    static Function<Cell, StringData> stringsIn(byte[] row) {
        MemorySegment[] segments = {MemorySegmentFactory.wrap(row)};
        return cell -> BinaryStringData.fromAddress(segments, cell.offset(), cell.length());
    }

    private static StringData readString(Cell cell) {
        return StringData.fromBytes(cell.bytes(), cell.offset(), cell.length());
    }

    static TimestampData readTimestamp(Cell cell) {
        if (cell.length() <= Long.BYTES) {
            return TimestampData.fromEpochMillis(cell.asLong());
        }
        ByteBuffer bytes = ByteBuffer.wrap(cell.bytes(), cell.offset(), cell.length());
        return TimestampData.fromEpochMillis(bytes.getLong(), bytes.getInt());
    }

    private static CellCodec integer(Function<Cell, Object> reader) {
        return new CellCodec((value, out) -> out.writeLong(((Number) value).longValue()), reader);
    }

    /** The unscaled value, at the type's scale. */
    private static CellCodec decimal(DecimalType type) {
        int precision = type.getPrecision();
        int scale = type.getScale();
        return new CellCodec(
                (value, out) -> {
                    DecimalData decimal = (DecimalData) value;
                    if (decimal.isCompact() && decimal.scale() == scale) {
                        out.writeLong(decimal.toUnscaledLong());
                    } else {
                        BigDecimal scaled =
                                decimal.toBigDecimal().setScale(scale, RoundingMode.HALF_UP);
                        out.write(scaled.unscaledValue().toByteArray());
                    }
                },
                cell ->
                        DecimalData.isCompact(precision)
                                ? DecimalData.fromUnscaledLong(cell.asLong(), precision, scale)
                                : requireNonNull(
                                        DecimalData.fromUnscaledBytes(
                                                cell.toByteArray(), precision, scale)));
    }

    /** The milliseconds; or, if there is a rest, eight bytes of them and four of nanoseconds. */
    private static CellCodec timestamp(int precision) {
        boolean millisOnly = TimestampData.isCompact(precision);
        return new CellCodec(
                (value, out) -> {
                    TimestampData time = (TimestampData) value;
                    if (millisOnly || time.getNanoOfMillisecond() == 0) {
                        out.writeLong(time.getMillisecond());
                    } else {
                        out.write(
                                ByteBuffer.allocate(Long.BYTES + Integer.BYTES)
                                        .putLong(time.getMillisecond())
                                        .putInt(time.getNanoOfMillisecond())
                                        .array());
                    }
                },
                ScalarCodecs::readTimestamp);
    }

    @SuppressWarnings("unchecked")
    private static <T> CellCodec raw(RawType<T> type) {
        TypeSerializer<T> serializer = type.getTypeSerializer().duplicate();
        return new CellCodec(
                (value, out) -> out.write(((RawValueData<T>) value).toBytes(serializer)),
                cell -> RawValueData.fromBytes(cell.toByteArray()));
    }
}
