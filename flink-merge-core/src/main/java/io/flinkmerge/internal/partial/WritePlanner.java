package io.flinkmerge.internal.partial;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.CellCodec;
import io.flinkmerge.internal.cell.CellRowData;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.cell.RowEditor;
import io.flinkmerge.internal.fold.Fold;
import io.flinkmerge.internal.fold.FoldResult;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.fold.Problem;
import io.flinkmerge.internal.partial.RowWrite.Kind;
import io.flinkmerge.internal.row.CellSchema;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.EventLayout;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.ClauseDefinition;
import io.flinkmerge.internal.spec.ClauseDefinition.Action;
import io.flinkmerge.internal.spec.Column;
import io.flinkmerge.internal.spec.Column.Role;
import io.flinkmerge.mode.DeleteMode;
import io.flinkmerge.rejects.RejectReason;

import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;

import static java.util.Objects.requireNonNull;

/**
 * Decides which columns a write names: those that its events supplied, and those that changed.
 *
 * <p>After a restore the target may hold what an event did in the failed attempt, although the same
 * event now does nothing. So every event then has its columns written, from state.
 */
final class WritePlanner {

    private static final BitSet NO_COLUMNS = new BitSet();
    private static final Set<RejectReason> DEPEND_ON_THE_ROW =
            EnumSet.of(
                    RejectReason.STALE,
                    RejectReason.MERGE_FAILED,
                    RejectReason.PATCH_FAILED,
                    RejectReason.TOO_LARGE);

    private final CheckedSpec spec;
    private final Fold fold;
    private final boolean resumed;
    private final OutputRows outputRows;
    private final CellRowData.Shape shape;
    private final CellSchema eventLayout;
    private final int[] positions;
    private final Cells event;
    private final Cells before;
    private final Cells after;

    /** The output of a row that has no values, but for the merge's own defaults. */
    private final byte[] emptyRow;

    private final BitSet values;
    private final BitSet updatable;
    private final BitSet takesNull;
    private final BitSet defaulted;
    private final BitSet assignedByUpdate;
    private final BitSet assignedByEveryInsert;
    private final BitSet assignedByAny;
    private final boolean clausesTakeEvent;
    private final boolean clausesDelete;

    WritePlanner(CheckedSpec spec, Fold fold, boolean resumed) {
        this.spec = spec;
        this.fold = fold;
        this.resumed = resumed;
        this.outputRows = new OutputRows(spec);
        this.shape = OutputRows.shape(spec.writtenColumns());
        this.eventLayout = new EventLayout(spec).layout();
        this.positions = RowLayout.positions(spec.writtenColumns());
        int count = spec.columns().size();
        this.event = new Cells(count);
        this.before = new Cells(count);
        this.after = new Cells(count);
        this.values = where(column -> true);
        this.updatable = where(column -> !column.is(Role.VALUE) || spec.updates(column));
        this.takesNull = where(column -> column.is(Role.VALUE) && spec.takesNull(column));
        this.defaulted = where(column -> spec.defaultValue(column) != null);
        this.emptyRow = defaultsOnly();
        List<ClauseDefinition> inserts = clauses(Action.INSERT, Action.INSERT_ALL);
        this.assignedByEveryInsert =
                where(c -> !inserts.isEmpty() && inserts.stream().allMatch(assigns(c)));
        this.assignedByUpdate =
                where(c -> clauses(Action.UPDATE, Action.UPDATE_ALL).stream().anyMatch(assigns(c)));
        this.assignedByAny = where(c -> spec.clauses().stream().anyMatch(assigns(c)));
        this.clausesTakeEvent = !clauses(Action.UPDATE_ALL, Action.INSERT_ALL).isEmpty();
        this.clausesDelete = !clauses(Action.DELETE).isEmpty();
    }

    /** Takes in an event that was folded into the write's newest row. */
    void note(PendingWrite write, Event folded, FoldResult result) {
        byte[] stored = write.newest;
        write.newest = result.row();
        if (isNeverWritten(result)) {
            return;
        }
        boolean accepted = result.outcome().isAccepted();
        Cell now = outputRows.of(result.row());
        if (now == null) {
            if (accepted && deletesRow(folded, stored)) {
                // The event that settles a -U has no cells.
                write.deletedBy = stored != null ? stored : folded.cells();
                write.supplied.clear();
            }
            return;
        }
        if (resumed) {
            doubt(write, folded, stored, now);
        }
        if (accepted && spec.clauses().isEmpty() && !removes(folded)) {
            BitSet supplied = suppliedBy(folded);
            write.supplied.or(supplied);
            // Where state has NULL already, the target may have its default.
            write.forced |=
                    supplied.intersects(takesNull) && supplied.intersects(nullsIn(folded.cells()));
        }
    }

    /** Notes what the event may have done to the target in an earlier attempt. */
    private void doubt(PendingWrite write, Event folded, byte @Nullable [] stored, Cell now) {
        if (clausesDelete || removes(folded)) {
            write.doubtful.or(differing(emptyRow, now.bytes()));
            write.doubtful.or(assignedByAny);
            write.mayBeMissing = true;
            write.forced = true;
            return;
        }
        write.doubtful.or(outputRows.of(stored) == null ? assignedByAny : assignedByUpdate);
        if (spec.clauses().isEmpty() || clausesTakeEvent) {
            write.doubtful.or(suppliedBy(folded));
        }
        // Its -U may have stayed alone for so long that it became a delete.
        write.mayBeMissing |= folded.kind() == RowKind.UPDATE_AFTER;
    }

    private boolean removes(Event folded) {
        return folded.kind() == RowKind.UPDATE_BEFORE || fold.isDelete(folded);
    }

    /** Has the write name every column in which a replay could not undo an earlier attempt. */
    void doubtAll(PendingWrite write) {
        if (outputRows.of(write.newest) == null) {
            write.deletedBy = write.newest;
        }
        boolean ordered =
                !spec.clauses().isEmpty() || !where(column -> !column.is(Role.VALUE)).isEmpty();
        write.doubtful.or(where(column -> ordered || !column.strategy().isSafeToReplay()));
    }

    /** What brings the target up to date; null if it is. */
    @Nullable RowWrite plan(PendingWrite write) {
        Cell old = outputRows.of(write.base);
        Cell now = outputRows.of(write.newest);
        if (now == null) {
            Cell key =
                    old != null || write.deletedBy == null
                            ? old
                            : outputRows.keyOf(write.deletedBy);
            return key == null
                    ? null
                    : new RowWrite(Kind.DELETE, rowOf(key.bytes()), NO_COLUMNS, NO_COLUMNS);
        }
        boolean isNew = old == null || write.deletedBy != null;
        BitSet updated = differing((old == null || isNew) ? emptyRow : old.bytes(), now.bytes());
        boolean changed = isNew || !updated.isEmpty();
        if (!changed && !write.forced && write.doubtful.isEmpty()) {
            return null;
        }
        updated.or(write.supplied);
        // Had the failed attempt never run, a column without a value would have its default.
        BitSet reset = new BitSet();
        if (!write.doubtful.isEmpty()) {
            reset.or(write.doubtful);
            reset.andNot(updated);
            reset.and(nullsIn(now.bytes()));
            updated.or(write.doubtful);
            updated.andNot(reset);
        }
        BitSet inserted = (BitSet) updated.clone();
        inserted.or(defaulted);
        if (write.mayBeMissing) {
            inserted.or(differing(emptyRow, now.bytes()));
        }
        if (isNew) {
            inserted.or(assignedByEveryInsert);
            // The target may have a row that state does not know of.
            updated.and(resumed ? values : updatable);
        }
        Kind upsert = changed || write.mayBeMissing ? Kind.UPSERT : Kind.UPDATE;
        Kind kind = write.deletedBy == null ? upsert : Kind.REPLACE;
        return new RowWrite(kind, rowOf(now.bytes()), updated, inserted, reset);
    }

    /** Stands for the events of a change in the rejects: its key, and the values that changed. */
    Event describe(Key key, byte @Nullable [] base, byte @Nullable [] newest) {
        Cell old = outputRows.of(base);
        Cell now = outputRows.of(newest);
        byte[] row = requireNonNull(newest == null ? base : newest);
        BitSet changed = differing(old == null ? emptyRow : old.bytes(), row);
        RowEditor cells = new RowEditor(eventLayout.size()).edit(eventLayout.blank());
        for (int i = 0; i < positions.length; i++) {
            if (!values.get(i) || (now != null && changed.get(i))) {
                cells.set(positions[i], after.valueOrNull(positions[i]));
            }
        }
        RowKind kind = now == null ? RowKind.DELETE : RowKind.INSERT;
        return new Event(key, kind, Event.NO_TIME, 0, eventLayout, cells.build());
    }

    private RowData rowOf(byte[] cells) {
        return new CellRowData(shape, RowKind.INSERT, cells);
    }

    /** The written columns that the output shows of a stored row; null if it has no such row. */
    @Nullable RowData outputOf(byte @Nullable [] stored) {
        Cell output = outputRows.of(stored);
        return output == null ? null : rowOf(output.bytes());
    }

    /** Whether two stored rows give the same output. */
    boolean sameOutput(byte @Nullable [] left, byte @Nullable [] right) {
        Cell one = outputRows.of(left);
        Cell other = outputRows.of(right);
        return (one == null || other == null)
                ? one == null && other == null
                : differing(one.bytes(), other.bytes()).isEmpty();
    }

    /** Whether the event fares the same in every attempt, whatever row it meets. */
    private static boolean isNeverWritten(FoldResult result) {
        return result.outcome() == FoldResult.Outcome.REJECTED
                && result.problems().stream()
                        .map(Problem::reason)
                        .noneMatch(DEPEND_ON_THE_ROW::contains);
    }

    /** A delete is passed on even if state has no such row, since the target may have one. */
    private boolean deletesRow(Event folded, byte @Nullable [] stored) {
        return outputRows.of(stored) != null
                || ((resumed || spec.deleteMode() == DeleteMode.DELETE_ROW)
                        && fold.isDelete(folded));
    }

    /** A NULL that the column's strategy ignores does not count. */
    private BitSet suppliedBy(Event folded) {
        event.pointTo(folded.cells());
        BitSet supplied = new BitSet();
        for (int i = updatable.nextSetBit(0); i >= 0; i = updatable.nextSetBit(i + 1)) {
            int column = positions[i];
            supplied.set(
                    i, event.hasValue(column) || (takesNull.get(i) && event.isSupplied(column)));
        }
        return supplied;
    }

    private BitSet nullsIn(byte[] cells) {
        after.pointTo(cells);
        BitSet nulls = new BitSet();
        values.stream().filter(i -> !after.hasValue(positions[i])).forEach(nulls::set);
        return nulls;
    }

    private BitSet differing(byte[] left, byte[] right) {
        before.pointTo(left);
        after.pointTo(right);
        BitSet differing = new BitSet();
        for (int i = values.nextSetBit(0); i >= 0; i = values.nextSetBit(i + 1)) {
            Cell one = before.valueOrNull(positions[i]);
            Cell other = after.valueOrNull(positions[i]);
            differing.set(i, !Cell.same(one, other));
        }
        return differing;
    }

    private byte[] defaultsOnly() {
        int count = spec.columns().size();
        RowEditor row = new RowEditor(count).edit(new byte[count]);
        for (Column column : spec.writtenColumns()) {
            CellCodec.of(column.type())
                    .write(spec.defaultValue(column), row.replace(column.position()));
        }
        return row.build();
    }

    /** Among the written columns outside the key. */
    private BitSet where(Predicate<Column> test) {
        List<Column> written = spec.writtenColumns();
        BitSet found = new BitSet();
        for (int i = 0; i < written.size(); i++) {
            found.set(i, !written.get(i).is(Role.KEY) && test.test(written.get(i)));
        }
        return found;
    }

    private List<ClauseDefinition> clauses(Action... actions) {
        return spec.clauses().stream().filter(c -> List.of(actions).contains(c.action())).toList();
    }

    private static Predicate<ClauseDefinition> assigns(Column column) {
        return clause ->
                clause.assignments().stream().anyMatch(a -> a.column().equals(column.name()));
    }
}
