package io.flinkmerge.internal.database;

import io.flinkmerge.internal.flink.KeyedBackend;
import io.flinkmerge.internal.flink.Tasks;
import io.flinkmerge.internal.row.Key;
import io.flinkmerge.internal.row.RowLayout;

import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.common.typeutils.TypeSerializer;
import org.apache.flink.types.Row;

import org.jspecify.annotations.Nullable;

import java.io.IOException;

/** The name and the run under which a subtask writes to a database, as its state remembers them. */
public final class SavedWriter {

    private static final String STATE = "writer";

    private final KeyedBackend backend;
    private final RowLayout layout;
    private final ValueState<@Nullable Row> state;
    private final Claim.@Nullable Restored before;
    private final boolean followsStop;
    private final String name;
    private final String run;

    SavedWriter(KeyedBackend backend, RowLayout layout, Job job, boolean followsStop)
            throws IOException {
        TypeSerializer<String> text = backend.context().createSerializer(Types.STRING);
        this.backend = backend;
        this.layout = layout;
        this.followsStop = followsStop;
        this.state = backend.rowState(STATE, text, text);
        backend.select(backend.groupKeys().get(0));
        Row saved = state.value();
        this.before =
                saved == null
                        ? null
                        : new Claim.Restored(saved.getFieldAs(0), saved.getFieldAs(1), followsStop);
        this.name =
                Job.shortened(
                        layout.spec()
                                .writer()
                                .orElse(before == null ? job.writer() : before.writer()));
        this.run = job.run();
    }

    /** For a merge that is restored with another kind of target. */
    public static void checkNone(KeyedBackend backend) throws Exception {
        backend.forEachKey(
                STATE,
                key -> {
                    throw Tasks.fatal(
                            "Cannot restore the merge's state: its rows are in a database and not in state, and it may hold events that were yet to be written there. Keep the target, or start without the savepoint.");
                });
    }

    /** Whether the subtask is restored from a job that had a ledger. */
    boolean exists() {
        return before != null;
    }

    /**
     * Whether restored state may be older than the table, with no ledger to tell and no word from
     * the user.
     */
    boolean mayBeBehindUnnoticed() {
        return before == null && !followsStop && layout.spec().writer().isEmpty();
    }

    LedgerJournal claim(DatabaseSession session, EventLog log, boolean keepsNotes)
            throws IOException {
        boolean hasOffsets = !layout.spec().sourcePosition().isEmpty();
        Claim claim = new Claim(session, name, run, before, log, backend, hasOffsets);
        return new LedgerJournal(session, name, run, claim.make(), layout, backend, keepsNotes);
    }

    /** Has the next snapshot hold this run. */
    void update() throws IOException {
        for (Key group : backend.groupKeys()) {
            backend.select(group);
            state.update(Row.of(name, run));
        }
    }
}
