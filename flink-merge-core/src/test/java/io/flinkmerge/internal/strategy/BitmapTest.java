package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.strategy.MergeStrategy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.roaringbitmap.RoaringBitmap;
import org.roaringbitmap.longlong.Roaring64NavigableMap;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.LongStream;

import static io.flinkmerge.rejects.RejectReason.MERGE_FAILED;
import static org.assertj.core.api.Assertions.assertThat;

/** The library's own bitmaps are the reference, byte for byte. */
class BitmapTest {

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void addsAndWithdrawsLikeASet(boolean wide) throws Exception {
        for (int seed = 0; seed < 12; seed++) {
            Random random = new Random(seed);
            MergedValue column = column(wide);
            Set<Long> model = new TreeSet<>();
            for (int event = 0; event < 12; event++) {
                Set<Long> sent = someIds(random, wide);
                byte[] bytes = serialize(sent, wide, random.nextBoolean());
                if (column.value() != null && random.nextInt(3) == 0) {
                    model.removeAll(sent);
                    assertThat(column.withdraw(bytes).value() == null).isEqualTo(model.isEmpty());
                } else {
                    model.addAll(sent);
                    column.merge(bytes);
                }

                if (column.value() instanceof byte[] value) {
                    assertThat(value).as("seed %d", seed).isEqualTo(serialize(model, wide, true));
                    assertThat(((IdSet) column.strategy()).count(Cell.of(value)))
                            .isEqualTo(model.size());
                }
            }
            assertThat(column.reasons()).isEmpty();
        }
    }

    /** Neighbouring ids are where runs and arrays tie in size. */
    @Test
    void theOrderAndGroupingOfEventsLeaveNoTrace() throws Exception {
        for (int seed = 0; seed < 200; seed++) {
            Random random = new Random(seed);
            byte[][] sent = new byte[3][];
            for (int i = 0; i < sent.length; i++) {
                int first = random.nextInt(20);
                sent[i] =
                        serialize(
                                setOf(LongStream.range(first, first + random.nextInt(6))),
                                false,
                                true);
            }
            Object lastTwo = column(false).merge(sent[2]).merge(sent[1]).value();

            assertThat(column(false).merge(sent[0]).merge(sent[1]).merge(sent[2]).value())
                    .as("seed %d", seed)
                    .isEqualTo(column(false).merge(lastTwo).merge(sent[0]).merge(sent[0]).value());
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void damagedBytesAreReportedOrGiveAValidBitmap(boolean wide) throws Exception {
        Random random = new Random(1);
        byte[] stored = serialize(Set.of(1L, 70_000L), wide, true);
        byte[] whole =
                serialize(
                        setOf(
                                LongStream.concat(
                                        LongStream.range(0, 50),
                                        LongStream.of(70_001, 70_005, -1))),
                        wide,
                        true);
        MergedValue column = column(wide);
        for (int i = 0; i < 3_000; i++) {
            byte[] damaged =
                    Arrays.copyOf(
                            whole,
                            i % 4 == 0 ? 1 + random.nextInt(whole.length + 4) : whole.length);
            damaged[random.nextInt(damaged.length)] = (byte) random.nextInt();
            int reports = column.reasons().size();

            byte[] value = (byte[]) column.preload(stored).merge(damaged).value();

            assertThat(
                            column.reasons().size() > reports
                                    ? Arrays.equals(value, stored)
                                    : isValid(value, wide))
                    .as("round %d", i)
                    .isTrue();
        }
        assertThat(column.reasons()).hasSizeGreaterThan(1_000).containsOnly(MERGE_FAILED);
    }

    /** The damage is in a container that the incoming id does not touch. */
    @ParameterizedTest
    @CsvSource({"a key, 12, false", "a size, 14, false", "an offset, 24, true"})
    void aTargetsDamagedTableIsReportedByEveryMerge(String what, int position, boolean hasCount)
            throws Exception {
        byte[] damaged = serialize(Set.of(1L, 70_000L, 140_000L), false, false);
        damaged[position]++;
        byte[] id = serialize(Set.of(2L), false, false);

        MergedValue column = column(false).preload(damaged).merge(id).merge(id);

        assertThat(column.value()).as(what).isEqualTo(damaged);
        assertThat(column.reasons()).containsExactly(MERGE_FAILED, MERGE_FAILED);
        assertThat(CountOf.count((IdSet) column.strategy(), Cell.of(damaged)) != null)
                .isEqualTo(hasCount);
    }

    @Test
    void countsEveryIdOf32Bits() throws Exception {
        RoaringBitmap all = RoaringBitmap.bitmapOfRange(0, 1L << 32);
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        all.serialize(new DataOutputStream(bytes));
        MergedValue column = column(false).merge(serialize(Set.of(5L), false, false));

        byte[] value = (byte[]) column.merge(bytes.toByteArray()).value();

        assertThat(value).isEqualTo(bytes.toByteArray());
        assertThat(((IdSet) column.strategy()).count(Cell.of(value))).isEqualTo(1L << 32);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "00",
                "3a300000ffffff7f",
                "3a30000000000100",
                "3b30ffff",
                "ffffffffffffff7f",
                "ffffffffffffffff"
            })
    void aClaimOfAHugeSizeIsABadValue(String hex) throws Exception {
        for (boolean wide : new boolean[] {false, true}) {
            MergedValue column = column(wide).merge(HexFormat.of().parseHex(hex));

            assertThat(column.value()).isNull();
            assertThat(column.lastProblem()).startsWith("the incoming value is no");
        }
    }

    @Test
    void aStoredValueOfTheOtherWidthStays() throws Exception {
        byte[] wide = serialize(Set.of(1L), true, false);

        MergedValue column = column(false).preload(wide).merge(serialize(Set.of(2L), false, false));

        assertThat(column.value()).isEqualTo(wide);
        assertThat(column.lastProblem())
                .isEqualTo("the stored value is no 32-bit Roaring bitmap in the portable format");
    }

    private static MergedValue column(boolean wide) {
        return new MergedValue(wide ? MergeStrategy.bitmap64() : MergeStrategy.bitmap(), "BYTES");
    }

    /** A few ids, a range or a dense scatter, in some of a few containers. */
    private static Set<Long> someIds(Random random, boolean wide) {
        Set<Long> ids = new TreeSet<>();
        for (int part = random.nextInt(4); part > 0; part--) {
            long base =
                    ((long) (random.nextInt(7) - 2) << 16)
                            + (wide ? (random.nextInt(3) - 1L) << 40 : 0);
            int first = random.nextInt(3_000);
            LongStream low =
                    switch (random.nextInt(4)) {
                        case 0 -> LongStream.range(first, first + random.nextInt(6_000));
                        case 1 -> random.longs(3_500, 0, 20_000);
                        default -> random.longs(3, 0, 6);
                    };
            low.forEach(id -> ids.add(base + id));
        }
        return ids;
    }

    private static Set<Long> setOf(LongStream ids) {
        return new TreeSet<>(ids.boxed().toList());
    }

    private static byte[] serialize(Set<Long> ids, boolean wide, boolean withRuns)
            throws IOException {
        Roaring64NavigableMap longs = new Roaring64NavigableMap();
        RoaringBitmap ints = new RoaringBitmap();
        ids.forEach(wide ? longs::addLong : id -> ints.add(id.intValue()));
        if (withRuns) {
            longs.runOptimize();
            ints.runOptimize();
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        if (wide) {
            longs.serializePortable(new DataOutputStream(bytes));
        } else {
            ints.serialize(new DataOutputStream(bytes));
        }
        return bytes.toByteArray();
    }

    private static boolean isValid(byte[] value, boolean wide) throws IOException {
        DataInputStream in = new DataInputStream(new ByteArrayInputStream(value));
        if (wide) {
            Roaring64NavigableMap longs = new Roaring64NavigableMap();
            longs.deserializePortable(in);
            return longs.validate() && longs.contains(70_000);
        }
        RoaringBitmap ints = new RoaringBitmap();
        ints.deserialize(in);
        return ints.validate() && ints.contains(70_000);
    }
}
