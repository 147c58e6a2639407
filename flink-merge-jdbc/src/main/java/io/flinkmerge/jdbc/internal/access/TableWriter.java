package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.internal.partial.PartialWriter;
import io.flinkmerge.internal.partial.RowWrite;
import io.flinkmerge.internal.partial.RowWrite.Kind;
import io.flinkmerge.jdbc.internal.access.Session.Commit;
import io.flinkmerge.jdbc.internal.access.Session.RefusedException;
import io.flinkmerge.jdbc.internal.dialect.Field;
import io.flinkmerge.jdbc.internal.dialect.Values;
import io.flinkmerge.jdbc.internal.type.Collation;

import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.sql.SQLDataException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Writes a batch in one transaction. It locks the rows that exist, in the order of their keys, and
 * then deletes, updates and inserts. An upsert would not do: the database checks the row that it
 * would insert, and so refuses an update that leaves out a NOT NULL column.
 *
 * <p>A batch that is refused is halved until the rows at fault stand alone.
 */
public final class TableWriter implements PartialWriter {

    /** How old the catalog may be for a value to be rejected by it. */
    private static final long CATALOG_AGE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** A write with its values converted, and its place in the batch. */
    private record Change(int index, Kind kind, Values updated, Values inserted, Values reset) {}

    private final Session session;
    private long catalogReadAt = System.nanoTime();

    private TableWriter(Session session) {
        this.session = session;
    }

    /** A writer that commits each batch. */
    public static TableWriter committing(
            DeclaredTable table, ClassLoader classLoader, int maxRetries) {
        return new TableWriter(new Session(table, classLoader, Commit.EACH_WORK, maxRetries));
    }

    /** A writer that commits when it is finished. */
    public static TableWriter allOrNothing(
            DeclaredTable table, ClassLoader classLoader, int maxRetries) {
        return new TableWriter(new Session(table, classLoader, Commit.AT_FINISH, maxRetries));
    }

    @Override
    public int[] checkedColumns() throws IOException {
        return session.table().fields().stream()
                .filter(field -> field.mapping().checks())
                .mapToInt(Field::position)
                .toArray();
    }

    @Override
    public @Nullable String objection(RowData row, int column) throws IOException {
        String objection = objection(session.table(), row, column);
        if (objection == null || System.nanoTime() - catalogReadAt < CATALOG_AGE_NANOS) {
            return objection;
        }
        // The enum may have gained the label since, or the column may have been widened.
        MatchedTable current = session.readCatalog();
        catalogReadAt = System.nanoTime();
        return objection(current, row, column);
    }

    @Override
    public List<Refusal> write(List<RowWrite> batch) throws IOException {
        MatchedTable table = session.table();
        List<Change> changes = new ArrayList<>(batch.size());
        for (RowWrite write : batch) {
            @Nullable Object[] values = convert(table, write);
            changes.add(
                    new Change(
                            changes.size(),
                            write.kind(),
                            new Values(values, write.updated()),
                            new Values(values, write.inserted()),
                            new Values(values, write.reset())));
        }
        changes.sort((a, b) -> compare(table.key(), a.updated(), b.updated()));
        List<Refusal> refusals = new ArrayList<>();
        write(changes, refusals);
        refusals.sort(Comparator.comparingInt(Refusal::index));
        return refusals;
    }

    @Override
    public @Nullable RowData read(RowData row) throws IOException {
        MatchedTable table = session.table();
        BitSet none = new BitSet();
        Values key = new Values(convert(table, new RowWrite(Kind.UPDATE, row, none, none)), none);
        List<RowData> found = TableLookup.find(session, table.key(), List.of(key)).get(0);
        return found.isEmpty() ? null : found.get(0);
    }

    @Override
    public void finish() throws IOException {
        session.finish();
    }

    @Override
    public void close() {
        session.close();
    }

    private void write(List<Change> changes, List<Refusal> refusals) throws IOException {
        RefusedException refused = tryWriting(changes);
        if (refused != null && changes.size() > 1) {
            write(changes.subList(0, changes.size() / 2), refusals);
            write(changes.subList(changes.size() / 2, changes.size()), refusals);
            return;
        }
        if (refused != null && refused.duplicate) {
            // If another session has just inserted the key, the row is now there to be updated.
            refused = tryWriting(changes);
        }
        if (refused != null) {
            refusals.add(new Refusal(changes.get(0).index(), String.valueOf(refused.getMessage())));
        }
    }

    private @Nullable RefusedException tryWriting(List<Change> changes) throws IOException {
        try {
            session.run(
                    (connection, table) ->
                            apply(new Statements(connection, table), table, changes));
            return null;
        } catch (RefusedException refused) {
            return refused;
        }
    }

    private static int apply(Statements statements, MatchedTable table, List<Change> changes)
            throws SQLException {
        BitSet existing =
                table.key().isEmpty()
                        ? new BitSet()
                        : statements.lock(changes.stream().map(Change::updated).toList());
        List<Values> deletes = new ArrayList<>();
        List<Values> updates = new ArrayList<>();
        List<Values> resets = new ArrayList<>();
        List<Values> inserts = new ArrayList<>();
        for (int i = 0; i < changes.size(); i++) {
            Change change = changes.get(i);
            boolean removes = change.kind() == Kind.DELETE || change.kind() == Kind.REPLACE;
            if (existing.get(i) && removes) {
                deletes.add(change.updated());
            } else if (existing.get(i)) {
                updates.add(change.updated());
                resets.add(change.reset());
            }
            if (change.kind() == Kind.REPLACE
                    || (change.kind() == Kind.UPSERT && !existing.get(i))) {
                inserts.add(change.inserted());
            }
        }
        updates.removeIf(row -> row.set().isEmpty());
        resets.removeIf(row -> row.set().isEmpty());
        statements.delete(deletes);
        statements.reset(resets);
        int updated = statements.update(updates);
        if (updated < updates.size() && changes.size() > 1 && mayShareARow(table, changes)) {
            // One statement changes a row once. Taken for a refusal, this parts the two keys.
            throw new SQLDataException("Two keys name one row.", "22000");
        }
        statements.insert(inserts);
        return changes.size();
    }

    /**
     * Whether the merge can have kept two spellings of one key apart: under a collation that it
     * cannot mirror, or in state from another connector. Otherwise a trigger has skipped a row.
     */
    private static boolean mayShareARow(MatchedTable table, List<Change> sorted) {
        for (int i = 1; i < sorted.size(); i++) {
            if (compare(table.key(), sorted.get(i - 1).updated(), sorted.get(i).updated()) == 0) {
                return true;
            }
        }
        return !table.keyWarnings().isEmpty()
                || table.key().stream()
                        .anyMatch(f -> !f.type().collation().equals(Collation.EXACT));
    }

    private static @Nullable String objection(MatchedTable table, RowData row, int column) {
        Object value = table.valueOf(row, column);
        return value == null ? null : table.fields().get(column).mapping().objection(value);
    }

    /** Leaves the other columns undecoded, however large they are. */
    private static @Nullable Object[] convert(MatchedTable table, RowWrite write) {
        BitSet needed = (BitSet) write.updated().clone();
        needed.or(write.inserted());
        table.key().forEach(field -> needed.set(field.position()));
        @Nullable Object[] values = new Object[table.fields().size()];
        for (int i = needed.nextSetBit(0); i >= 0; i = needed.nextSetBit(i + 1)) {
            Object value = table.valueOf(write.row(), i);
            values[i] = value == null ? null : table.fields().get(i).mapping().toDatabase(value);
        }
        return values;
    }

    /** Any order serves that all writers share. For numbers it is that of the index too. */
    private static int compare(List<Field> key, Values left, Values right) {
        int order = 0;
        for (int i = 0; order == 0 && i < key.size(); i++) {
            Object one = left.of(key.get(i));
            Object other = right.of(key.get(i));
            if (one instanceof Long a && other instanceof Long b) {
                order = a.compareTo(b);
            } else if (one instanceof byte[] a && other instanceof byte[] b) {
                order = Arrays.compareUnsigned(a, b);
            } else {
                order = String.valueOf(one).compareTo(String.valueOf(other));
            }
        }
        return order;
    }
}
