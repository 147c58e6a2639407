package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.types.Row;
import org.apache.flink.types.RowKind;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import java.util.Arrays;
import java.util.Random;

import static org.apache.flink.types.RowKind.INSERT;
import static org.apache.flink.types.RowKind.UPDATE_AFTER;
import static org.apache.flink.types.RowKind.UPDATE_BEFORE;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Prints what an update costs at 100,000 live rows of one key, as a multiple of its cost at 100.
 */
class LiveRowsBenchmark {

    private static final int ROUNDS = 7;
    private static final int UPDATES = 5000;

    @ParameterizedTest
    @EnumSource(Backend.class)
    void measure(Backend backend) throws Exception {
        try (LiveKey few = new LiveKey(backend, 100);
                LiveKey many = new LiveKey(backend, 100_000)) {
            double[][] micros = new double[3][ROUNDS];
            for (int round = 0; round < ROUNDS; round++) {
                micros[0][round] = few.microsPerUpdate();
                micros[1][round] = many.microsPerUpdate();
                micros[2][round] = micros[1][round] / micros[0][round];
            }
            Arrays.stream(micros).forEach(Arrays::sort);
            System.out.printf(
                    "%s: %.1f us at 100, %.1f us at 100,000, ratio %.2f%n",
                    backend, micros[0][ROUNDS / 2], micros[1][ROUNDS / 2], micros[2][ROUNDS / 2]);
        }
    }

    /** One key whose output row stays small, however many rows are live. */
    private static final class LiveKey implements AutoCloseable {
        private final Random random = new Random(1);
        private final MergeHarness merge;
        private final int[] values;

        LiveKey(Backend backend, int rows) throws Exception {
            merge =
                    new MergeHarness(
                            Specs.keyed(
                                            "latest INT, most INT, total BIGINT, tags ARRAY<INT>, doc STRING, lines ARRAY<ROW<id INT, n INT>>")
                                    .strategy("doc", Specs.strategy("MERGE_JSON(merge-patch)"))
                                    .strategy("lines", Specs.strategy("MERGE_BY(id)"))
                                    .strategy("most", MergeStrategy.max())
                                    .strategy("total", MergeStrategy.increment())
                                    .strategy("tags", MergeStrategy.union())
                                    .updatingInput(),
                            backend);
            values = random.ints(rows, 0, 1_000_000).toArray();
            for (int value : values) {
                merge.send(rowOf(INSERT, value));
                merge.drain();
            }
        }

        double microsPerUpdate() throws Exception {
            long start = System.nanoTime();
            Row last = null;
            for (int i = 0; i < UPDATES; i++) {
                int row = random.nextInt(values.length);
                Row before = rowOf(UPDATE_BEFORE, values[row]);
                values[row] = random.nextInt(1_000_000);
                merge.send(before, rowOf(UPDATE_AFTER, values[row]));
                last = merge.drainRows().stream().findAny().orElse(last);
            }
            double micros = (System.nanoTime() - start) / 1000.0 / UPDATES;
            assertThat(last.getField(2)).isEqualTo(Arrays.stream(values).max().orElseThrow());
            assertThat(last.getField(3)).isEqualTo(Arrays.stream(values).asLongStream().sum());
            return micros;
        }

        private static Row rowOf(RowKind kind, int value) {
            return Row.ofKind(
                    kind,
                    1,
                    value,
                    value,
                    (long) value,
                    new Integer[] {value % 5},
                    "{\"a\":{\"m" + value % 3 + "\":" + value + ",\"old\":null}}",
                    new Row[] {Row.of(value % 2, value)});
        }

        @Override
        public void close() throws Exception {
            merge.close();
        }
    }
}
