package io.flinkmerge.internal.loading;

import io.flinkmerge.internal.cell.Cell;
import io.flinkmerge.internal.cell.Cells;
import io.flinkmerge.internal.flink.KeyQueue;
import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.fold.OutputRows;
import io.flinkmerge.internal.fold.RowStatus;
import io.flinkmerge.internal.output.DeferredOutput;
import io.flinkmerge.internal.output.HeldChange;
import io.flinkmerge.internal.processor.Expiry;
import io.flinkmerge.internal.processor.KeyProcessor;
import io.flinkmerge.internal.processor.Reports;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;
import io.flinkmerge.internal.row.StoredRow;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.store.RowHandle;
import io.flinkmerge.internal.store.RowStore;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.metrics.Counter;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/**
 * The keys that state knows under lookups: those with a row, and those whose delete the target may
 * not show yet. A key is forgotten only when a lookup would give what state has.
 *
 * <ul>
 *   <li>Its last write must be behind a completed checkpoint, and behind the settling time.
 *   <li>After a restore the target may hold events that are still to be replayed, and nothing says
 *       how far the replay will go. So a restored row is written again before it can expire.
 * </ul>
 */
final class KnownKeys {

    private final KeyedBackend backend;
    private final RowStore rows;
    private final KeyProcessor processor;
    private final DeferredOutput deferred;
    private final CheckpointClock clock;
    private final OutputRows outputRows;
    private final RowLayout layout;
    private final Counter forgotten;

    /** For a key without a row, when it was deleted. */
    private final ValueState<@Nullable Long> deletedAt;

    /** Every row, at the time of its last write or an earlier one. */
    private final KeyQueue expiring;

    /** Deleted keys, likewise. */
    private final KeyQueue deleted;

    private final long retention;
    private final long rewritesBefore;

    /**
     * Opens the state.
     *
     * @param rewrites whether a restored row must be written again before it expires
     */
    KnownKeys(CheckedSpec spec, KeyedBackend backend, Lookups.Stages stages, boolean rewrites)
            throws Exception {
        this.backend = backend;
        this.rows = stages.rows();
        this.processor = stages.processor();
        this.deferred = stages.deferred();
        this.clock = stages.clock();
        this.outputRows = new OutputRows(spec);
        this.layout = new RowLayout(spec);
        this.forgotten = Reports.metricGroup(backend.context()).counter("keysForgotten");
        this.deletedAt =
                backend.context().getState(new ValueStateDescriptor<>("deleted-at", Types.LONG));
        this.expiring = backend.queue("expiring");
        this.deleted = backend.queue("deleted");
        this.retention = Expiry.retention(spec);
        this.rewritesBefore = retention > 0 && rewrites ? clock.replayableBefore() : Long.MIN_VALUE;
        if (retention > 0 && !clock.rowsAreQueued()) {
            long now = clock.now();
            rows.forEachKey(key -> expiring.add(key, now));
        }
    }

    /**
     * The key's row, through which its creation and its deletion are noted. A restored row is first
     * written again, since any event may renew its time without causing a write.
     */
    RowHandle read(Key key) throws IOException {
        RowHandle row = new Tracked(rows.read(key));
        if (!needsRewrite(row.get())) {
            return row;
        }
        rewrite(key);
        return new Tracked(rows.read(key));
    }

    /** Replaces a row. */
    void put(Key key, @Nullable StoredRow row) throws IOException {
        new Tracked(rows.read(key)).set(row);
    }

    /** Notes a row that was stored directly. */
    void noteRow(Key key, long time) {
        if (retention > 0) {
            expiring.add(key, time);
        }
    }

    /** When a key without a row was deleted; null if state does not know the key. */
    @Nullable Long deletedAt(Key key) throws IOException {
        backend.select(key);
        return deletedAt.value();
    }

    /** Emits a change later than it was made, and counts the key's last write from now. */
    void emitDeferred(HeldChange change) throws IOException {
        processor.emit(change);
        if (change.isEmpty()) {
            return;
        }
        RowHandle row = rows.read(change.key);
        StoredRow stored = row.get();
        if (stored == null) {
            noteDelete(change.key);
        } else if (needsRewrite(stored)) {
            processor.rewrite(row);
        } else {
            row.set(new StoredRow(stored.layout(), stored.cells(), clock.now()));
        }
    }

    /** Forgets the key if the target shows its last write, and says whether it does. */
    boolean forgetIfShown(Key key) throws IOException {
        RowHandle row = rows.read(key);
        StoredRow stored = row.get();
        Long written = stored == null ? deletedAt(key) : Long.valueOf(stored.acceptedAt());
        if (written == null) {
            return true;
        }
        if (written >= clock.shownBefore() || deferred.defers(key)) {
            return false;
        }
        if (stored == null) {
            backend.select(key);
            deletedAt.clear();
        } else {
            row.set(null);
        }
        forgotten.inc();
        return true;
    }

    /** Looks at one row whose time to live may have passed, and says whether there was one. */
    boolean expireOne() throws Exception {
        long before = Math.min(clock.now() - retention + 1, clock.shownBefore());
        KeyQueue.Entry due = retention == 0 ? null : pollBefore(expiring, before);
        if (due == null) {
            return false;
        }
        RowHandle row = rows.read(due.key());
        StoredRow stored = row.get();
        if (stored == null) {
            return true;
        }
        if (stored.acceptedAt() >= before) {
            expiring.add(due.key(), stored.acceptedAt());
            return true;
        }
        if (needsRewrite(stored)) {
            rewrite(due.key());
        } else if (!isIncomplete(stored)
                && !processor.hasOpenRetraction(row)
                && forgetIfShown(due.key())) {
            return true;
        }
        expiring.add(due.key(), clock.now());
        return true;
    }

    /** Looks at one delete that the target may show by now, and says whether there was one. */
    boolean settleOne() throws Exception {
        KeyQueue.Entry due = pollBefore(deleted, clock.shownBefore());
        if (due == null) {
            return false;
        }
        // A later delete has an entry of its own.
        Long time = deletedAt(due.key());
        if (time != null && time == due.time() && !forgetIfShown(due.key())) {
            noteDelete(due.key());
        }
        return true;
    }

    private static KeyQueue.@Nullable Entry pollBefore(KeyQueue queue, long time) throws Exception {
        return time == Long.MIN_VALUE ? null : queue.poll(time - 1);
    }

    private boolean needsRewrite(@Nullable StoredRow row) {
        return row != null && row.acceptedAt() < rewritesBefore && !isIncomplete(row);
    }

    /** A restored deferral waits for nothing more, and its change must not follow the rewrite. */
    private void rewrite(Key key) throws IOException {
        HeldChange change = deferred.release(key);
        if (change != null && !change.isEmpty()) {
            emitDeferred(change);
        } else {
            processor.rewrite(rows.read(key));
        }
    }

    /** Such a row lacks a NOT NULL value, so only state has it. */
    private boolean isIncomplete(StoredRow row) {
        byte[] cells = processor.serializer().cellsOf(row);
        Cell status = new Cells(layout.status() + 1).pointTo(cells).valueOrNull(layout.status());
        return RowStatus.of(status) == RowStatus.PRESENT && outputRows.of(cells) == null;
    }

    private void noteDelete(Key key) throws IOException {
        long now = clock.now();
        deleted.add(key, now);
        deletedAt.update(now);
    }

    private final class Tracked implements RowHandle {

        private final RowHandle row;
        private @Nullable StoredRow stored;

        Tracked(RowHandle row) {
            this.row = row;
            this.stored = row.get();
        }

        @Override
        public Key key() {
            return row.key();
        }

        @Override
        public @Nullable StoredRow get() {
            return stored;
        }

        @Override
        public void set(@Nullable StoredRow next) throws IOException {
            if (next == null && stored != null) {
                noteDelete(key());
            } else if (next != null && stored == null) {
                noteRow(key(), next.acceptedAt());
                if (deletedAt(key()) != null) {
                    deletedAt.clear();
                }
            }
            stored = next;
            row.set(next);
        }
    }
}
