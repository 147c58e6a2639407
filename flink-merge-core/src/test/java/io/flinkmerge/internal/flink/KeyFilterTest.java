package io.flinkmerge.internal.flink;

import io.flinkmerge.internal.row.Key;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.nio.ByteBuffer;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

class KeyFilterTest {

    private static final int OTHERS = 10_000;

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 1_000, 262_144})
    void aShrunkFilterHoldsAllItsKeysAndFewOthers(int keys) {
        KeyFilter filter = new KeyFilter();
        IntStream.range(0, keys).forEach(id -> filter.add(key(id)));

        filter.shrink();

        assertThat(passing(filter, 0, keys)).isEqualTo(keys);
        assertThat(passing(filter, keys, keys + OTHERS)).isLessThan(OTHERS / 15);
    }

    private static long passing(KeyFilter filter, int from, int to) {
        return IntStream.range(from, to).filter(id -> filter.mayHold(key(id))).count();
    }

    private static Key key(int id) {
        return Key.of(ByteBuffer.allocate(Integer.BYTES).putInt(id).array());
    }
}
