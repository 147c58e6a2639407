package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.database.DatabaseSession;
import io.flinkmerge.internal.database.DatabaseTarget;
import io.flinkmerge.internal.database.Draft;
import io.flinkmerge.internal.database.HeapMemory;
import io.flinkmerge.internal.database.Journal;
import io.flinkmerge.internal.database.Step;
import io.flinkmerge.internal.database.TableWriter;
import io.flinkmerge.internal.flink.Subtask;
import io.flinkmerge.internal.pipeline.RestartGuard;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyRun;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.processor.Retention;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.state.StoredRowSerializer;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Hands a batch job's events to a {@link TableWriter}, with all that keys remember on the heap. */
final class BatchToDatabase implements BatchMerge {

    private final DatabaseTarget target;
    private final RestartGuard guard;
    private final Folding folding;
    private final DatabaseSession session;
    private final TableWriter writer;
    private final ChangeEvents changeEvents;
    private final boolean actsOnUnmatchedRows;
    private final boolean sorted;
    private final Set<Key> retracted = new LinkedHashSet<>();
    private @Nullable Key key;

    BatchToDatabase(
            MergePlan<?> plan, DatabaseTarget target, Subtask<?> subtask, RestartGuard guard)
            throws Exception {
        guard.checkOwnRestart();
        RowLayout layout = new RowLayout(plan.spec);
        ClassLoader classLoader = subtask.context().getUserCodeClassLoader();
        Draft draft = new Draft(new HeapMemory());
        this.target = target;
        this.guard = guard;
        this.folding =
                plan.openFolding(
                        layout,
                        new StoredRowSerializer(layout.layout()),
                        Retention.NEVER,
                        subtask,
                        draft::pages,
                        null);
        this.session = target.open(classLoader);
        this.writer =
                new TableWriter(
                        session,
                        target.batchSize(),
                        folding,
                        new KeyRun(folding, true),
                        draft,
                        Journal.NONE,
                        classLoader);
        this.changeEvents = layout.changeEvents();
        this.actsOnUnmatchedRows = plan.spec.actsOnUnmatchedRows();
        this.sorted = plan.needsSorting();
    }

    @Override
    public void apply(List<Event> events, @Nullable Event loaded) throws IOException {
        if (target.delivery() != DatabaseTarget.Delivery.ALL_OR_NOTHING) {
            guard.beforeEarlyWrite();
        }
        Step step = Step.of(events, actsOnUnmatchedRows ? loaded : null);
        key = step.key();
        if (events.stream().anyMatch(changeEvents::isRetraction)) {
            retracted.add(key);
        }
        writer.add(step);
    }

    @Override
    public void endKey() throws IOException {
        if (sorted && key != null) {
            settle();
            writer.forget(key);
        }
    }

    @Override
    public void finish() throws IOException {
        settle();
        writer.writeAll();
        guard.beforeEarlyWrite();
        session.finish();
    }

    @Override
    public Reports reports() {
        return folding.reports();
    }

    @Override
    public void close() {
        session.close();
    }

    private void settle() throws IOException {
        for (Key open : retracted) {
            writer.add(Step.of(changeEvents.settlement(open, Long.MAX_VALUE)));
        }
        retracted.clear();
    }
}
