package io.flinkmerge.table.failure;

import io.flinkmerge.table.testing.TestTable;
import io.flinkmerge.table.testing.TestTable.Step;

import org.apache.flink.util.FlinkRuntimeException;
import org.apache.flink.util.function.FunctionUtils;

import java.util.EnumMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** Counts the steps that tasks take on a table, and stops one of them at a chosen step. */
final class Tripwire {

    /** Holds the task that runs into it, until the test lets it go on or fail. */
    static final class Trap {
        private final AtomicInteger stepsLeft;
        private final CompletableFuture<Void> outcome = new CompletableFuture<>();

        private Trap(int step) {
            stepsLeft = new AtomicInteger(step);
        }

        boolean isSprung() {
            return stepsLeft.get() <= 0;
        }

        void release() {
            outcome.complete(null);
        }

        void fail() {
            outcome.completeExceptionally(new FlinkRuntimeException("A planned fault."));
        }

        private void step() {
            if (stepsLeft.decrementAndGet() == 0) {
                FunctionUtils.uncheckedSupplier(outcome::get).get();
            }
        }
    }

    private final TestTable table;
    private final Map<Step, AtomicLong> counts = new EnumMap<>(Step.class);
    private final Map<Step, Trap> traps = new ConcurrentHashMap<>();

    Tripwire(TestTable table) {
        this.table = table;
        for (Step step : Step.values()) {
            counts.put(step, new AtomicLong());
        }
        table.observe(this::onStep);
    }

    TestTable table() {
        return table;
    }

    long count(Step step) {
        return counts.get(step).get();
    }

    /** Sets a trap for the given occurrence of the step, the next being the first. */
    Trap trap(Step step, int occurrence) {
        Trap trap = new Trap(occurrence);
        traps.put(step, trap);
        return trap;
    }

    private void onStep(Step step) {
        counts.get(step).incrementAndGet();
        Trap trap = traps.get(step);
        if (trap != null) {
            trap.step();
        }
    }
}
