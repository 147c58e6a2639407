package io.flinkmerge.internal.database;

import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;

import java.util.HashMap;
import java.util.Map;

/**
 * Says when a transaction has enough steps. Others wait for its locks, and it keeps each row that
 * it folds until the commit. What that comes to shows only afterwards, so the limit follows the
 * last transaction.
 */
final class BatchLimit {

    private static final long MAX_EVENT_BYTES = 8 << 20;
    private static final long MAX_ROW_BYTES = 16 << 20;

    /** Each wave is a round trip. */
    private static final int MAX_WAVES = 32;

    private static final int MAX_STEPS_OF_ONE_KEY = 1000;
    private static final int FIRST_LIMIT = 1000;

    /** How many steps a batch may have for each of its rows, if they can share a write. */
    private static final int STEPS_PER_ROW = 4;

    private final Map<Key, Integer> stepsByKey = new HashMap<>();
    private final int maxRows;

    private long maxSteps;
    private int steps;
    private long eventBytes;

    BatchLimit(int maxRows) {
        this.maxRows = maxRows;
        this.maxSteps = Math.min(maxRows, FIRST_LIMIT);
    }

    boolean hasStepOf(Key key) {
        return stepsByKey.containsKey(key);
    }

    /** Counts a step, and says whether the batch is full. */
    boolean isReachedWith(Step step) {
        steps++;
        for (Event event : step.events()) {
            eventBytes += event.cells().length;
        }
        return stepsByKey.merge(step.key(), 1, Integer::sum) >= MAX_STEPS_OF_ONE_KEY
                || stepsByKey.size() >= maxRows
                || steps >= maxSteps
                || eventBytes >= MAX_EVENT_BYTES;
    }

    /**
     * Starts the next batch.
     *
     * @param sharesWrites whether the steps of a key can share a write
     */
    void follow(LockedRows.Cost last, boolean sharesWrites) {
        boolean wasDear = last.waves() > MAX_WAVES || last.rowBytes() > MAX_ROW_BYTES;
        long most = sharesWrites ? (long) maxRows * STEPS_PER_ROW : maxRows;
        maxSteps =
                Math.min(
                        most,
                        wasDear ? Math.max(MAX_WAVES, steps / 2) : Math.max(maxSteps, 2L * steps));
        stepsByKey.clear();
        steps = 0;
        eventBytes = 0;
    }
}
