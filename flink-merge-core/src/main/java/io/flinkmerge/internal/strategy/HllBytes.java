package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;

import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.apache.datasketches.hll.Union;
import org.apache.datasketches.memory.Memory;
import org.jspecify.annotations.Nullable;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;

/**
 * HLL sketches in the binary format that all of DataSketches' languages share. A small sketch lists
 * <b>coupons</b>, the hashes of its ids; a <b>dense</b> one has registers.
 *
 * <p>The library does the work, but for a few ids on a dense sketch, which it would have to copy
 * first. This class checks the sizes that a header claims before the library allocates them, and
 * takes the traces of the ids' order out of a result.
 */
final class HllBytes {

    private static final int PREAMBLE_INTS = 0;
    private static final int VERSION_AND_FAMILY = 1;
    private static final int PRECISION = 3;
    private static final int TABLE_SIZE_LOG = 4;
    private static final int FLAGS = 5;
    private static final int LIST_COUNT = 6;
    private static final int LEAST_REGISTER = 6;
    private static final int MODE = 7;
    private static final int SET_COUNT = 8;
    private static final int RUNNING_ESTIMATE = 8;
    private static final int SUM_OF_LOW_REGISTERS = 16;
    private static final int SUM_OF_HIGH_REGISTERS = 24;
    private static final int LEAST_REGISTER_COUNT = 32;
    private static final int OVERFLOW_COUNT = 36;
    private static final int REGISTERS = 40;

    private static final int LIST_PREAMBLE_INTS = 2;
    private static final short HLL_VERSION_1 = 0x0701;
    private static final byte COMPACT = 8;
    private static final byte OUT_OF_ORDER = 16;
    private static final byte DENSE_WITH_BYTE_REGISTERS = 0b1010;
    private static final int COUPON_VALUE_SHIFT = 26;
    private static final int REGISTER_MASK = 63;
    private static final int LEAST_HIGH_REGISTER = 32;

    private HllBytes() {}

    /** Null only if the stored sketch stays as it is. */
    static @Nullable CellPieces union(int precision, @Nullable Cell stored, Cell incoming)
            throws InvalidBytesException {
        try {
            if (stored != null
                    && isOwnDense(stored)
                    && view(stored).get(PRECISION) <= precision
                    && !isDense(incoming)) {
                read(incoming);
                return withCoupons(stored, couponsIn(view(incoming)));
            }
            CellPieces result = new CellPieces();
            result.add(Cell.of(withoutOrder(rebuild(precision, stored, incoming))));
            return result;
        } catch (RuntimeException | AssertionError e) {
            throw invalid();
        }
    }

    private static byte[] rebuild(int precision, @Nullable Cell stored, Cell incoming)
            throws InvalidBytesException {
        Union union = new Union(precision);
        union.update(read(incoming));
        if (stored != null) {
            union.update(read(stored));
        }
        HllSketch sketch = union.getResult(TgtHllType.HLL_8);
        byte[] bytes = sketch.toCompactByteArray();
        if (!isDense(Cell.of(bytes))) {
            return bytes;
        }
        // The sums may come unchecked from a header. Now the union works them out itself.
        union.update(sketch);
        return union.getResult(TgtHllType.HLL_8).toCompactByteArray();
    }

    /** A coupon raises one register to its value. Once a sketch is large, hardly any does. */
    private static @Nullable CellPieces withCoupons(Cell dense, IntBuffer coupons) {
        byte[] bytes = dense.bytes();
        int registers = dense.offset() + REGISTERS;
        Cell header = Cell.of(Arrays.copyOfRange(bytes, dense.offset(), registers));
        Map<Integer, Integer> raised = new TreeMap<>();
        while (coupons.hasRemaining()) {
            int coupon = coupons.get();
            int position = registers + (coupon & (dense.length() - REGISTERS - 1));
            int before = raised.getOrDefault(position, bytes[position] & REGISTER_MASK);
            int after = coupon >>> COUPON_VALUE_SHIFT;
            if (after > before) {
                raised.put(position, after);
                tally(view(header), before, -1);
                tally(view(header), after, 1);
            }
        }
        if (raised.isEmpty()) {
            return null;
        }
        CellPieces result = new CellPieces();
        result.add(header);
        int kept = registers;
        for (Map.Entry<Integer, Integer> register : raised.entrySet()) {
            result.add(bytes, kept, register.getKey());
            result.add(Cell.of(new byte[] {register.getValue().byteValue()}));
            kept = register.getKey() + 1;
        }
        result.add(bytes, kept, dense.end());
        return result;
    }

    /** Counts a register into a header's sums, as a union does, or out of them. */
    private static void tally(ByteBuffer header, int register, int sign) {
        int sum = register < LEAST_HIGH_REGISTER ? SUM_OF_LOW_REGISTERS : SUM_OF_HIGH_REGISTERS;
        header.putDouble(sum, header.getDouble(sum) + sign * (Math.scalb(1.0, -register) - 1));
        if (register == 0) {
            header.putInt(LEAST_REGISTER_COUNT, header.getInt(LEAST_REGISTER_COUNT) + sign);
        }
    }

    /** Goes by the registers alone, also where another system has left a running estimate. */
    static double estimate(Cell sketch) throws InvalidBytesException {
        try {
            return (isOwnDense(sketch)
                            ? HllSketch.wrap(
                                    Memory.wrap(sketch.bytes())
                                            .region(sketch.offset(), sketch.length()))
                            : read(sketch))
                    .getCompositeEstimate();
        } catch (RuntimeException | AssertionError e) {
            throw invalid();
        }
    }

    private static HllSketch read(Cell value) throws InvalidBytesException {
        ByteBuffer in = view(value);
        boolean hasTable = (in.get(FLAGS) & COMPACT) == 0;
        boolean fits =
                (!hasTable || holds(in, Byte.toUnsignedInt(in.get(TABLE_SIZE_LOG)) + 2))
                        && (isDense(value)
                                ? holds(in, in.get(PRECISION) - 1)
                                        && Integer.toUnsignedLong(in.getInt(OVERFLOW_COUNT))
                                                <= in.limit()
                                : hasClaimedCoupons(in));
        if (!fits || !hasValidPrecision(in)) {
            throw invalid();
        }
        return HllSketch.heapify(value.toByteArray());
    }

    private static boolean hasValidPrecision(ByteBuffer in) {
        return in.get(PRECISION) >= Hll.MIN_PRECISION && in.get(PRECISION) <= Hll.MAX_PRECISION;
    }

    /** Whether the value has as many bytes as the power of two. */
    private static boolean holds(ByteBuffer in, int power) {
        return power >= 0 && power < Integer.SIZE && (1L << power) <= in.limit();
    }

    private static boolean hasClaimedCoupons(ByteBuffer in) {
        int claimed =
                in.get(PREAMBLE_INTS) == LIST_PREAMBLE_INTS
                        ? in.get(LIST_COUNT)
                        : in.getInt(SET_COUNT);
        for (IntBuffer coupons = couponsIn(in); coupons.hasRemaining(); ) {
            int coupon = coupons.get();
            if (coupon != 0 && (coupon >>> COUPON_VALUE_SHIFT == 0 || --claimed < 0)) {
                return false;
            }
        }
        return claimed == 0;
    }

    /** Equal sets of ids get equal bytes, and the estimator that goes by the registers alone. */
    private static byte[] withoutOrder(byte[] sketch) {
        Cell value = Cell.of(sketch);
        ByteBuffer out = view(value);
        if (isDense(value)) {
            out.put(FLAGS, OUT_OF_ORDER).putDouble(RUNNING_ESTIMATE, 0);
            if (out.get(LEAST_REGISTER) != 0) {
                // Adding an id only keeps count of the registers that are zero.
                out.put(LEAST_REGISTER, (byte) 0).putInt(LEAST_REGISTER_COUNT, 0);
            }
        } else {
            IntBuffer coupons = couponsIn(out);
            int[] sorted = new int[coupons.remaining()];
            coupons.get(0, sorted);
            Arrays.sort(sorted);
            coupons.put(sorted);
        }
        return sketch;
    }

    private static boolean isDense(Cell value) {
        return view(value).get(PREAMBLE_INTS) * Integer.BYTES == REGISTERS;
    }

    /** Whether it is a dense sketch as {@link #withoutOrder} leaves one. */
    private static boolean isOwnDense(Cell value) {
        ByteBuffer in = view(value);
        return isDense(value)
                && in.getShort(VERSION_AND_FAMILY) == HLL_VERSION_1
                && hasValidPrecision(in)
                && in.get(FLAGS) == OUT_OF_ORDER
                && in.get(MODE) == DENSE_WITH_BYTE_REGISTERS
                && in.get(LEAST_REGISTER) == 0
                && value.length() == REGISTERS + (1 << in.get(PRECISION));
    }

    private static IntBuffer couponsIn(ByteBuffer sketch) {
        return sketch.position(sketch.get(PREAMBLE_INTS) * Integer.BYTES).asIntBuffer();
    }

    private static ByteBuffer view(Cell value) {
        return ByteBuffer.wrap(value.bytes())
                .slice(value.offset(), value.length())
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private static InvalidBytesException invalid() {
        return new InvalidBytesException(
                "the incoming or the stored value is no HLL sketch of Apache DataSketches");
    }
}
