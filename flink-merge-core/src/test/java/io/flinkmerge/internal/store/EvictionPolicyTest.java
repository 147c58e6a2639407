package io.flinkmerge.internal.store;

import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.junit.jupiter.api.Test;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

class EvictionPolicyTest {

    private static final int CAPACITY = 1_000;

    private final EvictionPolicy policy = new EvictionPolicy();
    private final Map<Integer, CachedRow> cached = new HashMap<>();
    private final List<CachedRow> rows = new ArrayList<>();
    private int nextRareKey = 1_000_000;

    @Test
    void aFloodOfRareKeysDoesNotDisplaceTheHotOnes() {
        visit(0, 3);

        assertThat(visit(0, 1)).isEqualTo(500);
    }

    @Test
    void keysThatWereHotMakeRoomForThoseThatAre() {
        for (int i = 0; i < 100 * CAPACITY; i++) {
            use(i % CAPACITY);
        }
        visit(5_000, 100);

        assertThat(visit(5_000, 1)).isEqualTo(500);
    }

    /** Uses 500 keys in turn, with ten rare ones after each. Returns the hits of the 500. */
    private int visit(int firstKey, int rounds) {
        int hits = 0;
        for (int i = 0; i < 500 * rounds; i++) {
            hits += use(firstKey + i % 500) ? 1 : 0;
            IntStream.range(0, 10).forEach(rare -> use(nextRareKey++));
        }
        return hits;
    }

    private boolean use(int key) {
        boolean hit = cached.containsKey(key);
        if (!hit) {
            CachedRow row = new CachedRow(new Key(new byte[0], key));
            row.set(null, new StoredRowSerializer(new CellSchema(List.of())));
            cached.put(key, row);
            rows.add(row);
            policy.admitted(row);
        }
        policy.used(cached.get(key));
        if (rows.size() > CAPACITY) {
            policy.evict(rows, rows.get(0).size() * CAPACITY / 8L)
                    .forEach(row -> cached.remove(row.key().hashCode()));
        }
        return hit;
    }
}
