package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.state.EventSerializer;

import org.apache.flink.runtime.io.disk.iomanager.IOManager;
import org.apache.flink.runtime.io.disk.iomanager.IOManagerAsync;
import org.apache.flink.runtime.memory.MemoryManager;
import org.apache.flink.types.RowKind;

import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import java.io.File;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

import static org.assertj.core.api.Assertions.assertThat;

class EventSorterTest {
    private static final int PAGE = MemoryManager.MIN_PAGE_SIZE;
    private static final CellSchema LAYOUT = new CellSchema(List.of());

    private record Seen(long timestamp, int contents) implements Comparable<Seen> {
        @Override
        public int compareTo(Seen other) {
            return Long.compare(timestamp, other.timestamp);
        }
    }

    @ParameterizedTest(name = "{0}")
    @CsvSource({
        "nothing,                          64,     0,    1,    10, false",
        "all in memory,                  4096, 20000, 5000,   100, false",
        "a few runs,                       64, 20000, 5000,   100, true",
        "more runs than are open at once,   2, 20000, 5000,   100, true",
        "events beyond all the memory,      3,   200,   50, 30000, true",
        "one key beyond a bucket,        4096,  1000,    1, 20000, true"
    })
    void eachKeysEventsComeTogetherInTheOrderOfTheirTimestamps(
            String name,
            int pages,
            int events,
            int keys,
            int maxSize,
            boolean spills,
            @TempDir File folder)
            throws Exception {
        Random random = new Random(name.hashCode());
        MemoryManager memory = MemoryManager.create((long) pages * PAGE, PAGE);
        Map<Key, List<Seen>> expected = new HashMap<>();
        Map<Key, List<Seen>> found = new HashMap<>();
        List<Key> turns = new ArrayList<>();
        try (IOManager disk = new IOManagerAsync(folder.toString())) {
            File runs = disk.getSpillingDirectories()[0];
            try (EventSorter sorter =
                    new EventSorter(new EventSerializer(LAYOUT), memory, pages, disk)) {
                for (int i = 0; i < events; i++) {
                    int id = random.nextInt(keys);
                    // Three keys share each hash.
                    Key key = new Key(ByteBuffer.allocate(4).putInt(id).array(), id / 3);
                    byte[] cells = new byte[random.nextInt(maxSize)];
                    random.nextBytes(cells);
                    long timestamp = random.nextLong();
                    sorter.add(
                            new Event(key, RowKind.INSERT, Event.NO_TIME, 0, LAYOUT, cells),
                            timestamp);
                    note(expected, key, timestamp, cells);
                }
                assertThat(runs.list().length > 0).isEqualTo(spills);
                sorter.drain(
                        next -> {
                            Key key = next.event().key();
                            if (turns.isEmpty() || !turns.get(turns.size() - 1).equals(key)) {
                                turns.add(key);
                            }
                            note(found, key, next.timestamp(), next.event().cells());
                        });
            }
            assertThat(runs).isEmptyDirectory();
        }

        expected.values().forEach(seen -> seen.sort(null));
        assertThat(found).isEqualTo(expected);
        assertThat(turns).hasSize(expected.size());
        assertThat(memory.verifyEmpty()).isTrue();
    }

    private static void note(Map<Key, List<Seen>> byKey, Key key, long timestamp, byte[] cells) {
        byKey.computeIfAbsent(key, unused -> new ArrayList<>())
                .add(new Seen(timestamp, Arrays.hashCode(cells)));
    }
}
