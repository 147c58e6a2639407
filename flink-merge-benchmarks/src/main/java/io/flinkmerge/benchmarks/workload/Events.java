package io.flinkmerge.benchmarks.workload;

import org.apache.flink.table.data.GenericArrayData;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;
import org.apache.flink.table.data.TimestampData;
import org.apache.flink.types.RowKind;

import java.nio.charset.StandardCharsets;
import java.util.SplittableRandom;

/**
 * Generates a workload. An event is a pure function of its number and takes its values from pools,
 * so generating costs little and every contender sees the same stream. The first events give each
 * key a full row, which brings state to its final size before anything is measured.
 */
public final class Events {
    /** How many events of a {@code DRIFTING} workload pass before its keys move on by one. */
    public static final int EVENTS_PER_DRIFTING_KEY = 4;

    public static final int EVENTS_PER_MILLISECOND = 50;

    private static final int POOL = 4096;
    private static final int LARGE_PATCH_POOL = 16;
    private static final int GROUPS = 4;
    private static final long PRIME = 1_000_000_007;
    private static final long FIRST_TIME = 1_700_000_000_000L;

    private final Workload workload;
    private final int arity;
    private final Long[] numbers = new Long[POOL];
    private final StringData[] words = new StringData[POOL];
    private final StringData[] documents = new StringData[POOL];
    private final StringData[] patches = new StringData[POOL];

    public Events(Workload workload) {
        this.workload = workload;
        this.arity = workload.columns().size();
        Documents source = new Documents();
        for (int i = 0; i < POOL; i++) {
            numbers[i] = source.number();
            words[i] = binary(source.word());
            if (workload.kind() == Workload.Kind.PROFILE) {
                documents[i] = binary(source.nested(workload.width(), GROUPS));
                patches[i] = binary(source.patchOfNested(workload.width(), GROUPS));
            } else if (workload.kind() == Workload.Kind.LARGE_PATCH) {
                patches[i] =
                        i < LARGE_PATCH_POOL
                                ? binary(source.flat(workload.width()))
                                : patches[i % LARGE_PATCH_POOL];
                documents[i] = patches[i];
            }
        }
    }

    public RowData event(long number) {
        return number < workload.keys()
                ? fullRow(number, number)
                : update(number - workload.keys());
    }

    /** Returns a row without NULLs, whose values depend on the number. */
    public RowData fullRow(long key, long number) {
        long bits = scramble(2 * number + 1);
        GenericRowData row = newRow(key, timeOf(number));
        if (workload.hasDocument()) {
            fillProfile(row, documents, bits);
            row.setField(2, pick(words, bits >>> 12));
        } else if (workload.kind() == Workload.Kind.LISTS) {
            fillList(row, bits);
        } else {
            fillPart(row, 0, 1, bits);
        }
        return row;
    }

    /** Returns one of the partial events that follow the full rows, counted from 0. */
    public RowData update(long update) {
        long number = workload.keys() + update;
        long keyBits = scramble(2 * number);
        long bits = scramble(2 * number + 1);
        long delay = workload.outOfOrder() ? (bits >>> 44) % Workload.MAX_DELAY.toMillis() : 0;
        GenericRowData row = newRow(keyOf(update, uniform(keyBits)), timeOf(number) - delay);
        if (workload.hasDocument()) {
            fillProfile(row, patches, bits);
            row.setField(2, (bits >>> 40) % 10 == 0 ? pick(words, bits >>> 12) : null);
        } else if (workload.kind() == Workload.Kind.LISTS) {
            fillList(row, bits);
        } else {
            fillPart(row, Math.floorMod(keyBits, Workload.FAMILIES), Workload.FAMILIES, bits);
        }
        return row;
    }

    /** Returns an event of a producer that writes one family, and no time. */
    public RowData updateOfFamily(int family, long update) {
        long number = workload.keys() + update * Workload.FAMILIES + family;
        GenericRowData row = newRow(keyOf(number, uniform(scramble(2 * number))));
        fillPart(row, family, Workload.FAMILIES, scramble(2 * number + 1));
        return row;
    }

    /**
     * Returns a record of a change log: first an insert for each key, and then updates, each as its
     * old and its new row. Every pass over the keys takes them in the same scattered order, which
     * is how the old row is known.
     */
    public RowData change(int log, long number) {
        int keys = workload.keys();
        if (number < keys) {
            return versionOf(log, number, 0, RowKind.INSERT);
        }
        long update = (number - keys) / 2;
        long key = (update % keys * PRIME + log * (keys / 2L)) % keys;
        return (number - keys) % 2 == 0
                ? versionOf(log, key, update / keys, RowKind.UPDATE_BEFORE)
                : versionOf(log, key, update / keys + 1, RowKind.UPDATE_AFTER);
    }

    private RowData versionOf(int log, long key, long version, RowKind kind) {
        GenericRowData row = newRow(key);
        row.setRowKind(kind);
        fillPart(row, log, Workload.CHANGE_LOGS, scramble(version * workload.keys() + key));
        return row;
    }

    private long keyOf(long update, double uniform) {
        int keys = workload.keys();
        return switch (workload.kind()) {
            // A key's share is then ln(1 + 1/rank), which is Zipf's law with exponent 1.
            case PROFILE, LARGE_PATCH -> (long) Math.exp(uniform * Math.log(keys + 1.0)) - 1;
            case WIDE, DISORDER, LISTS, CHANGES -> (long) (uniform * keys);
            case NEW_KEYS -> keys + update;
            case DRIFTING ->
                    (update / EVENTS_PER_DRIFTING_KEY + (long) (uniform * keys / 10)) % keys;
        };
    }

    private GenericRowData newRow(long key) {
        GenericRowData row = new GenericRowData(arity);
        row.setField(0, key);
        return row;
    }

    private GenericRowData newRow(long key, long time) {
        GenericRowData row = newRow(key);
        row.setField(arity - 1, TimestampData.fromEpochMillis(time));
        return row;
    }

    private void fillList(GenericRowData row, long bits) {
        row.setField(1, new GenericArrayData(new long[] {(bits >>> 1) % workload.width()}));
    }

    private void fillProfile(GenericRowData row, StringData[] attributes, long bits) {
        row.setField(1, pick(attributes, bits));
        row.setField(3, pick(numbers, bits >>> 24));
    }

    private void fillPart(GenericRowData row, int part, int parts, long bits) {
        int size = workload.width() / parts;
        for (int column = part * size; column < (part + 1) * size; column++) {
            Object[] pool = column % 2 == 0 ? numbers : words;
            row.setField(1 + column, pick(pool, Long.rotateRight(bits, column)));
        }
    }

    private static Object pick(Object[] pool, long bits) {
        return pool[(int) bits & (POOL - 1)];
    }

    private static long timeOf(long number) {
        return FIRST_TIME + number / EVENTS_PER_MILLISECOND;
    }

    private static double uniform(long bits) {
        return (bits >>> 11) * 0x1p-53;
    }

    private static long scramble(long number) {
        return new SplittableRandom(number * 0x9E3779B97F4A7C15L).nextLong();
    }

    private static StringData binary(String text) {
        return StringData.fromBytes(text.getBytes(StandardCharsets.UTF_8));
    }
}
