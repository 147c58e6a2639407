package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.inbox.RecordTimestamps;
import io.flinkmerge.internal.outbox.PacedOutbox;
import io.flinkmerge.internal.pipeline.Fence;
import io.flinkmerge.internal.pipeline.Pacer;
import io.flinkmerge.internal.pipeline.Receiver;
import io.flinkmerge.internal.pipeline.Stage;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.store.RowHandle;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import static java.util.Objects.requireNonNull;

/**
 * Gives the processor the rows that state lacks, by reading them from the target.
 *
 * <p>A key's events wait on the heap for its lookup, while other keys go on. When too many wait,
 * the task blocks. A checkpoint waits for them all, so they need no state.
 */
public final class Lookups implements Stage, Receiver {

    private static final long MAX_WAITING_BYTES = 16 << 20;

    /** The events that wait for one lookup, and the watermark that was ahead of them. */
    private record Miss(List<Event> events, long watermark) {}

    private final Map<Key, Miss> misses = new LinkedHashMap<>();
    private final KeyProcessor processor;
    private final Reports reports;
    private final ChangeEvents changeEvents;
    private final PacedOutbox outbox;
    private final Fence fence;
    private final Pacer pacer;
    private final LookupPool pool;
    private final KnownKeys known;
    private final ReloadEvents reloadEvents;
    private final PendingReloads reloads;
    private boolean ended;
    private long watermark = Long.MIN_VALUE;
    private int waiting;
    private long waitingBytes;

    /** The key whose answer is being applied. It is known although it may have no row. */
    private @Nullable Key answered;

    public Lookups(
            Folding folding,
            TargetLookup<?, ?> target,
            KeyedBackend backend,
            Fence fence,
            Pacer pacer,
            KnownKeys known,
            KeyProcessor processor,
            PacedOutbox outbox)
            throws Exception {
        this.processor = processor;
        this.reports = folding.reports();
        this.changeEvents = folding.layout().changeEvents();
        this.outbox = outbox;
        this.fence = fence;
        this.pacer = pacer;
        this.known = known;
        this.pool = new LookupPool(folding.layout().spec(), target, backend.context());
        this.reloadEvents = new ReloadEvents(folding, backend.context().getUserCodeClassLoader());
        this.reloads = new PendingReloads(folding.layout(), backend);
    }

    /** How many events wait for a lookup or a reload. */
    public long count() {
        return waiting + reloads.count();
    }

    @Override
    public void accept(Event event, long timestamp) throws Exception {
        route(event, timestamp);
        makeRoom();
        wakeForAnswers();
    }

    @Override
    public List<Pacer.Backlog> backlogs() {
        return List.of(
                this::takeAnswer, this::resumeReload, known::expireOne, known::forgetOneDelete);
    }

    @Override
    public void drain() throws Exception {
        while (awaitsAnswers()) {
            apply(pool.await());
        }
    }

    @Override
    public void endInput() {
        ended = true;
    }

    @Override
    public long pass(long next) {
        wakeForAnswers();
        watermark = next;
        long oldest = misses.isEmpty() ? next : misses.values().iterator().next().watermark();
        return Math.min(oldest, reloads.oldestWatermark());
    }

    @Override
    public void close() {
        pool.close();
    }

    private boolean awaitsAnswers() {
        return !misses.isEmpty();
    }

    private void wakeForAnswers() {
        if (awaitsAnswers()) {
            pacer.wakeSoon();
        }
    }

    /** Whether the event asks for nothing but a reload. If so, it is counted here. */
    private boolean endsWithReload(Event event) {
        boolean isBare = reloadEvents.isBare(event);
        if (isBare) {
            reports.skip(event, "reloads the key");
        }
        return isBare;
    }

    private void route(Event event, long timestamp) throws Exception {
        Key key = event.key();
        Miss miss = misses.isEmpty() ? null : misses.get(key);
        if (reloads.has(key)) {
            reloads.add(RecordTimestamps.attach(event, timestamp));
        } else if (miss != null) {
            enqueue(miss, event, timestamp);
        } else if (!reloadEvents.asksForReload(event)) {
            processOrLookUp(event, timestamp);
        } else if (!forget(key)) {
            reloads.open(key, fence.now(), watermark);
            reloads.add(RecordTimestamps.attach(event, timestamp));
        } else if (!endsWithReload(event)) {
            processOrLookUp(event, timestamp);
        }
    }

    private void processOrLookUp(Event event, long timestamp) throws IOException {
        Key key = event.key();
        RowHandle row = known.read(key);
        if (row.get() == null
                && !key.equals(answered)
                && key.isWhole()
                && (!changeEvents.isSettlement(event) || changeEvents.isExpiry(event))) {
            Long deletedAt = known.deletedAt(key);
            if (deletedAt == null) {
                Miss miss = new Miss(new ArrayList<>(1), watermark);
                misses.put(key, miss);
                enqueue(miss, event, timestamp);
                pool.request(event);
                return;
            }
            // A restored job forgets a delete without repeating it, so it must stay the last write.
            if (fence.mayBeSaved(deletedAt)) {
                outbox.protect(key);
                known.noteDelete(key);
            }
        }
        processor.process(row, event, timestamp);
    }

    /** Takes an answer that has come, and waits for more while too much is pending. */
    private void makeRoom() throws Exception {
        LookupPool.Answer answer = awaitsAnswers() ? pool.poll() : null;
        if (answer != null) {
            apply(answer);
        }
        while (pool.isFull()
                || waiting >= LookupPool.MAX_PENDING
                || waitingBytes > MAX_WAITING_BYTES) {
            apply(pool.await());
        }
    }

    private void enqueue(Miss miss, Event event, long timestamp) {
        miss.events().add(RecordTimestamps.attach(event, timestamp));
        waiting++;
        waitingBytes += event.cells().length;
    }

    private boolean takeAnswer() throws Exception {
        LookupPool.Answer answer = ended && awaitsAnswers() ? pool.await() : pool.poll();
        if (answer == null) {
            pool.check();
            return false;
        }
        apply(answer);
        return true;
    }

    private void apply(LookupPool.Answer answer) throws Exception {
        Key key = answer.key();
        Miss miss = requireNonNull(misses.remove(key));
        outbox.protect(key);
        if (answer.row() != null) {
            known.put(key, processor.initialRow(answer.row()));
        }
        answered = key;
        for (int i = 0; i < miss.events().size(); i++) {
            Event event = miss.events().get(i);
            waiting--;
            waitingBytes -= event.cells().length;
            // The first event has had its reload, if it asked for one.
            if (i == 0) {
                processOrLookUp(event, RecordTimestamps.of(event));
            } else {
                route(event, RecordTimestamps.of(event));
            }
        }
        answered = null;
        reloads.resume(key);
    }

    /** Forgets a key for a reload, unless that has to wait. */
    private boolean forget(Key key) throws IOException {
        if (known.forgetIfShown(key)) {
            answered = null;
            return true;
        }
        if (fence.checkpointsFollow()) {
            return false;
        }
        // No checkpoint will say when the target shows the key's last write.
        RowHandle row = known.read(key);
        Event readBack = reloadEvents.readBack(row.get());
        row.set(readBack == null ? null : processor.initialRow(readBack));
        return true;
    }

    private boolean resumeReload() throws Exception {
        Event event =
                reloads.peek(fence.checkpointsFollow() ? fence.shownBefore() : Long.MAX_VALUE);
        if (event == null) {
            return false;
        }
        boolean asksForReload = reloadEvents.asksForReload(event);
        if (asksForReload && !forget(event.key())) {
            reloads.postpone(fence.now());
            return true;
        }
        reloads.take();
        if (!asksForReload || !endsWithReload(event)) {
            processOrLookUp(event, RecordTimestamps.of(event));
        }
        if (!misses.containsKey(event.key())) {
            reloads.resume(event.key());
        }
        makeRoom();
        return true;
    }
}
