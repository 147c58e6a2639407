package io.flinkmerge.targets;

import io.flinkmerge.internal.partial.PartialWriter;
import io.flinkmerge.internal.partial.PartialWriter.Refusal;
import io.flinkmerge.internal.partial.RowWrite;
import io.flinkmerge.jdbc.internal.access.DeclaredTable;
import io.flinkmerge.jdbc.internal.access.TableWriter;

import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.StringData;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

import java.io.IOException;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

/** The writer of {@code partial-jdbc} beside other sessions of a PostgreSQL server. */
class PartialJdbcWriterITCase {

    private static final int COLUMNS = 6;
    private static final String OURS =
            "FROM pg_stat_activity WHERE application_name = 'flink-merge' AND datname = current_database()";

    @RegisterExtension final Postgres postgres = new Postgres();

    private DeclaredTable table;

    @BeforeEach
    void createTheTable() throws SQLException {
        postgres.execute(
                """
                CREATE TYPE mood AS ENUM ('x');
                CREATE TABLE t (id bigint PRIMARY KEY, c1 text, c2 text, c3 text, c4 text, c5 text, c6 mood);
                INSERT INTO t (id, c1) VALUES (1, 'old'), (2, 'old')""");
        String columns =
                "id BIGINT, c1 STRING, c2 STRING, c3 STRING, c4 STRING, c5 STRING, c6 STRING";
        table = JdbcDatabase.of(postgres).declare("t", columns, "id");
    }

    @Test
    void rowsWithDifferentColumnsShareAFewStatements() throws Exception {
        postgres.execute(
                """
                INSERT INTO t (id) SELECT generate_series(3, 63);
                CREATE SEQUENCE statements;
                CREATE FUNCTION count_it() RETURNS trigger LANGUAGE plpgsql
                  AS $$ BEGIN PERFORM nextval('statements'); RETURN NULL; END $$;
                UPDATE t SET c1 = 'o', c2 = 'o', c3 = 'o', c4 = 'o', c5 = 'o';
                ALTER TABLE t ALTER c1 SET DEFAULT 'o', ALTER c2 SET DEFAULT 'o', ALTER c3 SET DEFAULT 'o',
                  ALTER c4 SET DEFAULT 'o', ALTER c5 SET DEFAULT 'o';
                CREATE TRIGGER counted AFTER INSERT OR UPDATE ON t EXECUTE FUNCTION count_it()""");
        // Key k sets the columns of its low five bits. Keys from 64 on are new.
        List<RowWrite> batch = IntStream.range(1, 128).mapToObj(id -> write(id, id & 31)).toList();

        try (PartialWriter writer = committing(0)) {
            assertThat(writer.write(batch)).isEmpty();
        }

        assertThat(
                        postgres.rows(
                                "SELECT translate(c5 || c4 || c3 || c2 || c1, 'ox', '01')::bit(5)::int = id & 31 FROM t"))
                .hasSize(127)
                .containsOnly("t");
        assertThat(postgres.rows("SELECT last_value FROM statements")).containsExactly("9");
    }

    @Test
    void aBatchMayNeedMoreParametersThanTheDriverTakesAtOnce() throws Exception {
        int width = 1000;
        String columns =
                IntStream.rangeClosed(1, width)
                        .mapToObj(i -> "c" + i + " SMALLINT")
                        .collect(Collectors.joining(", "));
        postgres.execute(
                "CREATE TABLE wide (id bigint PRIMARY KEY, "
                        + columns
                        + "); INSERT INTO wide SELECT generate_series(1, 1000)");
        table = JdbcDatabase.of(postgres).declare("wide", "id BIGINT, " + columns, "id");
        BitSet all = new BitSet();
        all.set(1, width + 1);
        List<RowWrite> batch = new ArrayList<>();
        for (long id = 1; id <= 1000; id++) {
            GenericRowData row = new GenericRowData(width + 1);
            row.setField(0, id);
            row.setField(width, (short) id);
            batch.add(new RowWrite(RowWrite.Kind.UPSERT, row, all, all));
        }

        try (PartialWriter writer = committing(0)) {
            assertThat(writer.write(batch)).isEmpty();
        }

        assertThat(postgres.rows("SELECT count(*) FROM wide WHERE c1000 = id"))
                .containsExactly("1000");
    }

    @Test
    @Timeout(value = 2, unit = TimeUnit.MINUTES, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void largeRowsPassATriggerThatSendsNotices() throws Exception {
        postgres.execute(
                """
                INSERT INTO t (id) SELECT generate_series(3, 1000);
                CREATE FUNCTION tell() RETURNS trigger LANGUAGE plpgsql
                  AS $$ BEGIN RAISE NOTICE '%', NEW; RETURN NEW; END $$;
                CREATE TRIGGER told BEFORE UPDATE ON t FOR EACH ROW EXECUTE FUNCTION tell()""");
        List<RowWrite> batch =
                IntStream.rangeClosed(1, 1000)
                        .mapToObj(id -> write(id, 1 + id % 2, "x".repeat(40_000)))
                        .toList();

        try (PartialWriter writer = committing(0)) {
            assertThat(writer.write(batch)).isEmpty();
        }

        assertThat(postgres.rows("SELECT count(*) FROM t WHERE 40000 IN (length(c1), length(c2))"))
                .containsExactly("1000");
    }

    @Test
    void aLostConnectionIsRetriedUnlessItHeldEarlierWrites() throws Exception {
        try (PartialWriter each = committing(1);
                PartialWriter all =
                        TableWriter.allOrNothing(table, getClass().getClassLoader(), 1)) {
            each.write(List.of(write(1, 1)));
            all.write(List.of(write(2, 1)));
            postgres.execute("SELECT pg_terminate_backend(pid, 60000) " + OURS);

            assertThat(each.write(List.of(write(3, 1)))).isEmpty();
            assertThatThrownBy(() -> all.write(List.of(write(4, 1))))
                    .isInstanceOf(IOException.class);
        }

        assertThat(firstColumns()).containsExactly("1|x", "2|old", "3|x");
    }

    @Test
    void rowsAreLockedInKeyOrderAndADeadlockIsRetried() throws Exception {
        try (PartialWriter writer = committing(5);
                Connection other =
                        transaction(
                                "SET deadlock_timeout = '1 h'; UPDATE t SET c1 = 'other' WHERE id = 2")) {
            Future<List<Refusal>> written = blocked(writer, write(2, 1), write(1, 1));
            assertThat(postgres.rows("SELECT id FROM t FOR UPDATE SKIP LOCKED")).isEmpty();
            other.createStatement().execute("UPDATE t SET c1 = 'other' WHERE id = 1");
            other.commit();

            assertThat(written.get()).isEmpty();
        }

        assertThat(firstColumns()).containsExactly("1|x", "2|x");
    }

    @Test
    void aRowThatAnotherSessionInsertsMeanwhileIsUpdated() throws Exception {
        try (PartialWriter writer = committing(0);
                Connection other = transaction("INSERT INTO t (id, c2) VALUES (3, 'other')")) {
            Future<List<Refusal>> written = blocked(writer, write(3, 1));
            other.commit();

            assertThat(written.get()).isEmpty();
        }

        assertThat(postgres.rows("SELECT c1, c2 FROM t WHERE id = 3")).containsExactly("x|other");
    }

    @Test
    void aConstraintThatWaitsForTheCommitRefusesItsRowAlone() throws Exception {
        postgres.execute(
                """
                CREATE TABLE parents (name text PRIMARY KEY);
                ALTER TABLE t ADD FOREIGN KEY (c2) REFERENCES parents DEFERRABLE INITIALLY DEFERRED""");

        for (PartialWriter writer :
                List.of(
                        committing(0),
                        TableWriter.allOrNothing(table, getClass().getClassLoader(), 0))) {
            try (writer) {
                postgres.execute("UPDATE t SET c1 = 'old'");
                assertThat(writer.write(List.of(write(2, 3), write(1, 1))))
                        .singleElement()
                        .matches(
                                refusal ->
                                        refusal.index() == 0
                                                && refusal.message().contains("foreign key"));
                writer.finish();
            }
            assertThat(firstColumns()).containsExactly("1|x", "2|old");
        }
    }

    @Test
    void aMissingPrivilegeIsNoRefusal() throws Exception {
        try (PartialWriter writer = committing(5)) {
            postgres.execute(
                    "CREATE FUNCTION deny() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE insufficient_privilege; END $$;"
                            + " CREATE TRIGGER denied BEFORE UPDATE ON t EXECUTE FUNCTION deny()");

            assertThatThrownBy(() -> writer.write(List.of(write(1, 1))))
                    .hasMessageContaining("insufficient_privilege");
        }
    }

    @Test
    void aLabelThatIsAddedLaterIsAccepted() throws Exception {
        GenericRowData row = new GenericRowData(COLUMNS + 1);
        row.setField(COLUMNS, StringData.fromString("later"));
        try (PartialWriter writer = committing(0)) {
            assertThat(writer.objection(row, COLUMNS)).contains("not a label");
            postgres.execute("ALTER TYPE mood ADD VALUE 'later'");

            Job.polling().until(() -> writer.objection(row, COLUMNS) == null);
        }
    }

    private PartialWriter committing(int retries) {
        return TableWriter.committing(table, getClass().getClassLoader(), retries);
    }

    private Connection transaction(String sql) throws SQLException {
        Connection connection = postgres.connect();
        connection.setAutoCommit(false);
        connection.createStatement().execute(sql);
        return connection;
    }

    /** Starts the write, and returns when it waits for a lock. */
    private Future<List<Refusal>> blocked(PartialWriter writer, RowWrite... batch) {
        FutureTask<List<Refusal>> written = new FutureTask<>(() -> writer.write(List.of(batch)));
        new Thread(written).start();
        Job.polling().until(() -> postgres.rows("SELECT wait_event_type " + OURS).contains("Lock"));
        return written;
    }

    private List<String> firstColumns() throws SQLException {
        return postgres.rows("SELECT id, c1 FROM t ORDER BY id");
    }

    /** Sets the columns whose bits are set, from {@code c1} up, to "x". */
    private static RowWrite write(long id, long columns) {
        return write(id, columns, "x");
    }

    private static RowWrite write(long id, long columns, String value) {
        BitSet set = BitSet.valueOf(new long[] {columns << 1});
        GenericRowData row = new GenericRowData(COLUMNS + 1);
        row.setField(0, id);
        set.stream().forEach(column -> row.setField(column, StringData.fromString(value)));
        return new RowWrite(RowWrite.Kind.UPSERT, row, set, set);
    }
}
