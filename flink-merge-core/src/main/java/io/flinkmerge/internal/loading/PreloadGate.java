package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.strategy.Strategy;
import io.flinkmerge.internal.types.JobSettings;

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
 * Lets nothing be written until the target's rows are in state, and until a checkpoint holds that
 * fact: a restart from an earlier one would scan the target again, and must not find the job's own
 * output there.
 *
 * <p>Progress is recorded for each key group, because under unaligned checkpoints subtasks finish
 * loading at different ones, and a rescaled job mixes their groups.
 */
public final class PreloadGate {

    private static final Logger LOG = LoggerFactory.getLogger(PreloadGate.class);

    private static final long NO_CHECKPOINT = Long.MAX_VALUE;

    private enum Phase {
        LOADING,
        LOADED,
        OPEN
    }

    private final CheckedSpec spec;
    private final RestartGuard guard;
    private final KeyedBackend backend;

    /** Set while a key group loads; to false in a savepoint that the job goes on from. */
    private final ValueState<Boolean> unfinished;

    private final List<Key> groupKeys;
    private final BitSet loadingGroups = new BitSet();
    private final Counter rows;
    private final boolean checkpointing;
    private Phase phase = Phase.OPEN;
    private long firstCheckpointWhenLoaded = NO_CHECKPOINT;

    public PreloadGate(
            CheckedSpec spec, Subtask<?> subtask, RestartGuard guard, MetricGroup metrics) {
        this.spec = spec;
        this.guard = guard;
        this.backend = subtask.backend();
        this.unfinished =
                backend.context().getState(new ValueStateDescriptor<>("preloading", Types.BOOLEAN));
        this.groupKeys = backend.groupKeys();
        this.rows = metrics.counter("rowsPreloaded");
        this.checkpointing = JobSettings.isCheckpointing(subtask.jobConfiguration());
        metrics.gauge("preloading", () -> isOpen() ? 0 : 1);
    }

    /** Says what a preload means for columns that accumulate. */
    public static void warnOfReplays(CheckedSpec spec, long rowsLoaded) {
        List<String> accumulating =
                spec.columns().stream()
                        .filter(column -> column.mergesBy(Strategy::accumulates))
                        .map(Column::name)
                        .toList();
        if (rowsLoaded > 0 && !accumulating.isEmpty()) {
            LOG.warn(
                    "Rows were preloaded, and the columns {} add all of this job's input to them."
                            + " To rebuild the table from replayed input, set 'merge.preload' = 'never'.",
                    accumulating);
        }
    }

    /** Restored key groups load only if they were still loading; so state is never replaced. */
    public void start(boolean preloads, boolean restored) throws IOException {
        for (int group = 0; group < groupKeys.size(); group++) {
            backend.select(groupKeys.get(group));
            if (!preloads) {
                unfinished.clear();
            } else if (!restored || unfinished.value() != null) {
                if (Boolean.FALSE.equals(unfinished.value())) {
                    guard.refuseSavepointOfPreload();
                }
                unfinished.update(true);
                loadingGroups.set(group);
                phase = Phase.LOADING;
            }
        }
    }

    public boolean isOpen() {
        return phase == Phase.OPEN;
    }

    /** Whether all rows are in state, so that events can be folded. */
    public boolean isLoaded() {
        return phase != Phase.LOADING;
    }

    /** Whether a preloaded row with this key is to be stored. */
    public boolean admits(Key key) {
        boolean admitted = loadingGroups.get(backend.groupOf(key));
        if (admitted) {
            rows.inc();
        }
        return admitted;
    }

    public void scanEnded() throws IOException {
        if (phase == Phase.LOADING) {
            LOG.info("Preloaded {} rows in this subtask.", rows.getCount());
            warnOfReplays(spec, rows.getCount());
            loadingGroups.stream().mapToObj(groupKeys::get).forEach(this::markFinished);
            loadingGroups.clear();
            phase = Phase.LOADED;
            if (!checkpointing) {
                openEarly();
            }
        }
    }

    public void snapshot(long id, Driver.Snapshot kind) throws IOException {
        for (int group : loadingGroups.stream().toArray()) {
            backend.select(groupKeys.get(group));
            unfinished.update(kind != Driver.Snapshot.SAVEPOINT);
        }
        // A job does not recover from a savepoint, and emits nothing after one that stops it.
        if (phase == Phase.LOADED && kind == Driver.Snapshot.CHECKPOINT) {
            firstCheckpointWhenLoaded = Math.min(firstCheckpointWhenLoaded, id);
        }
    }

    /** Takes a checkpoint that has completed, and says whether it is the one that was awaited. */
    public boolean opensWith(long checkpointId) {
        boolean opens = phase == Phase.LOADED && checkpointId >= firstCheckpointWhenLoaded;
        if (opens) {
            phase = Phase.OPEN;
        }
        return opens;
    }

    /** For when no checkpoint will come, as at the end of all input. */
    public void openEarly() throws IOException {
        if (phase != Phase.OPEN) {
            guard.beforeEarlyWrite();
            phase = Phase.OPEN;
        }
    }

    public void logProgress() {
        if (phase == Phase.LOADING) {
            LOG.info("Preloading: {} rows so far in this subtask. Events wait.", rows.getCount());
        } else if (phase == Phase.LOADED) {
            LOG.info("The preload is complete. Output waits until a checkpoint holds it.");
        }
    }

    private void markFinished(Key groupKey) {
        backend.select(groupKey);
        unfinished.clear();
    }
}
