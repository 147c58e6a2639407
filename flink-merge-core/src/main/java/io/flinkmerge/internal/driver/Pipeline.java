package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.database.DatabaseTarget;
import io.flinkmerge.internal.database.Draft;
import io.flinkmerge.internal.database.EarlierState;
import io.flinkmerge.internal.database.KeyedMemory;
import io.flinkmerge.internal.database.SavedWriter;
import io.flinkmerge.internal.database.TableStage;
import io.flinkmerge.internal.flink.Driver;
import io.flinkmerge.internal.flink.KeyQueue;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.Expiry;
import io.flinkmerge.internal.fold.Pages;
import io.flinkmerge.internal.inbox.EventBatcher;
import io.flinkmerge.internal.inbox.ExpiryQueue;
import io.flinkmerge.internal.inbox.Inbox;
import io.flinkmerge.internal.inbox.InputWatermarks;
import io.flinkmerge.internal.inbox.Preload;
import io.flinkmerge.internal.inbox.RetractionWait;
import io.flinkmerge.internal.inbox.Retractions;
import io.flinkmerge.internal.inbox.StallWatch;
import io.flinkmerge.internal.inbox.WaitingEvents;
import io.flinkmerge.internal.loading.KnownKeys;
import io.flinkmerge.internal.loading.Lookups;
import io.flinkmerge.internal.loading.PendingReloads;
import io.flinkmerge.internal.loading.TargetLookup;
import io.flinkmerge.internal.outbox.Changelog;
import io.flinkmerge.internal.outbox.DeferredChanges;
import io.flinkmerge.internal.outbox.Outbox;
import io.flinkmerge.internal.outbox.PacedOutbox;
import io.flinkmerge.internal.pipeline.Fence;
import io.flinkmerge.internal.pipeline.Pacer;
import io.flinkmerge.internal.pipeline.Receiver;
import io.flinkmerge.internal.pipeline.RestartGuard;
import io.flinkmerge.internal.pipeline.Stage;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.processor.Retention;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.HeapBudget;
import io.flinkmerge.internal.store.RowStore;
import io.flinkmerge.internal.store.StatePages;

import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.metrics.MetricGroup;

import org.jspecify.annotations.Nullable;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.function.Function;
import java.util.function.LongSupplier;

/**
 * Builds the stages of one streaming subtask, from the last to the first.
 *
 * <pre>
 * Inbox > Retractions > EventBatcher > Lookups > KeyProcessor > PacedOutbox > Changelog
 *                     > TableStage > TableWriter, for a database
 * </pre>
 */
final class Pipeline {

    /** A stage may take this part of a checkpoint's timeout to drain. The rest follows it. */
    private static final int DRAIN_SHARE_OF_TIMEOUT = 4;

    /** In the order in which events pass them. */
    final Deque<Stage> stages = new ArrayDeque<>();

    final Fence fence;
    final Preload preload;
    final Inbox inbox;

    /** Takes the rows of the preload. A database gives its rows itself, under their locks. */
    Receiver preloadedRows = (row, timestamp) -> {};

    private final Subtask<?> subtask;
    private final KeyedBackend backend;
    private final RowLayout layout;
    private final StoredRowSerializer serializer;
    private final Retention retention;
    private final RowStore rows;
    private final HeapBudget budget;
    private final Pacer pacer;
    private final DeferredChanges deferred;
    private final Expiry.@Nullable Alarms alarms;
    private final boolean restored;
    private final long drainMillis;
    private LongSupplier emittedBefore = () -> Long.MAX_VALUE;
    private LongSupplier eventsHeld = () -> 0;

    <T> Pipeline(MergePlan<T> plan, Subtask<T> subtask, InputWatermarks watermarks, Pacer pacer)
            throws Exception {
        CheckedSpec spec = plan.spec;
        RestartGuard guard = plan.restartGuard(subtask.context(), subtask.restoredFrom());
        long cacheSize = spec.cacheSize().getBytes();
        this.subtask = subtask;
        this.pacer = pacer;
        backend = subtask.backend();
        restored = plan.partitioning.claim(backend);
        drainMillis =
                subtask.jobConfiguration()
                                .get(CheckpointingOptions.CHECKPOINTING_TIMEOUT)
                                .toMillis()
                        / DRAIN_SHARE_OF_TIMEOUT;
        layout = new RowLayout(spec);
        serializer = new StoredRowSerializer(layout.layout());
        retention = Retention.of(spec);
        rows = RowStore.open(subtask, retention.rowState(serializer, 0), serializer, cacheSize);
        budget = new HeapBudget(rows, cacheSize);
        deferred = new DeferredChanges(backend, serializer);
        fence =
                new Fence(
                        spec,
                        subtask,
                        guard,
                        plan.lookup == null ? null : plan.lookup.settlingTime(spec, subtask),
                        restored);
        KeyQueue expiring = spec.expireAfter().isPresent() ? backend.queue("expiry-alarms") : null;
        alarms =
                expiring == null
                        ? null
                        : new Expiry.Alarms(expiring::add, pacer::now, plan.database == null);
        boolean usesScan = plan.preloads() && (plan.database == null || expiring != null);
        preload = add(new Preload(backend, fence, guard, usesScan, restored));

        Receiver merge =
                plan.database == null
                        ? toChangelog(plan, subtask, watermarks)
                        : toDatabase(plan, plan.database);
        RetractionWait wait = new RetractionWait(subtask.context(), pacer::now, restored);
        Retractions retractions = add(new Retractions(layout, backend, wait, drainMillis, merge));
        if (expiring != null) {
            addExpiry(expiring, retractions);
        }
        WaitingEvents waiting = new WaitingEvents(layout, backend, budget);
        if (restored) {
            waiting.restore();
        }
        inbox =
                add(
                        new Inbox(
                                spec,
                                waiting,
                                watermarks,
                                fence,
                                pacer,
                                wait,
                                plan.output.timestamped(),
                                retractions));

        watch(waiting, watermarks);
    }

    void snapshot(long id, Driver.Snapshot kind) throws Exception {
        fence.snapshot(id, kind, emittedBefore.getAsLong());
        for (Stage stage : stages) {
            stage.snapshot(id, kind);
        }
        rows.snapshot(kind);
        budget.rebalance();
    }

    private void addExpiry(KeyQueue expiring, Receiver next) throws Exception {
        ExpiryQueue queue = add(new ExpiryQueue(layout, expiring, fence, pacer::now, next));
        if (restored) {
            queue.cover(rows, serializer);
        }
        Receiver store = preloadedRows;
        preloadedRows =
                (row, timestamp) -> {
                    store.accept(row, timestamp);
                    queue.cover(row.key());
                };
    }

    private <T> Receiver toChangelog(
            MergePlan<T> plan, Subtask<T> typed, InputWatermarks watermarks) throws Exception {
        SavedWriter.checkNone(backend);
        boolean resumed = restored || subtask.context().getTaskInfo().getAttemptNumber() > 0;
        Changelog changelog =
                new Changelog(
                        layout,
                        plan.output,
                        subtask.context().getUserCodeClassLoader(),
                        typed::emit,
                        resumed);
        PacedOutbox.Timing timing =
                new PacedOutbox.Timing(plan.spec.flushInterval().toMillis(), drainMillis);
        PacedOutbox outbox =
                add(new PacedOutbox(deferred, timing, fence, pacer, budget, changelog));
        emittedBefore = outbox::emittedBefore;
        Folding folding = plan.openFolding(layout, serializer, retention, subtask, pages(), alarms);
        Receiver merge =
                plan.lookup == null
                        ? withRowsFromState(folding, outbox)
                        : withLookups(plan, plan.lookup, folding, outbox);
        return add(new EventBatcher(rows, backend, budget, watermarks, subtask.time(), merge));
    }

    private Receiver withRowsFromState(Folding folding, Outbox outbox) throws Exception {
        PendingReloads.checkNone(backend);
        KeyProcessor processor = new KeyProcessor(folding, pacer::now, outbox);
        preloadedRows = (row, timestamp) -> rows.put(row.key(), processor.initialRow(row));
        return (event, timestamp) -> processor.process(rows.read(event.key()), event, timestamp);
    }

    private Receiver withLookups(
            MergePlan<?> plan, TargetLookup<?, ?> target, Folding folding, PacedOutbox outbox)
            throws Exception {
        // It does no harm here if a row expires a tick of the pacer too soon.
        KeyProcessor processor = new KeyProcessor(folding, fence::recent, outbox);
        KnownKeys known = new KnownKeys(folding, backend, rows, fence, processor, outbox);
        preloadedRows = (row, timestamp) -> known.put(row.key(), processor.initialRow(row));
        Lookups lookups =
                add(new Lookups(folding, target, backend, fence, pacer, known, processor, outbox));
        eventsHeld = lookups::count;
        return plan.output.timestamped()
                ? lookups
                : (event, timestamp) -> lookups.accept(event, Tasks.NO_TIMESTAMP);
    }

    private Receiver toDatabase(MergePlan<?> plan, DatabaseTarget target) throws Exception {
        KeyedMemory memory =
                new KeyedMemory(layout, serializer, retention, backend, rows, pages(), pacer::now);
        Draft draft = new Draft(memory);
        Folding folding =
                plan.openFolding(layout, serializer, retention, subtask, draft::pages, alarms);
        TableStage table =
                add(
                        new TableStage(
                                target, plan.job(), folding, subtask, fence, pacer, memory, draft));
        table.open(restored ? new EarlierState(folding, backend, rows, deferred) : null);
        eventsHeld = table::count;
        return table;
    }

    private void watch(WaitingEvents waiting, InputWatermarks watermarks) {
        MetricGroup metrics = Reports.metricGroup(subtask.context());
        metrics.gauge("eventsWaiting", () -> waiting.count() + eventsHeld.getAsLong());
        metrics.gauge("rowsDeferred", deferred::count);
        metrics.gauge("watermarkLag", () -> watermarks.lag(pacer.now()));
        new StallWatch(subtask.time(), preload, watermarks, inbox).start();
    }

    private Function<Key, Pages> pages() {
        StatePages pages = new StatePages(layout, serializer, subtask.context());
        return key -> pages.of(() -> backend.select(key));
    }

    private <S extends Stage> S add(S stage) {
        stages.addFirst(stage);
        return stage;
    }
}
