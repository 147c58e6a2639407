package io.flinkmerge.internal.driver;

import io.flinkmerge.internal.database.DatabaseSession;
import io.flinkmerge.internal.database.DatabaseTarget;
import io.flinkmerge.internal.database.Ledger;
import io.flinkmerge.internal.database.Ledger.Line;
import io.flinkmerge.internal.database.RowWrite;
import io.flinkmerge.internal.database.Transaction;
import io.flinkmerge.internal.database.Transaction.RefusedException;
import io.flinkmerge.internal.row.KeyForm;
import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Column;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A table with an INT key in its first column, and its ledger, in which transactions take turns.
 * Tests that use one run one at a time.
 */
final class MemoryDatabase {

    /** What becomes of a commit. */
    enum Commit {
        SUCCEEDS,

        /** The transaction is undone, and run again. */
        DEADLOCKS,

        /** It takes effect, and is run again. */
        LOSES_ITS_ANSWER,

        CRASHES_BEFORE,
        CRASHES_AFTER
    }

    /** The task dies. */
    static final class Crash extends IOException {
        private static final long serialVersionUID = 1L;
    }

    /** A constraint of the table. */
    interface Check {
        void check(GenericRowData row) throws RefusedException;
    }

    private record LineKey(String writer, int keyGroup, long number) {}

    private static volatile MemoryDatabase current;

    Map<Integer, GenericRowData> rows = new HashMap<>();
    Supplier<Commit> commits = () -> Commit.SUCCEEDS;
    Check constraint = row -> {};
    boolean combinesUpdates = true;
    private Map<LineKey, Line> ledger = new HashMap<>();
    private final List<RowData.FieldGetter> getters;

    MemoryDatabase(CheckedSpec spec) {
        current = this;
        List<Column> columns = spec.writtenColumns();
        getters =
                IntStream.range(0, columns.size())
                        .mapToObj(
                                i -> RowData.createFieldGetter(columns.get(i).type().copy(true), i))
                        .toList();
    }

    DatabaseTarget target(int batchSize) {
        return new Target(batchSize);
    }

    /** Returns the step that brings the table and its ledger back to what they are now. */
    synchronized Runnable backup() {
        Map<Integer, GenericRowData> oldRows = Map.copyOf(rows);
        Map<LineKey, Line> oldLedger = Map.copyOf(ledger);
        return () -> {
            rows = new HashMap<>(oldRows);
            ledger = new HashMap<>(oldLedger);
        };
    }

    long notes() {
        return ledger.keySet().stream().filter(key -> key.number() != 0).count();
    }

    /** A row is never changed in place, so that a backup needs no deep copy. */
    void set(int key, int column, Object value) {
        GenericRowData row = copyOf(rows.get(key), key);
        row.setField(column, value);
        rows.put(key, row);
    }

    private GenericRowData copyOf(GenericRowData old, int key) {
        GenericRowData row = new GenericRowData(getters.size());
        for (int i = 0; old != null && i < getters.size(); i++) {
            row.setField(i, old.getField(i));
        }
        row.setField(0, key);
        return row;
    }

    private synchronized <T> T transact(DatabaseSession.Work<T> work) throws IOException {
        while (true) {
            Runnable rollback = backup();
            T result;
            try {
                result = work.run(new Open());
            } catch (IOException | RuntimeException e) {
                rollback.run();
                throw e;
            }
            Commit commit = commits.get();
            if (commit == Commit.DEADLOCKS || commit == Commit.CRASHES_BEFORE) {
                rollback.run();
            }
            if (commit == Commit.SUCCEEDS) {
                return result;
            } else if (commit == Commit.CRASHES_BEFORE || commit == Commit.CRASHES_AFTER) {
                throw new Crash();
            }
        }
    }

    private record Target(int batchSize) implements DatabaseTarget, DatabaseSession {
        @Override
        public Delivery delivery() {
            return Delivery.EXACTLY_ONCE;
        }

        @Override
        public Map<String, KeyForm> keyForms() {
            return Map.of();
        }

        @Override
        public Optional<Integer> parallelism() {
            return Optional.empty();
        }

        @Override
        public Duration batchDelay() {
            return Duration.ZERO;
        }

        @Override
        public DatabaseSession open(ClassLoader classLoader) {
            return this;
        }

        @Override
        public <T> T transact(Work<T> work) throws IOException {
            return current.transact(work);
        }

        @Override
        public void finish() {}

        @Override
        public String statementToForget(String writer) {
            return "FORGET " + writer;
        }

        @Override
        public void close() {}
    }

    private final class Open implements Transaction, Ledger {
        @Override
        public RefusedException attempt(Attempt statements) throws IOException {
            Runnable rollback = backup();
            try {
                statements.run();
                return null;
            } catch (RefusedException refused) {
                rollback.run();
                return refused;
            }
        }

        @Override
        public List<RowData> lock(List<RowData> keys, BitSet columns) {
            List<RowData> found = new ArrayList<>();
            for (RowData key : keys) {
                GenericRowData stored = rows.get(key.getInt(0));
                GenericRowData read = copyOf(null, key.getInt(0));
                columns.stream()
                        .filter(column -> stored != null)
                        .forEach(column -> read.setField(column, stored.getField(column)));
                found.add(stored == null ? null : read);
            }
            return found;
        }

        @Override
        public void write(List<RowWrite> writes) throws RefusedException {
            for (RowWrite write : writes) {
                int key = write.row().getInt(0);
                assertThat(rows.containsKey(key)).isEqualTo(write.kind() != RowWrite.Kind.INSERT);
                GenericRowData row = copyOf(rows.remove(key), key);
                if (write.kind() != RowWrite.Kind.DELETE) {
                    write.columns().stream()
                            .forEach(
                                    column ->
                                            row.setField(
                                                    column,
                                                    getters.get(column)
                                                            .getFieldOrNull(write.row())));
                    constraint.check(row);
                    rows.put(key, row);
                }
            }
        }

        @Override
        public void checkAccepts(RowWrite.Kind kind) {}

        @Override
        public String objection(RowData row, int column) {
            return null;
        }

        /** The constraint sees the last column. */
        @Override
        public boolean combinesUpdatesOf(int column) {
            return combinesUpdates && column != getters.size() - 1;
        }

        @Override
        public boolean holdsAs(RowData sent, RowData stored, int column) {
            return Objects.equals(
                    getters.get(column).getFieldOrNull(sent),
                    getters.get(column).getFieldOrNull(stored));
        }

        @Override
        public boolean deletesReachOtherRows() {
            return false;
        }

        @Override
        public boolean showsOnlyFinalRows() {
            return combinesUpdates;
        }

        @Override
        public Ledger ledger() {
            return this;
        }

        @Override
        public List<Line> lock(String writer, int firstKeyGroup, int lastKeyGroup) {
            return ledger.entrySet().stream()
                    .filter(entry -> entry.getKey().writer().equals(writer))
                    .map(Map.Entry::getValue)
                    .filter(
                            line ->
                                    line.keyGroup() >= firstKeyGroup
                                            && line.keyGroup() <= lastKeyGroup)
                    .sorted(Comparator.comparingInt(Line::keyGroup).thenComparingLong(Line::number))
                    .toList();
        }

        @Override
        public void addIfAbsent(String writer, Line line) {
            ledger.putIfAbsent(keyOf(writer, line), line);
        }

        @Override
        public void add(String writer, List<Line> lines) {
            lines.forEach(line -> assertThat(ledger.put(keyOf(writer, line), line)).isNull());
        }

        @Override
        public boolean replace(String writer, List<Line> old, List<Line> lines) {
            boolean found =
                    old.stream().allMatch(line -> line.equals(ledger.get(keyOf(writer, line))));
            lines.forEach(line -> ledger.put(keyOf(writer, line), line));
            return found;
        }

        @Override
        public void remove(String writer, List<Line> lines) {
            lines.forEach(line -> ledger.remove(keyOf(writer, line)));
        }

        private LineKey keyOf(String writer, Line line) {
            return new LineKey(writer, line.keyGroup(), line.number());
        }
    }
}
