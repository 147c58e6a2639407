package io.flinkmerge.internal.topology;

import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;
import org.apache.flink.metrics.MetricGroup;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.util.BitSet;
import java.util.List;

/**
 * Keeps events waiting until the target's rows are in state, and until a checkpoint holds that
 * fact: a restart from an earlier one would scan the target again, and must not find the job's own
 * output there.
 *
 * <p>Progress is recorded for each key group, because under unaligned checkpoints subtasks finish
 * loading at different ones, and a rescaled job mixes their groups.
 */
final class PreloadGate {

    private static final Logger LOG = LoggerFactory.getLogger(PreloadGate.class);

    private static final long NO_CHECKPOINT = Long.MAX_VALUE;

    private enum Phase {
        LOADING,
        LOADED,
        OPEN
    }

    private final KeyedBackend backend;
    private final ValueState<Boolean> unfinished;
    private final List<Key> groupKeys;
    private final BitSet loadingGroups = new BitSet();
    private final Counter rows;
    private final boolean checkpointing;
    private Phase phase = Phase.OPEN;
    private long firstCheckpointWhenLoaded = NO_CHECKPOINT;

    PreloadGate(KeyedBackend backend, MetricGroup metrics, boolean checkpointing) {
        this.backend = backend;
        this.unfinished =
                backend.context().getState(new ValueStateDescriptor<>("preloading", Types.BOOLEAN));
        this.groupKeys = backend.groupKeys();
        this.rows = metrics.counter("rowsPreloaded");
        this.checkpointing = checkpointing;
        metrics.gauge("preloading", () -> isOpen() ? 0 : 1);
    }

    /** Restored key groups load only if they were still loading; so state is never replaced. */
    void start(boolean restored) throws IOException {
        for (int group = 0; group < groupKeys.size(); group++) {
            backend.select(groupKeys.get(group));
            if (!restored || unfinished.value() != null) {
                unfinished.update(true);
                loadingGroups.set(group);
                phase = Phase.LOADING;
            }
        }
    }

    boolean isOpen() {
        return phase == Phase.OPEN;
    }

    /** Whether a preloaded row with this key is to be stored. */
    boolean admits(Key key) {
        boolean admitted = loadingGroups.get(backend.groupOf(key));
        if (admitted) {
            rows.inc();
        }
        return admitted;
    }

    long rowsLoaded() {
        return rows.getCount();
    }

    void scanEnded() {
        if (phase == Phase.LOADING) {
            LOG.info("Preloaded {} rows in this subtask.", rows.getCount());
            loadingGroups.stream().mapToObj(groupKeys::get).forEach(this::markFinished);
            loadingGroups.clear();
            phase = checkpointing ? Phase.LOADED : Phase.OPEN;
        }
    }

    void checkpointStarted(long checkpointId) {
        if (phase == Phase.LOADED) {
            firstCheckpointWhenLoaded = Math.min(firstCheckpointWhenLoaded, checkpointId);
        }
    }

    void checkpointCompleted(long checkpointId) {
        if (checkpointId >= firstCheckpointWhenLoaded) {
            phase = Phase.OPEN;
        }
    }

    /** For the end of all input, after which no checkpoint can release anything. */
    void open() {
        phase = Phase.OPEN;
    }

    void logProgress() {
        if (phase == Phase.LOADING) {
            LOG.info("Preloading: {} rows so far in this subtask. Events wait.", rows.getCount());
        } else if (phase == Phase.LOADED) {
            LOG.info("The preload is complete. Events wait until a checkpoint holds it.");
        }
    }

    private void markFinished(Key groupKey) {
        backend.select(groupKey);
        unfinished.clear();
    }
}
