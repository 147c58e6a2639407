package io.flinkmerge.internal.store;

import io.flinkmerge.internal.flink.CacheMemory;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/** The cache against a plain map, with another map for the state backend. */
class RowCacheTest {

    private static final int GROUPS = 4;

    private final StoredRowSerializer serializer =
            new StoredRowSerializer(new CellSchema(List.of()));
    private final Map<Key, StoredRow> backend = new HashMap<>();
    private int backendWrites;

    /**
     * A snapshot that is yet to be written, with what the backend and all rows were at its start.
     */
    private record Running(
            RowSnapshot snapshot, Map<Key, StoredRow> backend, Map<Key, StoredRow> expected) {}

    @ParameterizedTest
    @CsvSource({"1, 0", "2, 700", "3, 8000", "4, 40000", "5, 100000", "6, 2000000"})
    void readsAndSnapshotsGiveWhatWasPutWhateverHappensMeanwhile(long seed, int capacity)
            throws IOException {
        Random random = new Random(seed);
        RowCache cache = cache(capacity);
        Map<Key, StoredRow> expected = new HashMap<>();
        List<Running> running = new ArrayList<>();
        for (int step = 0; step < 30_000; step++) {
            Key key = key(random.nextInt(random.nextBoolean() ? 20 : 400));
            int choice = random.nextInt(1000);
            if (choice < 450) {
                assertSame(read(cache, key), expected.get(key));
            } else if (choice < 980) {
                StoredRow row =
                        choice < 500
                                ? null
                                : row(random, random.nextInt(choice < 520 ? 3000 : 200));
                put(cache, key, row);
                expected.put(key, row);
            } else if (choice < 983) {
                running.add(
                        new Running(
                                cache.snapshot(hash -> hash % GROUPS, GROUPS),
                                new HashMap<>(backend),
                                new HashMap<>(expected)));
            } else if (choice < 991 && !running.isEmpty()) {
                finish(running.remove(random.nextInt(running.size())));
            } else if (choice < 998) {
                cache.writeBack(random.nextInt(200), random.nextInt(3));
            } else {
                cache.resize(random.nextBoolean() ? capacity : random.nextInt(capacity + 1));
            }
        }
    }

    @Test
    void rowsThatFitAreNeverWrittenHoweverTheirSizesChange() throws IOException {
        Random random = new Random(1);
        RowCache cache = cache(1 << 20);
        for (int step = 0; step < 50_000; step++) {
            put(cache, key(random.nextInt(500)), row(random, step / 50));
        }

        assertThat(backendWrites).isZero();
    }

    @Test
    void aFloodOfKeysThatComeOnceLeavesTheBusyOnes() throws IOException {
        Random random = new Random(1);
        RowCache cache = cache(1 << 18);
        int misses = 0;
        for (int step = 0; step < 50_000; step++) {
            Key busy = key(step % 300);
            misses += cache.find(busy) == null ? 1 : 0;
            read(cache, busy);
            read(cache, key(1000 + step));
            put(cache, key(1000 + step), row(random, 50));
        }

        assertThat(misses).isEqualTo(300);
        assertThat(backend).hasSizeGreaterThan(50_000 - (1 << 18) / 128);
    }

    private void finish(Running running) throws IOException {
        Map<Key, StoredRow> restored = running.backend();
        if (running.snapshot() != null) {
            for (int group = 0; group < GROUPS; group++) {
                int own = group;
                ByteArrayOutputStream bytes = new ByteArrayOutputStream();
                running.snapshot().write(group, bytes);
                RowSnapshot.read(
                        new ByteArrayInputStream(bytes.toByteArray()),
                        getClass().getClassLoader(),
                        (key, row) -> {
                            assertThat(key.hashCode() % GROUPS).isEqualTo(own);
                            restored.put(key, row);
                        });
            }
            running.snapshot().release();
        }
        IntStream.range(0, 400)
                .mapToObj(RowCacheTest::key)
                .forEach(key -> assertSame(restored.get(key), running.expected().get(key)));
    }

    private RowCache cache(int capacity) {
        return new RowCache(
                CacheMemory.onHeap(capacity),
                serializer,
                writes -> writes.forEach(write -> store(write.key(), write.row())));
    }

    private StoredRow read(RowCache cache, Key key) throws IOException {
        CachedRow known = cache.find(key);
        CachedRow entry = known == null ? cache.add(key, backend.get(key)) : known;
        if (entry == null) {
            return backend.get(key);
        }
        entry.setUses(entry.uses() + 1);
        return entry.row(serializer);
    }

    private void put(RowCache cache, Key key, StoredRow row) throws IOException {
        if (!cache.put(key, row)) {
            store(key, row);
        }
    }

    private void store(Key key, StoredRow row) {
        backend.put(key, row);
        backendWrites++;
    }

    private StoredRow row(Random random, int length) {
        byte[] cells = new byte[length];
        random.nextBytes(cells);
        return serializer.rowOf(cells, random.nextLong());
    }

    /** Many share a hash, as the keys of a stream that is partitioned by another key do. */
    private static Key key(int number) {
        return new Key(ByteBuffer.allocate(Integer.BYTES).putInt(number).array(), number % 7);
    }

    private static void assertSame(StoredRow actual, StoredRow expected) {
        if (expected == null) {
            assertThat(actual).isNull();
        } else {
            assertThat(actual.cells()).isEqualTo(expected.cells());
            assertThat(actual.acceptedAt()).isEqualTo(expected.acceptedAt());
        }
    }
}
