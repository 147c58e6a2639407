package io.flinkmerge.internal.database;

import io.flinkmerge.internal.database.Draft.Fate;
import io.flinkmerge.internal.database.Transaction.RefusedException;
import io.flinkmerge.internal.fold.TargetRows;
import io.flinkmerge.internal.processor.KeyRun;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.Key;

import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Deque;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

import static java.util.Objects.requireNonNull;

/**
 * Applies steps in one transaction, as if each had locked its row, folded and written in its turn.
 *
 * <p>They go in waves: one statement locks and reads a row for each key, and a few write them all.
 * A key's next step waits for the next wave, unless no one could tell. If a wave is refused, or its
 * order could show, the steps are halved in the order in which they came, down to the one at fault.
 */
final class LockedRows {

    /** How many times rows have been locked, and the size of all that were folded. */
    record Cost(int waves, long rowBytes) {}

    /** A key's row in one wave. */
    private static final class Row {
        final Deque<Step> steps = new ArrayDeque<>();
        byte @Nullable [] remembered;
        byte @Nullable [] current;
        boolean exists;
        @Nullable RowWrite write;
    }

    private final Transaction transaction;
    private final Draft draft;
    private final StepFold fold;
    private final RowWrites writes;
    private final TargetRows targetRows;
    private final Function<RowData, Event> encoder;
    private final BitSet watched = new BitSet();
    private RowWrite.@Nullable Kind lastWrite;
    private int waves;
    private long rowBytes;

    LockedRows(
            Transaction transaction,
            Draft draft,
            StepFold fold,
            RowWrites writes,
            TargetRows targetRows,
            Function<RowData, Event> encoder) {
        this.transaction = transaction;
        this.draft = draft;
        this.fold = fold;
        this.writes = writes;
        this.targetRows = targetRows;
        this.encoder = encoder;
        writes.allColumns().stream()
                .filter(column -> !transaction.combinesUpdatesOf(column))
                .forEach(watched::set);
    }

    Cost cost() {
        return new Cost(waves, rowBytes);
    }

    void apply(List<Step> steps) throws IOException {
        RefusedException refused = steps.isEmpty() ? null : attempt(steps, null);
        if (refused != null && steps.size() > 1) {
            apply(steps.subList(0, steps.size() / 2));
            apply(steps.subList(steps.size() / 2, steps.size()));
        } else if (refused != null) {
            refuse(steps.get(0), refused);
        }
    }

    private void refuse(Step step, RefusedException first) throws IOException {
        // A missing row cannot be locked. If another writer has just inserted it, now it can.
        RefusedException refused =
                first.isCurable() && lastWrite == RowWrite.Kind.INSERT
                        ? attempt(List.of(step), null)
                        : first;
        if (refused == null) {
            return;
        }
        transaction.checkAccepts(lastWrite == null ? RowWrite.Kind.UPDATE : lastWrite);
        String why = "the target refused the write: " + refused.getMessage();
        if (refused.isCurable() && step.mayBeParked()) {
            draft.park(step);
        } else if (attempt(List.of(step), why) != null) {
            // Not even what is left of the step can be written, so the table stays as it is.
            KeyRun.Result rejected = fold.reject(draft.row(step.key()), step, why);
            draft.setRow(step.key(), rejected.row());
            draft.add(new Fate(step, rejected, null));
        }
    }

    /**
     * Runs the steps, or leaves no trace of them.
     *
     * @param rejection why they are to be rejected, if they are
     */
    private @Nullable RefusedException attempt(List<Step> steps, @Nullable String rejection)
            throws IOException {
        int mark = draft.mark();
        lastWrite = null;
        RefusedException refused = transaction.attempt(() -> inWaves(steps, rejection));
        if (refused != null) {
            draft.undoTo(mark);
        }
        return refused;
    }

    private void inWaves(List<Step> steps, @Nullable String rejection)
            throws IOException, RefusedException {
        Map<Key, Row> rows = new LinkedHashMap<>();
        for (Step step : steps) {
            if (!step.key().isWhole()) {
                draft.add(
                        new Fate(
                                step,
                                rejection == null
                                        ? fold.apply(null, step)
                                        : fold.reject(null, step, rejection),
                                null));
            } else if (draft.isParked(step.key())) {
                draft.park(step);
            } else {
                rows.computeIfAbsent(step.key(), key -> new Row()).steps.add(step);
            }
        }
        for (List<Row> wave = new ArrayList<>(rows.values());
                !wave.isEmpty();
                wave.removeIf(row -> row.steps.isEmpty())) {
            lock(wave);
            List<RowWrite> batch = new ArrayList<>();
            for (Row row : wave) {
                foldSteps(row, rejection);
                if (row.write != null) {
                    lastWrite = row.write.kind();
                    batch.add(row.write);
                    if (lastWrite == RowWrite.Kind.DELETE
                            && steps.size() > 1
                            && transaction.deletesReachOtherRows()) {
                        throw orderCouldShow();
                    }
                }
            }
            transaction.write(batch);
        }
    }

    private void lock(List<Row> wave) throws IOException, RefusedException {
        waves++;
        BitSet columns = new BitSet();
        List<RowData> keys = new ArrayList<>(wave.size());
        for (Row row : wave) {
            Step next = row.steps.getFirst();
            row.remembered = draft.row(next.key());
            for (Iterator<Step> steps = row.steps.iterator();
                    steps.hasNext() && !columns.equals(writes.allColumns()); ) {
                writes.addColumnsRead(steps.next(), columns);
            }
            if (row.remembered != null) {
                columns.or(writes.allColumns());
            }
            keys.add(writes.rowOf(next.first().cells()));
        }
        List<@Nullable RowData> found = transaction.lock(keys, columns);
        Set<Key> spellings = new HashSet<>();
        for (int i = 0; i < wave.size(); i++) {
            Row row = wave.get(i);
            RowData stored = found.get(i);
            Event record = stored == null ? null : encoder.apply(stored);
            if (record != null && !spellings.add(record.key())) {
                // The table holds two of our keys equal.
                throw orderCouldShow();
            }
            byte[] known = fold.reloads(row.steps.getFirst()) ? null : row.remembered;
            row.exists = stored != null;
            row.write = null;
            row.current =
                    targetRows.current(
                            known,
                            record,
                            column ->
                                    transaction.holdsAs(
                                            writes.rowOf(requireNonNull(known)),
                                            requireNonNull(stored),
                                            writes.placeOf(column)));
        }
    }

    /** Folds as many of the key's steps as can share one write. */
    private void foldSteps(Row row, @Nullable String rejection) throws IOException {
        Key key = row.steps.getFirst().key();
        boolean goesOn = true;
        while (goesOn) {
            Step step = row.steps.removeFirst();
            int mark = draft.mark();
            KeyRun.Result folded =
                    rejection == null
                            ? fold.apply(row.current, step)
                            : fold.reject(row.current, step, rejection);
            RowWrite own = writes.between(row.current, folded.row(), row.exists, step.first());
            String objection = rejection == null && own != null ? objectionTo(own) : null;
            if (objection != null) {
                draft.undoTo(mark);
                folded = fold.reject(row.current, step, objection);
                own = writes.between(row.current, folded.row(), row.exists, step.first());
            }
            draft.add(new Fate(step, folded, own == null ? null : own.kind()));
            row.current = folded.row();
            rowBytes += row.current == null ? 0 : row.current.length;
            goesOn =
                    !row.steps.isEmpty()
                            && !fold.reloads(row.steps.getFirst())
                            && (own == null || isCombinable(own));
            if (own != null) {
                if (row.write != null && own.kind() == RowWrite.Kind.UPDATE) {
                    own.columns().or(row.write.columns());
                }
                row.write = own;
            }
        }
        byte[] kept =
                row.current == null || targetRows.isAllInTarget(row.current) ? null : row.current;
        if (kept != row.remembered) {
            draft.setRow(key, kept);
        }
    }

    private static RefusedException orderCouldShow() {
        return new RefusedException("the order of the steps could show", false);
    }

    private boolean isCombinable(RowWrite write) {
        return write.kind() == RowWrite.Kind.UPDATE && !write.columns().intersects(watched);
    }

    private @Nullable String objectionTo(RowWrite write) throws IOException {
        BitSet columns =
                write.kind() == RowWrite.Kind.INSERT
                        ? writes.withKey(write.columns())
                        : write.columns();
        for (int column = columns.nextSetBit(0);
                column >= 0;
                column = columns.nextSetBit(column + 1)) {
            String objection = transaction.objection(write.row(), column);
            if (objection != null) {
                return "the target cannot hold column '"
                        + writes.nameOf(column)
                        + "': "
                        + objection;
            }
        }
        return null;
    }
}
