package io.flinkmerge.internal.database;

import io.flinkmerge.internal.database.Draft.Fate;
import io.flinkmerge.internal.fold.TargetRows;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.processor.KeyRun;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventReader;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.table.data.RowData;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/** Gathers steps into short transactions, and accounts for each once it is committed. */
public final class TableWriter {

    /** At the end, parked steps wait at least this long for another writer to cure them. */
    private static final long PATIENCE_MILLIS = 3000;

    private static final long PAUSE_MILLIS = 250;

    private final DatabaseSession session;
    private final Draft draft;
    private final Journal journal;
    private final Reports reports;
    private final TargetRows targetRows;
    private final StepFold fold;
    private final RowWrites writes;
    private final Function<RowData, Event> encoder;
    private final BatchLimit limit;
    private final List<Step> batch = new ArrayList<>();

    private final Set<Key> parked = new LinkedHashSet<>();
    private final List<Key> forgotten = new ArrayList<>();

    private boolean combinesSteps;

    private long unparked;
    private boolean reportsRejects = true;

    public TableWriter(
            DatabaseSession session,
            int batchSize,
            Folding folding,
            KeyRun runs,
            Draft draft,
            Journal journal,
            ClassLoader classLoader) {
        this.session = session;
        this.limit = new BatchLimit(batchSize);
        this.draft = draft;
        this.journal = journal;
        this.reports = folding.reports();
        this.targetRows = folding.fold().targetRows();
        this.fold = new StepFold(folding, runs, classLoader);
        this.writes = new RowWrites(folding);
        this.encoder = EventReader.ofWrittenColumns().open(folding.layout().spec(), classLoader);
    }

    /** Takes the next step, and may write the batch. */
    public void add(Step step) throws IOException {
        // What a retry releases must not depend on where batches end, or a replay would differ.
        if (step.isRetry() && limit.hasStepOf(step.key())) {
            flush();
        }
        if (!journal.admits(step)) {
            reports.skip(step.first(), "was applied by an earlier job");
            return;
        }
        batch.add(step);
        if (limit.isReachedWith(step)) {
            flush();
        }
    }

    /** Says that the key has no more steps, so that its memory can go once they are written. */
    public void forget(Key key) {
        if (targetRows.keepsVersions()) {
            forgotten.add(key);
        }
    }

    /** Whether the table, as last seen, lets steps of different keys change places. */
    boolean ignoresOrderOfKeys() {
        return combinesSteps;
    }

    /** Writes the batch in one transaction. */
    void flush() throws IOException {
        if (batch.isEmpty() && !journal.hasNews()) {
            return;
        }
        LockedRows.Cost cost = session.transact(this::write);
        journal.committed();
        limit.follow(cost, combinesSteps);
        batch.clear();
        for (Key key : forgotten) {
            if (!draft.isParked(key)) {
                draft.setRow(key, null);
            }
        }
        forgotten.clear();
        draft.commit().forEach(this::account);
    }

    /** Writes everything, and tries parked steps again for as long as that cures any. */
    public void writeAll() throws IOException {
        flush();
        for (long waited = 0; !parked.isEmpty(); ) {
            long before = unparked;
            long lastChanceUpTo = waited >= PATIENCE_MILLIS ? Long.MAX_VALUE : Step.NO_LAST_CHANCE;
            for (Key key : takeParked()) {
                add(Step.retry(key, Step.UNLOGGED, lastChanceUpTo));
            }
            flush();
            if (unparked > before) {
                waited = 0;
            } else if (!parked.isEmpty()) {
                Pauses.sleep(PAUSE_MILLIS);
                waited += PAUSE_MILLIS;
            }
        }
    }

    /**
     * Does to the memory what a step did when an earlier attempt applied it, and reports its
     * rejects again.
     */
    void replay(Step logged) throws IOException {
        for (Step step : lineUp(List.of(logged))) {
            Notes.Note note = journal.noteOf(step);
            if (draft.isParked(step.key()) || (note != null && note.parked())) {
                draft.park(step);
                continue;
            }
            byte[] before =
                    step.key().isWhole() && !fold.reloads(step) ? draft.row(step.key()) : null;
            byte[] after = fold.replay(before, step, note != null && !note.applied());
            if (note == null && !targetRows.isPresent(before)) {
                after = targetRows.unlessPartial(after);
            }
            byte[] kept = after == null || targetRows.isAllInTarget(after) ? null : after;
            if (kept != before) {
                draft.setRow(step.key(), kept);
            }
            if (note != null && reportsRejects) {
                reports.record(step.first(), before, note.result());
            }
        }
        draft.commit().forEach(this::account);
    }

    /** The keys that have had a step parked since the last call. */
    List<Key> takeParked() {
        List<Key> keys = List.copyOf(parked);
        parked.clear();
        return keys;
    }

    void noteParked(Collection<Key> keys) {
        parked.addAll(keys);
    }

    /** For when nothing may be emitted any more. The ledger keeps the rejects for a restore. */
    void stopEmitting() {
        reportsRejects = !reports.emitsRejects();
    }

    private LockedRows.Cost write(Transaction transaction) throws IOException {
        if (journal.wasCommitted(transaction)) {
            return new LockedRows.Cost(0, 0);
        }
        combinesSteps = transaction.showsOnlyFinalRows();
        draft.undoTo(0);
        LockedRows rows = new LockedRows(transaction, draft, fold, writes, targetRows, encoder);
        rows.apply(lineUp(batch));
        journal.write(transaction, draft.fates());
        return rows.cost();
    }

    /** Parks the steps of parked keys, and puts those that a retry releases in its place. */
    private List<Step> lineUp(List<Step> steps) throws IOException {
        List<Step> ready = new ArrayList<>(steps.size());
        for (Step step : steps) {
            if (step.isRetry()) {
                draft.unpark(step.key()).forEach(each -> ready.add(each.in(step)));
            } else if (draft.isParked(step.key())) {
                draft.park(step);
            } else {
                ready.add(step);
            }
        }
        return ready;
    }

    private void account(Fate fate) {
        KeyRun.Result folded = fate.folded();
        if (folded == null) {
            parked.add(fate.step().key());
            return;
        }
        unparked++;
        if (reportsRejects) {
            folded.events().forEach(each -> each.reportTo(reports));
        }
        if (fate.write() != null) {
            reports.countRow(
                    fate.write() != RowWrite.Kind.INSERT, fate.write() != RowWrite.Kind.DELETE);
        }
    }
}
