package io.flinkmerge.targets;

import io.flinkmerge.internal.database.DatabaseSession;
import io.flinkmerge.internal.database.DatabaseTarget.Delivery;
import io.flinkmerge.internal.database.Ledger.Line;
import io.flinkmerge.internal.database.RowWrite;
import io.flinkmerge.internal.database.RowWrite.Kind;
import io.flinkmerge.internal.database.Transaction;
import io.flinkmerge.internal.database.Transaction.RefusedException;
import io.flinkmerge.jdbc.internal.access.Database;
import io.flinkmerge.jdbc.internal.access.DeclaredTable;
import io.flinkmerge.jdbc.internal.access.KeyRange;
import io.flinkmerge.jdbc.internal.access.TableScan;
import io.flinkmerge.jdbc.internal.access.TableSession;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.data.StringData;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** What the transactions of {@code partial-jdbc} do alike on every database, without Flink. */
abstract class SessionBehaviour {

    private final List<DatabaseSession> sessions = new ArrayList<>();

    DeclaredTable table;

    abstract JdbcDatabase database();

    /** How many of the connector's sessions wait for a lock. */
    abstract int waiting() throws SQLException;

    /** Ends the connector's sessions from the server's side. */
    abstract void killSessions() throws SQLException;

    /** Makes table {@code t} raise an error before such a statement, if the condition holds. */
    abstract void raiseBefore(Kind kind, String condition) throws SQLException;

    @BeforeEach
    final void createTheTable() throws SQLException {
        database()
                .execute(
                        "CREATE TABLE t (id bigint PRIMARY KEY, name varchar(9) NOT NULL, n bigint CHECK (n >= 0),"
                                + " pin varchar(9) DEFAULT 'hush', UNIQUE (name, pin))",
                        "INSERT INTO t (id, name, n) VALUES (1, 'a', 10), (2, 'b', 20)");
        table = database().declare("t", "id BIGINT, name STRING, n BIGINT", "id");
    }

    @AfterEach
    final void closeSessions() {
        sessions.forEach(DatabaseSession::close);
    }

    @Test
    void aLockAnswersEachKeyInItsPlaceWithTheColumnsAskedFor() throws Exception {
        List<RowData> keys = List.of(row(2L, null, null), row(9L, null, null), row(1L, null, null));
        List<RowData> found = new ArrayList<>();

        open().transact(t -> t.attempt(() -> found.addAll(t.lock(keys, columns(2)))));

        assertThat(found).containsExactly(row(2L, null, 20L), null, row(1L, null, 10L));
    }

    @Test
    void aRefusedAttemptIsUndoneAndTheOthersAreCommitted() throws Exception {
        open().transact(
                        t -> {
                            assertThat(write(t, insert(3L, "c", 3L))).isNull();
                            RefusedException check = write(t, delete(2L), update(1L, "x", -1L));
                            RefusedException duplicate = write(t, update(1L, "b", 1L));
                            assertThat(check).matches(refusal -> !refusal.isCurable());
                            assertThat(duplicate).matches(RefusedException::isCurable);
                            assertThat(check + " " + duplicate).doesNotContain("hush");
                            return write(t, update(2L, "d", 4L));
                        });

        assertThat(rows()).containsExactly("1|a|10", "2|d|4", "3|c|3");
    }

    @Test
    void aTriggerThatRefusesSomeRowsRefusesOnlyThose() throws Exception {
        raiseBefore(Kind.UPDATE, "NEW.n > 99");
        raiseBefore(Kind.INSERT, "NEW.n > 99");
        raiseBefore(Kind.DELETE, "OLD.id = 2");

        for (RowWrite write : List.of(update(1L, "a", 100L), insert(3L, "c", 100L), delete(2L))) {
            assertThat(judge(open(), write)).hasMessageContaining("not today");
        }
        assertThat(rows()).containsExactly("1|a|10", "2|b|20");
    }

    @Test
    void aTriggerThatRefusesAllRowsIsTheDatabasesFault() throws Exception {
        for (RowWrite write : List.of(update(1L, "a", 1L), insert(3L, "c", 1L), delete(2L))) {
            raiseBefore(write.kind(), "TRUE");

            assertThatThrownBy(() -> judge(open(), write))
                    .hasMessageContainingAll("takes no " + write.kind(), "not today");
        }
    }

    @Test
    void aDroppedColumnIsTheDatabasesFault() throws Exception {
        DatabaseSession session = open();
        assertThat(judge(session, update(1L, "a", 1L))).isNull();
        database().execute("ALTER TABLE t RENAME COLUMN n TO m");

        assertThatThrownBy(() -> judge(session, update(1L, "a", 2L)))
                .hasMessageContaining("takes no UPDATE");
        assertThatThrownBy(() -> judge(session, update(1L, "a", 2L)))
                .hasMessageContaining("has no column 'n'");
    }

    @Test
    void aStoredValueThatCannotBeReadIsNoRefusal() throws Exception {
        database().execute("UPDATE t SET n = 1000");
        table = database().declare("t", "id BIGINT, n TINYINT", "id");

        assertThatThrownBy(this::lockTheFirstRow).hasMessageContaining("Column 'n'");
    }

    @Test
    void updatesCombineOnlyWhereNothingWatches() throws Exception {
        database()
                .execute(
                        """
                        CREATE TABLE w (id int PRIMARY KEY, plain bigint NOT NULL, words text, checked int CHECK (checked > 0),
                          sole int UNIQUE, parent bigint, base int, twice int GENERATED ALWAYS AS (base * 2) STORED,
                          rounded decimal(5,1), FOREIGN KEY (parent) REFERENCES t (id) ON DELETE CASCADE)""");
        DeclaredTable parent = table;
        table =
                database()
                        .declare(
                                "w",
                                "id INT, plain BIGINT, words STRING, checked INT, sole INT, parent BIGINT, base INT, rounded DECIMAL(5,2)",
                                "id");

        assertThat(combined()).containsExactly("plain", "words");
        assertThat(open().<String>transact(t -> t.objection(new GenericRowData(8), 1)))
                .isEqualTo("it is NULL");
        assertThat(open().<String>transact(t -> t.objection(new GenericRowData(8), 2))).isNull();

        table = parent;
        assertThat(open().transact(Transaction::deletesReachOtherRows)).isFalse();
        database()
                .execute(
                        "ALTER TABLE t ADD child int, ADD note int",
                        "ALTER TABLE t ADD FOREIGN KEY (child) REFERENCES w (id) ON DELETE CASCADE");
        assertThat(open().transact(Transaction::deletesReachOtherRows)).isTrue();

        table = database().declare("t", "id BIGINT, note INT", "id");
        assertThat(combined()).containsExactly("note");
        raiseBefore(Kind.UPDATE, "FALSE");
        assertThat(combined()).isEmpty();
    }

    @Test
    void keysChangePlacesOnlyWhereNoRowCanTell() throws Exception {
        database().execute("CREATE TABLE w (id int PRIMARY KEY, n bigint, code int)");
        table = database().declare("w", "id INT, n BIGINT", "id");
        assertThat(open().transact(Transaction::showsOnlyFinalRows)).isTrue();

        database().execute("CREATE UNIQUE INDEX codes ON w (code)");
        assertThat(open().transact(Transaction::showsOnlyFinalRows)).isFalse();

        database().execute("CREATE TABLE v (id int PRIMARY KEY, n bigint CHECK (n < 5))");
        table = database().declare("v", "id INT, n BIGINT", "id");
        assertThat(open().transact(Transaction::showsOnlyFinalRows)).isFalse();
    }

    @Test
    void anEmptyTableThatRefusesAHundredRowsInTurnIsAtFault() throws Exception {
        database().execute("DELETE FROM t");
        raiseBefore(Kind.INSERT, "TRUE");

        DatabaseSession session = open();
        for (long id = 1; id < 100; id++) {
            assertThat(judge(session, insert(id, "a", 1L))).isNotNull();
        }
        assertThatThrownBy(() -> judge(session, insert(100L, "a", 1L)))
                .hasMessageContaining("takes no INSERT at all");
    }

    @Test
    void theLedgerReplacesAllLinesOrNoneAndTellsWritersApart() throws Exception {
        String writer = "it's \\ a job 😀";
        List<Line> old =
                List.of(new Line(-1, 0, "a"), new Line(0, 7, "\"b\""), new Line(127, -1, "c"));
        List<Line> next =
                old.stream().map(l -> new Line(l.keyGroup(), l.number(), l.text() + "é")).toList();
        DatabaseSession session = open(Delivery.EXACTLY_ONCE, 0);
        session.transact(
                t -> {
                    t.ledger().add(writer, old);
                    t.ledger().addIfAbsent(writer, next.get(0));
                    t.ledger().addIfAbsent(writer + " ", next.get(0));
                    return true;
                });

        for (String almost : List.of("A", "a ")) {
            List<Line> wrong = List.of(new Line(-1, 0, almost), old.get(1), old.get(2));
            assertThat(session.<Boolean>transact(t -> t.ledger().replace(writer, wrong, next)))
                    .isFalse();
        }
        assertThat(lines(session, writer)).isEqualTo(old);
        assertThat(session.<Boolean>transact(t -> t.ledger().replace(writer, old, next))).isTrue();
        session.transact(
                t -> {
                    t.ledger().remove(writer, List.of(old.get(0), old.get(2)));
                    return true;
                });
        assertThat(lines(session, writer)).containsExactly(next.get(1));

        database().execute(session.statementToForget(writer));
        assertThat(lines(session, writer)).isEmpty();
        assertThat(lines(session, writer + " ")).containsExactly(next.get(0));
    }

    @Test
    void manySessionsCreateTheLedgerAtOnce() throws Exception {
        List<Future<List<Line>>> started =
                Stream.generate(() -> open(Delivery.EXACTLY_ONCE, 1))
                        .limit(4)
                        .map(session -> start(() -> lines(session, "job")))
                        .toList();

        for (Future<List<Line>> lines : started) {
            assertThat(lines.get()).isEmpty();
        }
    }

    @Test
    void aLockOnTheLedgerSeesAllOfTheTransactionThatItWaitedFor() throws Exception {
        DatabaseSession session = open(Delivery.EXACTLY_ONCE, 0);
        lines(session, "job");
        database().execute("INSERT INTO flink_merge_ledger VALUES ('t', 'job', 1, 0, 'old')");

        try (Connection other = transaction("UPDATE flink_merge_ledger SET line = 'new'")) {
            Future<List<Line>> lines = blocked(() -> lines(session, "job"));
            other.createStatement()
                    .execute("INSERT INTO flink_merge_ledger VALUES ('t', 'job', 0, 0, 'added')");
            other.commit();

            assertThat(lines.get()).map(Line::text).containsExactly("added", "new");
        }
    }

    @Test
    void aLostConnectionIsRetriedUnlessItHeldEarlierWrites() throws Exception {
        DatabaseSession each = open(Delivery.AT_LEAST_ONCE, 1);
        DatabaseSession all = open(Delivery.ALL_OR_NOTHING, 1);
        judge(each, update(1L, "a", 1L));
        judge(all, update(2L, "b", 2L));
        killSessions();

        assertThat(judge(each, insert(3L, "c", 3L))).isNull();
        assertThatThrownBy(() -> judge(all, insert(4L, "d", 4L))).isInstanceOf(IOException.class);
        assertThat(rows()).containsExactly("1|a|1", "2|b|20", "3|c|3");
    }

    @Tag("slow")
    @Test
    void theServerEndsAWaitForALock() throws Exception {
        impatient();
        try (Connection other = transaction("UPDATE t SET n = 0")) {
            assertThatThrownBy(() -> judge(open(), update(1L, "a", 1L)))
                    .hasMessageContaining("timeout");
            assertThat(waiting()).isZero();
            other.rollback();
        }
    }

    @Tag("slow")
    @Test
    void theServerFreesTheLocksOfAStalledTransaction() throws Exception {
        impatient();
        List<Boolean> runs = new ArrayList<>();

        open(Delivery.AT_LEAST_ONCE, 3)
                .transact(
                        t -> {
                            write(t, update(1L, "ours", 1L));
                            try {
                                if (runs.isEmpty()) {
                                    database().execute("UPDATE t SET pin = 'theirs' WHERE id = 1");
                                }
                            } catch (SQLException e) {
                                throw new IOException(e);
                            }
                            return runs.add(true);
                        });

        assertThat(runs).hasSizeGreaterThan(1);
        assertThat(database().rows("SELECT name, pin FROM t WHERE id = 1"))
                .containsExactly("ours|theirs");
    }

    @Test
    void aScanResumesAtAKeyWhateverHasChangedBeforeIt() throws Exception {
        database()
                .execute(
                        "CREATE TABLE pairs (a int, b int, PRIMARY KEY (a, b))",
                        "INSERT INTO pairs VALUES (2, 1), (1, 2), (1, 1), (3, 1)");
        table = database().declare("pairs", "a INT, b INT", "a", "b");
        List<RowData> read = new ArrayList<>();

        for (KeyRange left = new KeyRange(0, null, null, 0); left != null; ) {
            try (TableScan scan = new TableScan(table, getClass().getClassLoader())) {
                scan.startInOrder(left, 1);
                left = scan.next(read::add);
            }
            database().execute("DELETE FROM pairs WHERE a = 1");
        }

        assertThat(read).containsExactly(row(1, 1), row(1, 2), row(2, 1), row(3, 1));
    }

    @Test
    void aViewAndAPartitionedTableSayWhyTheyLackTheKey() throws Exception {
        database()
                .execute(
                        "CREATE VIEW v AS SELECT * FROM t",
                        "CREATE TABLE p (id int, n int, PRIMARY KEY (id, n)) PARTITION BY HASH (n)");

        assertThat(mismatch("v")).contains("is a view");
        assertThat(mismatch("p")).contains("is partitioned", "declare its key: (id, n)");
    }

    final DatabaseSession open() {
        return open(Delivery.AT_LEAST_ONCE, 0);
    }

    final DatabaseSession open(Delivery delivery, int retries) {
        sessions.add(new TableSession(table, getClass().getClassLoader(), delivery, retries));
        return sessions.get(sessions.size() - 1);
    }

    final String mismatch(String name) {
        table = database().declare(name, "id BIGINT", "id");
        return assertThatThrownBy(() -> table.match(getClass().getClassLoader()))
                .actual()
                .getMessage();
    }

    /** The columns whose updates may be combined. */
    final List<String> combined() throws IOException {
        List<String> names = table.rowType().getFieldNames();
        return open().transact(
                        t ->
                                IntStream.range(1, names.size())
                                        .filter(t::combinesUpdatesOf)
                                        .mapToObj(names::get)
                                        .toList());
    }

    /** Writes as a merge does, which makes sure that a refusal is the row's fault. */
    static @Nullable RefusedException judge(DatabaseSession session, RowWrite... writes)
            throws IOException {
        return session.transact(
                t -> {
                    RefusedException refused = write(t, writes);
                    if (refused != null) {
                        t.checkAccepts(writes[0].kind());
                    }
                    return refused;
                });
    }

    final Connection transaction(String sql) throws SQLException {
        Connection connection = database().connect();
        connection.setAutoCommit(false);
        connection.createStatement().execute(sql);
        return connection;
    }

    /** Starts the work, and returns when it waits for a lock. */
    final <T> Future<T> blocked(Callable<T> work) {
        Future<T> started = start(work);
        Job.polling().pollInterval(Duration.ofMillis(150)).until(() -> waiting() > 0);
        return started;
    }

    final List<String> rows() throws SQLException {
        return database().rows("SELECT id, name, n FROM t ORDER BY id");
    }

    static List<Line> lines(DatabaseSession session, String writer) throws IOException {
        return session.transact(t -> t.ledger().lock(writer, -1, 127));
    }

    static RowData row(@Nullable Object... values) {
        return GenericRowData.of(
                Stream.of(values)
                        .map(v -> v instanceof String text ? StringData.fromString(text) : v)
                        .toArray());
    }

    static RowWrite insert(@Nullable Object... values) {
        return new RowWrite(
                Kind.INSERT, row(values), columns(IntStream.range(1, values.length).toArray()));
    }

    static RowWrite update(@Nullable Object... values) {
        return new RowWrite(Kind.UPDATE, row(values), insert(values).columns());
    }

    static RowWrite delete(Object key) {
        return new RowWrite(Kind.DELETE, row(key), columns());
    }

    static BitSet columns(int... positions) {
        BitSet columns = new BitSet();
        IntStream.of(positions).forEach(columns::set);
        return columns;
    }

    private static @Nullable RefusedException write(Transaction transaction, RowWrite... writes)
            throws IOException {
        return transaction.attempt(
                () -> {
                    transaction.lock(Stream.of(writes).map(RowWrite::row).toList(), columns());
                    transaction.write(List.of(writes));
                });
    }

    private static <T> Future<T> start(Callable<T> work) {
        FutureTask<T> task = new FutureTask<>(work);
        new Thread(task).start();
        return task;
    }

    private void impatient() {
        Database database = new Database(database().url(), null, null, null, Duration.ofSeconds(1));
        table =
                new DeclaredTable(
                        database, table.name(), table.rowType(), table.key(), table.zone());
    }

    void lockTheFirstRow() throws Exception {
        List<RowData> keys = List.of(row(1L, null));
        open().transact(t -> t.attempt(() -> t.lock(keys, columns(1))));
    }
}
