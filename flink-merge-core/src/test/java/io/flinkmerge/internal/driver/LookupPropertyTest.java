package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.driver.MergeHarness.Backend;
import io.flinkmerge.spec.MergeSpecBuilder;
import io.flinkmerge.strategy.MergeStrategy;
import io.flinkmerge.testing.Specs;

import org.apache.flink.runtime.checkpoint.OperatorSubtaskState;
import org.apache.flink.types.Row;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Sums stay exact under any sequence of events, deletes, reloads, checkpoints, failures and passing
 * time, over a target that shows each write as early or as late as it may.
 */
class LookupPropertyTest {

    private static final int KEYS = 6;
    private static final int STEPS = 150;
    private static final long SETTLING_MILLIS = 500;

    static LongStream seeds() {
        return LongStream.range(0, Long.getLong("lookup.runs", 15));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void theTargetEndsWithEveryEventOnce(long seed) throws Exception {
        new Trial(new Random(new SplittableRandom(seed).nextLong())).run();
    }

    private static final class Trial {

        private final Random random;
        private final MemoryTarget target = new MemoryTarget();
        private final Map<Integer, Row> expected = new HashMap<>();
        private final List<Row> input = new ArrayList<>();
        private MergeHarness merge;
        private int read;
        private int parallelism = 1;
        private Checkpoint pending;
        private Checkpoint completed;
        private long now;

        /** For the writes that have yet to show, oldest first, when they must. */
        private final List<Long> deadlines = new ArrayList<>();

        /** The writes before its barrier are counted from the target's start. */
        private record Checkpoint(
                OperatorSubtaskState state, int parallelism, int read, int writes) {}

        private int shown;

        Trial(Random random) {
            this.random = random;
        }

        void run() throws Exception {
            for (int key = 0; key < KEYS / 2; key++) {
                target.write(Row.of(key, 1_000_000L, null, null));
            }
            expected.putAll(target.rows);
            target.lag();
            MergeSpecBuilder spec =
                    Specs.keyed("n BIGINT, gone BOOLEAN, reload BOOLEAN")
                            .strategy("n", MergeStrategy.increment())
                            .deleteColumn("gone")
                            .reloadColumn("reload")
                            .stateTtl(Duration.ofMillis(1 + random.nextInt(2000)))
                            .flushInterval(Duration.ofMillis(random.nextInt(2) * 700L))
                            .lookupSettlingTime(Duration.ofMillis(SETTLING_MILLIS));
            Backend backend = random.nextInt(10) == 0 ? Backend.ROCKSDB : Backend.HEAP;
            try (MergeHarness harness = new MergeHarness(spec, backend, target, null)) {
                merge = harness;
                begin();
                complete();
                for (int i = 0; i < STEPS; i++) {
                    step();
                }
                while (read < input.size()) {
                    merge.send(input.get(read++));
                }
                merge.endEvents();
            }
            target.show(target.unseenWrites());
            assertThat(target.rows).isEqualTo(expected);
        }

        private void step() throws Exception {
            int choice = random.nextInt(20);
            if (choice < 7) {
                send();
            } else if (choice < 11) {
                pass(random.nextInt(1000));
            } else if (choice < 17) {
                if (pending == null || choice == 11) {
                    begin();
                } else {
                    complete();
                }
            } else if (choice < 19) {
                show(random.nextInt(target.unseenWrites() + 1));
            } else {
                fail();
            }
        }

        private void send() throws Exception {
            if (read == input.size()) {
                int key = random.nextInt(KEYS);
                long amount = random.nextInt(4) == 0 ? 0 : 1 + read;
                boolean deletes = random.nextInt(6) == 0;
                input.add(Row.of(key, amount, deletes, random.nextInt(10) == 0));
                expected.compute(
                        key,
                        (same, row) -> {
                            long sum = row == null ? 0 : row.<Long>getFieldAs(1);
                            return deletes ? null : Row.of(key, sum + amount, null, null);
                        });
            }
            merge.send(input.get(read++));
        }

        private void begin() throws Exception {
            OperatorSubtaskState state = merge.checkpoint();
            pending = new Checkpoint(state, parallelism, read, shown + target.unseenWrites());
        }

        private void complete() throws Exception {
            completed = pending;
            pending = null;
            while (shown + deadlines.size() < completed.writes()) {
                deadlines.add(now + SETTLING_MILLIS);
            }
            merge.completeCheckpoint();
        }

        private void pass(long millis) throws Exception {
            now += millis;
            show((int) deadlines.stream().filter(deadline -> deadline <= now).count());
            merge.advanceClock(millis);
        }

        private void show(int count) {
            target.show(count);
            shown += count;
            deadlines.subList(0, Math.min(count, deadlines.size())).clear();
        }

        private void fail() throws Exception {
            target.keepUnseen(deadlines.size());
            pending = null;
            read = completed.read();
            parallelism = 1 + random.nextInt(2);
            merge.restore(completed.state(), completed.parallelism(), parallelism);
        }
    }
}
