package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.Pages;
import io.flinkmerge.internal.loading.ReloadEvents;
import io.flinkmerge.internal.outbox.Changelog;
import io.flinkmerge.internal.outbox.KeyOutbox;
import io.flinkmerge.internal.pipeline.RestartGuard;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.KeyRun;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.processor.Retention;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.state.StoredRowSerializer;
import io.flinkmerge.internal.store.RowHandle;
import io.flinkmerge.internal.store.StateHandle;

import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.List;

import static java.util.Objects.requireNonNull;

/** Keeps one row in memory at a time, and emits its change when its key ends. */
final class BatchToChangelog implements BatchMerge {

    private final Folding folding;
    private final RestartGuard guard;
    private final KeyOutbox outbox;
    private final KeyProcessor processor;
    private final KeyRun runs;
    private final ReloadEvents reloads;
    private final ChangeEvents changeEvents;
    private final Pages pages = Pages.onHeap();
    private final boolean actsOnUnmatchedRows;
    private @Nullable RowHandle row;
    private boolean hasRetractions;

    <T> BatchToChangelog(MergePlan<T> plan, Subtask<T> subtask, RestartGuard guard)
            throws Exception {
        RowLayout layout = new RowLayout(plan.spec);
        ClassLoader classLoader = subtask.context().getUserCodeClassLoader();
        this.guard = guard;
        this.folding =
                plan.openFolding(
                        layout,
                        new StoredRowSerializer(layout.layout()),
                        Retention.NEVER,
                        subtask,
                        key -> pages,
                        null);
        this.outbox =
                new KeyOutbox(
                        new Changelog(layout, plan.output, classLoader, subtask::emit, false));
        this.processor =
                new KeyProcessor(folding, subtask.time()::getCurrentProcessingTime, outbox);
        this.runs = new KeyRun(folding, true);
        this.reloads = new ReloadEvents(folding, classLoader);
        this.changeEvents = layout.changeEvents();
        this.actsOnUnmatchedRows = plan.spec.actsOnUnmatchedRows();
    }

    @Override
    public void apply(List<Event> events, @Nullable Event loaded) throws IOException {
        Event first = events.isEmpty() ? requireNonNull(loaded) : events.get(0);
        if (row == null) {
            row =
                    new StateHandle(
                            first.key(),
                            loaded == null ? null : processor.initialRow(loaded),
                            ignored -> {});
        }
        if (reloads.asksForReload(first)) {
            Event readBack = reloads.readBack(row.get());
            row.set(readBack == null ? null : processor.initialRow(readBack));
            if (reloads.isBare(first)) {
                reports().skip(first, "reloads the key");
                return;
            }
        }
        StoredRow stored = row.get();
        byte[] before = stored == null ? null : stored.cells();
        KeyRun.Result result = runs.apply(before, events, actsOnUnmatchedRows ? loaded : null);
        for (KeyRun.Folded each : result.events()) {
            each.reportTo(reports());
            hasRetractions |= each.event().kind() != RowKind.INSERT;
        }
        if (result.row() != before) {
            processor.replace(row, first, before, result.row());
        }
    }

    @Override
    public void endKey() throws IOException {
        if (row != null) {
            if (hasRetractions) {
                processor.process(
                        row,
                        changeEvents.settlement(row.key(), Long.MAX_VALUE),
                        Tasks.NO_TIMESTAMP);
                pages.clear();
            }
            guard.beforeEarlyWrite();
            outbox.endKey();
        }
        row = null;
        hasRetractions = false;
    }

    @Override
    public void finish() {}

    @Override
    public Reports reports() {
        return folding.reports();
    }

    @Override
    public void close() {}
}
