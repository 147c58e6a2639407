package io.flinkmerge.internal.database;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.flink.KeyQueue;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.loading.PendingReloads;
import io.flinkmerge.internal.outbox.Change;
import io.flinkmerge.internal.outbox.DeferredChanges;
import io.flinkmerge.internal.processor.Folding;
import io.flinkmerge.internal.row.ChangeEvents;
import io.flinkmerge.internal.row.Event;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.state.EventSerializer;
import io.flinkmerge.internal.store.RowHandle;
import io.flinkmerge.internal.store.RowStore;

import org.apache.flink.api.common.state.ListState;
import org.apache.flink.api.common.state.ListStateDescriptor;
import org.apache.flink.table.data.RowData;
import org.apache.flink.types.RowKind;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/**
 * The state of a job that took its own rows for the truth: one of format 1 or 2, or one that wrote
 * to another kind of target. What it had yet to write goes into the log, and its rows leave state.
 */
public final class EarlierState {

    private static final int KEYS_PER_QUERY = 1000;

    /** A held event's sequence has a flag if it was rejected, and hashes of the rows around it. */
    private static final int HASH_BITS = 31;

    private static final long HASH_MASK = (1L << HASH_BITS) - 1;
    private static final long REJECTED = 1L << (2 * HASH_BITS);

    private final Folding folding;
    private final KeyedBackend backend;
    private final RowStore rows;
    private final DeferredChanges deferred;
    private final KeyQueue copies;
    private final ChangeEvents changeEvents;
    private final OutputRows outputRows;
    private final RowWrites writes;

    public EarlierState(
            Folding folding, KeyedBackend backend, RowStore rows, DeferredChanges deferred) {
        this.folding = folding;
        this.backend = backend;
        this.rows = rows;
        this.deferred = deferred;
        this.copies = backend.queue("copied-rows");
        this.changeEvents = folding.layout().changeEvents();
        this.outputRows = new OutputRows(folding.layout());
        this.writes = new RowWrites(folding);
    }

    /**
     * Such a job wrote ahead of its checkpoints, and kept no ledger. If it went on after this one,
     * the table's sums hold events that are now replayed.
     */
    void checkTableIsNotAhead(DatabaseSession session) throws Exception {
        CheckedSpec spec = folding.layout().spec();
        BitSet columns = new BitSet();
        spec.writtenColumns().stream()
                .filter(
                        column ->
                                column.mergesBy(
                                        strategy ->
                                                !strategy.isSafeToReplay()
                                                        || !spec.clauses().isEmpty()))
                .forEach(column -> columns.set(writes.placeOf(column.position())));
        if (columns.isEmpty()) {
            return;
        }
        List<RowData> kept = new ArrayList<>();
        rows.forEachKey(
                key -> {
                    StoredRow stored = rows.read(key).get();
                    Cell output =
                            stored == null || deferred.defers(key)
                                    ? null
                                    : outputRows.of(folding.serializer().cellsOf(stored));
                    if (output != null
                            && kept.add(writes.rowOf(output.bytes()))
                            && kept.size() == KEYS_PER_QUERY) {
                        compare(session, kept, columns);
                    }
                });
        compare(session, kept, columns);
    }

    /**
     * Logs the deferred changes. If the job was stopped, the table has none of them, and their
     * events take their place where it kept them: the table may refuse some and accept the others.
     */
    void moveTo(EventLog log, boolean stopped) throws Exception {
        EventSerializer serializer = new EventSerializer(folding.layout().events().layout());
        ListState<Event> heldEvents =
                backend.context()
                        .getListState(new ListStateDescriptor<>("held-events", serializer));
        for (Change change = deferred.releaseOne(Long.MAX_VALUE);
                change != null;
                change = deferred.releaseOne(Long.MAX_VALUE)) {
            backend.select(change.key());
            List<Event> events = new ArrayList<>();
            heldEvents.get().forEach(events::add);
            heldEvents.clear();
            if (stopped && canBeFoldedAgain(change, events)) {
                rows.read(change.key()).set(null);
                for (Event event : events) {
                    if ((event.sequence() & REJECTED) == 0) {
                        log.add(serializer.current(event));
                    }
                }
                continue;
            }
            Cell before = outputRows.of(change.before());
            Cell after = outputRows.of(change.after());
            if (before != null && (after == null || change.removed())) {
                log.add(changeEvents.assignment(change.key(), RowKind.DELETE, before, null));
                before = null;
            }
            if (after != null) {
                log.add(changeEvents.assignment(change.key(), RowKind.UPDATE_AFTER, after, before));
            }
        }
        new PendingReloads(folding.layout(), backend).drain(log::add);
        if (!folding.fold().targetRows().keepsVersions()) {
            rows.forEachKey(key -> copies.add(key, 0));
        }
    }

    /** Removes one row from state if the table has all of it, and says whether there was one. */
    boolean dropOneRow() throws Exception {
        KeyQueue.Entry next = copies.poll(0);
        if (next != null) {
            RowHandle row = rows.read(next.key());
            StoredRow stored = row.get();
            if (stored != null && isAllInTarget(folding.serializer().cellsOf(stored))) {
                row.set(null);
            }
        }
        return next != null;
    }

    /** Whether the events lead from the one row to the other, and the table holds all of both. */
    private boolean canBeFoldedAgain(Change change, List<Event> events) {
        long row = Arrays.hashCode(change.before()) & HASH_MASK;
        for (Event event : events) {
            if (((event.sequence() >>> HASH_BITS) & HASH_MASK) != row) {
                return false;
            }
            row = event.sequence() & HASH_MASK;
        }
        return !events.isEmpty()
                && row == (Arrays.hashCode(change.after()) & HASH_MASK)
                && isAllInTarget(change.before())
                && isAllInTarget(change.after());
    }

    private boolean isAllInTarget(byte @Nullable [] row) {
        return row == null || folding.fold().targetRows().isAllInTarget(row);
    }

    private void compare(DatabaseSession session, List<RowData> kept, BitSet columns)
            throws IOException {
        if (!kept.isEmpty()
                && !session.transact(transaction -> agrees(transaction, kept, columns))) {
            throw Tasks.fatal(
                    "The table's sums or arrays differ from those in the restored state, whose job kept no ledger. If that job went on writing after this snapshot, its events would now count twice. Restore it as it was, and stop it with a savepoint. If only other writers have changed the table, say so by giving the job a 'merge.writer'.");
        }
        kept.clear();
    }

    private static boolean agrees(Transaction transaction, List<RowData> kept, BitSet columns)
            throws IOException {
        List<@Nullable RowData> found = new ArrayList<>();
        return transaction.attempt(() -> found.addAll(transaction.lock(kept, columns))) == null
                && IntStream.range(0, kept.size())
                        .allMatch(
                                i -> {
                                    RowData row = found.get(i);
                                    return row == null
                                            || columns.stream()
                                                    .allMatch(
                                                            column ->
                                                                    transaction.holdsAs(
                                                                            kept.get(i),
                                                                            row,
                                                                            column));
                                });
    }
}
