package io.flinkmerge.internal.database;

import io.flinkmerge.internal.database.DatabaseTarget.Delivery;
import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.pipeline.Fence;
import io.flinkmerge.internal.pipeline.Pacer;
import io.flinkmerge.internal.pipeline.Receiver;
import io.flinkmerge.internal.pipeline.Stage;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyRun;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.api.common.functions.RuntimeContext;
import org.apache.flink.configuration.CheckpointingOptions;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

import static java.util.Objects.requireNonNull;

/**
 * The end of the streaming pipeline for a database. It logs events, and hands them to the {@link
 * TableWriter} when a completed checkpoint holds them. So the table never gets an event that a
 * restore would not know, and the ledger tells a restore which of them it has.
 *
 * <p>Without checkpoints, and under at-least-once delivery, events are due as they come.
 */
public final class TableStage implements Stage, Receiver {

    /** Without checkpoints, parked steps are tried again this often. */
    private static final long RETRY_MILLIS = 2000;

    /**
     * A snapshot: the end of the log, how far each key group had come, and whether it is the last.
     */
    @SuppressWarnings("ArrayRecordComponent")
    private record Snapshot(long last, long[] done, boolean stops, boolean ends) {}

    private final DatabaseTarget target;
    private final Job job;
    private final Folding folding;
    private final Subtask<?> subtask;
    private final Fence fence;
    private final Pacer pacer;
    private final KeyedMemory memory;
    private final Draft draft;
    private final ChangeEvents changeEvents;
    private final DatabaseSession session;
    private final EventLog log;

    private final NavigableMap<Long, Snapshot> snapshots = new TreeMap<>();
    private final boolean checkpointing;
    private final boolean waitsForCheckpoints;
    private Journal journal = Journal.NONE;
    private @Nullable TableWriter writer;
    private @Nullable EarlierState earlier;

    private long dueUpTo;
    private long flushAt = Long.MAX_VALUE;

    private long retryAt;

    private boolean ended;
    private boolean finished;

    public TableStage(
            DatabaseTarget target,
            Job job,
            Folding folding,
            Subtask<?> subtask,
            Fence fence,
            Pacer pacer,
            KeyedMemory memory,
            Draft draft)
            throws Exception {
        RuntimeContext context = subtask.context();
        this.target = target;
        this.job = job;

        this.folding = folding;
        this.subtask = subtask;
        this.fence = fence;
        this.pacer = pacer;
        this.memory = memory;
        this.draft = draft;
        this.changeEvents = folding.layout().changeEvents();
        this.log = new EventLog(folding.layout(), subtask.backend());

        this.checkpointing = fence.checkpointsFollow();
        this.waitsForCheckpoints = checkpointing && target.delivery() == Delivery.EXACTLY_ONCE;
        this.session = target.open(context.getUserCodeClassLoader());
    }

    /**
     * Claims the ledger, and takes up what state holds.
     *
     * @param restored null if the job starts without state
     */
    public void open(@Nullable EarlierState restored) throws Exception {
        try {
            claim(restored);
        } catch (Exception e) {
            session.close();
            throw e;
        }
    }

    /** How many events wait. */
    public long count() {
        return log.count();
    }

    @Override
    public void accept(Event event, long timestamp) throws Exception {
        // Format 2 sent a settlement without its key's columns.
        log.add(
                changeEvents.isSettlement(event)
                        ? changeEvents.settlement(event.key(), changeEvents.noteOf(event).own())
                        : event);
        if (!waitsForCheckpoints) {
            dueUpTo = log.last();
            writeOne();
        }
    }

    @Override
    public List<Pacer.Backlog> backlogs() {
        return List.of(this::writeOne, () -> earlier != null && earlier.dropOneRow());
    }

    /** The writer's timers go by the pacer's ticks, at each of which the watermark is passed. */
    @Override
    public long pass(long watermark) throws Exception {
        long now = pacer.now();
        if (finished) {
            return watermark;
        }
        if (now >= flushAt) {
            flush();
        }
        if (!checkpointing && now >= retryAt) {
            retryAt = now + RETRY_MILLIS;
            logRetries();
            dueUpTo = log.last();
        }
        journal.showLife(now);
        return watermark;
    }

    @Override
    public void drain() throws Exception {
        flush();
        if (!ended) {
            logRetries();
        } else if (dueUpTo == Long.MAX_VALUE) {
            finish();
        }
    }

    @Override
    public void snapshot(long id, Driver.Snapshot kind) throws Exception {
        long[] done = log.snapshot();
        // A job does not recover from a savepoint, unless it goes on from one that stopped it.
        if (kind != Driver.Snapshot.SAVEPOINT) {
            snapshots.put(id, new Snapshot(log.last(), done, kind == Driver.Snapshot.STOP, ended));
        }
        finished |= kind == Driver.Snapshot.STOP && !ended;
    }

    @Override
    public void checkpointCompleted(long id) throws Exception {
        Map.Entry<Long, Snapshot> latest = snapshots.floorEntry(id);
        if (latest == null) {
            return;
        }
        Snapshot snapshot = latest.getValue();
        snapshots.headMap(id, true).clear();
        dueUpTo = Math.max(dueUpTo, snapshot.last());
        journal.checkpointHolds(snapshot.done());
        if (snapshot.stops() || (snapshot.ends() && !finished)) {
            // No timer fires after this.
            writer().stopEmitting();
            while (writeOne()) {
                journal.showLife(pacer.now());
            }
            if (snapshot.ends() && !finished) {
                finish();
            }
        }
    }

    /**
     * Nothing can be emitted after the end of input. So if the rejects are read, the last events
     * cannot wait for the last checkpoint, and the ledger refuses a restart from before them.
     */
    @Override
    public void endInput() {
        ended = true;
        boolean checkpointFollows =
                waitsForCheckpoints
                        && subtask.jobConfiguration()
                                .get(CheckpointingOptions.ENABLE_CHECKPOINTS_AFTER_TASKS_FINISH);
        if (!checkpointFollows || folding.reports().emitsRejects()) {
            dueUpTo = Long.MAX_VALUE;
        }
    }

    @Override
    public void close() {
        session.close();
    }

    private void claim(@Nullable EarlierState restored) throws Exception {
        SavedWriter saved =
                new SavedWriter(subtask.backend(), folding.layout(), job, fence.followsStop());

        if (restored != null && saved.mayBeBehindUnnoticed()) {
            restored.checkTableIsNotAhead(session);
        }
        if (target.delivery() == Delivery.EXACTLY_ONCE) {
            journal = saved.claim(session, log, checkpointing);
        }
        saved.update();
        ClassLoader classLoader = subtask.context().getUserCodeClassLoader();
        writer =
                new TableWriter(
                        session,
                        target.batchSize(),
                        folding,
                        new KeyRun(folding, false),
                        draft,
                        journal,
                        classLoader);
        writer.noteParked(memory.parkedKeys());
        dueUpTo = log.last();
        log.startAttempt();
        earlier = restored;
        if (restored != null && !saved.exists()) {
            restored.moveTo(log, fence.followsStop());
            dueUpTo = waitsForCheckpoints ? dueUpTo : log.last();
        }
    }

    private boolean writeOne() throws Exception {
        Event event = log.poll(dueUpTo, writer().ignoresOrderOfKeys());
        if (event == null) {
            // More events may be due at any moment, unless they wait for a checkpoint.
            if (waitsForCheckpoints || finished) {
                flush();
            }
            return false;
        }

        Step step =
                changeEvents.isBlank(event)
                        ? Step.retry(event.key(), event.sequence(), event.time())
                        : Step.of(event);
        if (journal.hasApplied(event)) {
            writer().replay(step);
        } else {
            writer().add(step);
        }
        if (flushAt == Long.MAX_VALUE && !target.batchDelay().isZero()) {
            flushAt = pacer.now() + target.batchDelay().toMillis();
        }
        return true;
    }

    private void flush() throws IOException {
        flushAt = Long.MAX_VALUE;
        writer().flush();
    }

    /** A retry is a blank event, so that it has a position like any other. */
    private void logRetries() throws Exception {
        for (Key key : writer().takeParked()) {
            log.add(changeEvents.blank(key).withTime(log.done(subtask.backend().groupOf(key))));
        }
    }

    private void finish() throws IOException {
        finished = true;
        writer().writeAll();
        journal.finish();
        writer().flush();
        session.finish();
    }

    private TableWriter writer() {
        return requireNonNull(writer);
    }
}
