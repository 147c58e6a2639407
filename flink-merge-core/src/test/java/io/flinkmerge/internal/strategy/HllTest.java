package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellPieces;
import io.flinkmerge.strategy.MergeStrategy;

import org.apache.datasketches.hll.HllSketch;
import org.apache.datasketches.hll.TgtHllType;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;

import static io.flinkmerge.rejects.RejectReason.MERGE_FAILED;
import static org.assertj.core.api.Assertions.assertThat;

class HllTest {

    @ParameterizedTest
    @CsvSource({"12, 5", "12, 200", "12, 1000", "12, 100000", "6, 3000", "14, 5000"})
    void anyOrderGroupingOrReplayGivesTheLibrarysRegistersAndTheSameBytes(int precision, int ids)
            throws Exception {
        Random random = new Random(ids);
        List<byte[]> sent = new ArrayList<>();
        for (int next = 0; next < ids; ) {
            int end =
                    Math.min(
                            ids,
                            next + 1 + random.nextInt(random.nextInt(8) == 0 ? ids / 4 + 1 : 3));
            HllSketch part =
                    sketch(
                            precision + random.nextInt(2),
                            TgtHllType.values()[random.nextInt(3)],
                            next,
                            end);
            sent.add(
                    random.nextBoolean() ? part.toCompactByteArray() : part.toUpdatableByteArray());
            next = end;
        }
        byte[] inOrder = merged(precision, sent);
        Collections.shuffle(sent, random);
        sent.add(merged(precision, sent.subList(0, 1 + sent.size() / 2)));
        sent.add(sent.get(0));

        assertThat(merged(precision, sent)).isEqualTo(inOrder);
        double expected = sketch(precision, TgtHllType.HLL_4, 0, ids).getCompositeEstimate();
        assertThat(HllSketch.heapify(inOrder).getEstimate()).isEqualTo(expected);
        assertThat(new Hll(null, precision).count(Cell.of(inOrder)))
                .isEqualTo(Math.round(expected));
    }

    @Test
    void idsThatComeOneByOneGiveTheBytesOfAllAtOnce() throws Exception {
        List<byte[]> singles =
                LongStream.range(0, 3_000)
                        .mapToObj(
                                id -> sketch(8, TgtHllType.HLL_8, id, id + 1).toCompactByteArray())
                        .toList();

        assertThat(merged(8, singles))
                .isEqualTo(
                        merged(
                                8,
                                List.of(
                                        sketch(8, TgtHllType.HLL_4, 0, 3_000)
                                                .toCompactByteArray())));
    }

    @Test
    void aCoarserSketchLowersThePrecision() throws Exception {
        byte[] union =
                merged(
                        12,
                        List.of(
                                sketch(12, TgtHllType.HLL_4, 0, 5_000).toCompactByteArray(),
                                sketch(10, TgtHllType.HLL_4, 4_000, 9_000).toCompactByteArray(),
                                sketch(12, TgtHllType.HLL_4, 9_000, 9_005).toCompactByteArray()));

        assertThat(HllSketch.heapify(union).getEstimate())
                .isEqualTo(sketch(10, TgtHllType.HLL_4, 0, 9_005).getCompositeEstimate());
    }

    @Test
    void theSumsInAnIncomingHeaderAreNotTrusted() throws Exception {
        byte[] honest = sketch(12, TgtHllType.HLL_8, 0, 5_000).toCompactByteArray();
        byte[] forged = ByteBuffer.wrap(honest.clone()).putLong(8, -1).putLong(16, -1).array();

        assertThat(merged(12, List.of(forged))).isEqualTo(merged(12, List.of(honest)));
    }

    /** Each value of each byte of a header, so every size that it can claim. */
    @ParameterizedTest
    @CsvSource({"3, 2", "20, 2", "50000, 2", "3, 100", "20, 100"})
    void aDamagedHeaderIsReportedOrGivesAValidSketch(int ids, int storedIds) throws Exception {
        HllSketch sketch = sketch(8, TgtHllType.HLL_4, 0, ids);
        byte[] stored =
                merged(8, List.of(sketch(8, TgtHllType.HLL_8, -storedIds, 0).toCompactByteArray()));
        for (byte[] whole : List.of(sketch.toCompactByteArray(), sketch.toUpdatableByteArray())) {
            for (int position : new int[] {0, 1, 2, 3, 4, 5, 6, 7, 8, 11, 36, 39}) {
                for (int value = 0; value < 256 && position < whole.length; value++) {
                    byte[] damaged = whole.clone();
                    damaged[position] = (byte) value;
                    try {
                        byte[] union = union(stored, damaged);
                        assertThat(union(null, union)).isEqualTo(union);
                    } catch (InvalidBytesException e) {
                        assertThat(damaged).isNotEqualTo(whole);
                    }
                }
            }
        }
    }

    @Test
    void bytesThatAreCutShortLeaveTheStoredValue() throws Exception {
        byte[] whole = sketch(12, TgtHllType.HLL_4, 0, 5_000).toCompactByteArray();
        MergedValue column = new MergedValue("HLL", "BYTES").merge(whole);
        Object stored = column.value();

        for (int length : new int[] {0, 7, 39, 2_000}) {
            assertThat(column.merge(Arrays.copyOf(whole, length)).value()).isEqualTo(stored);
        }
        assertThat(column.reasons()).hasSize(4).containsOnly(MERGE_FAILED);
    }

    @Test
    void anIdThatRaisesNoRegisterEditsNothing() throws Exception {
        byte[] stored = union(null, sketch(8, TgtHllType.HLL_4, 0, 5_000).toCompactByteArray());
        byte[] known = sketch(8, TgtHllType.HLL_8, 7, 8).toCompactByteArray();

        assertThat(HllBytes.union(8, Cell.of(stored), Cell.of(known))).isNull();
    }

    /** One id in two billion has such a hash, and a header keeps another sum for those. */
    @Test
    void aRegisterOf32OrMoreGivesTheSameBytesInAnyOrder() throws Exception {
        byte[] some = sketch(8, TgtHllType.HLL_8, 0, 20).toCompactByteArray();
        byte[] more = sketch(8, TgtHllType.HLL_8, 20, 40).toCompactByteArray();
        byte[] dense = union(union(null, some), more);
        byte[] stored = dense;
        for (int value : new int[] {31, 32, 33, 63}) {
            byte[] id = sketch(8, TgtHllType.HLL_8, 0, 1).toCompactByteArray();
            id[id.length - 1] = (byte) (value << 2);

            stored = union(stored, id);

            assertThat(stored)
                    .isEqualTo(union(union(null, id), dense))
                    .isEqualTo(union(union(union(null, id), some), more));
        }
    }

    @Test
    void aStoredSketchWithADamagedPreambleStays() throws Exception {
        byte[] whole = union(null, sketch(8, TgtHllType.HLL_8, 0, 5_000).toCompactByteArray());
        MergedValue column = new MergedValue("HLL", "BYTES");
        for (int position = 0; position < 4; position++) {
            byte[] damaged = whole.clone();
            damaged[position] += 32;

            column.preload(damaged).merge(sketch(8, TgtHllType.HLL_8, -3, 0).toCompactByteArray());

            assertThat(column.value()).isEqualTo(damaged);
        }
        assertThat(column.reasons()).hasSize(4);
    }

    @Test
    void aTargetsSketchHasTheCountThatItKeepsWhenAKnownIdComes() throws Exception {
        byte[] theirs = sketch(8, TgtHllType.HLL_4, 0, 5_000).toCompactByteArray();
        byte[] ours = union(theirs, sketch(8, TgtHllType.HLL_8, 7, 8).toCompactByteArray());
        Hll hll = new Hll(null, 8);

        assertThat(hll.count(Cell.of(theirs))).isEqualTo(hll.count(Cell.of(ours)));
    }

    private static byte[] union(byte[] stored, byte[] incoming) throws InvalidBytesException {
        CellPieces union =
                HllBytes.union(8, stored == null ? null : Cell.of(stored), Cell.of(incoming));
        return union == null ? stored : union.toCell().bytes();
    }

    private static byte[] merged(int precision, List<byte[]> sent) throws Exception {
        MergedValue column = new MergedValue(MergeStrategy.hll(precision), "BYTES");
        for (byte[] value : sent) {
            column.merge(value);
        }
        assertThat(column.reasons()).isEmpty();
        return (byte[]) column.value();
    }

    private static HllSketch sketch(int precision, TgtHllType type, long from, long to) {
        HllSketch sketch = new HllSketch(precision, type);
        LongStream.range(from, to).forEach(sketch::update);
        return sketch;
    }
}
