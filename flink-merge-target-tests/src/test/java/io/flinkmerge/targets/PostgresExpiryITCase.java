package io.flinkmerge.targets;

import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.types.Row;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.sql.SQLException;
import java.time.LocalDateTime;
import java.util.HashSet;
import java.util.Set;

import static org.assertj.core.api.Assertions.assertThat;

/** {@code merge.expire-after} on a table that an application shares. */
@Tag("slow")
class PostgresExpiryITCase {

    private static final int MANY = 250_000;
    private static final LocalDateTime DAY = LocalDateTime.of(2020, 1, 1, 0, 0);
    private static final String WATERMARK = ", WATERMARK FOR ts AS ts";
    private static final String CARTS = "SELECT id, status FROM carts WHERE id > 0 ORDER BY id";
    private static final String REJECTS = "SELECT reason FROM rejects";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @TempDir Path folder;

    private final TestTable events = TestTable.unbounded();

    @BeforeEach
    void createTables() throws SQLException {
        postgres.execute(
                """
                CREATE TABLE carts (id int PRIMARY KEY, status text, ts timestamp(3));
                CREATE TABLE rejects (reason text, detail text, event text, applied boolean, rejected_at timestamp(3))""");
    }

    @Test
    void byTheClockClosedRowsLeaveAndOnlyANewerEventBringsOneBack() throws Exception {
        postgres.execute(
                "INSERT INTO carts VALUES (1, 'closed', '2020-01-01 02:00'), (2, 'open', '2020-01-01 02:00')");
        events.add(cart(3, "closed", 2), cart(4, "open", 2));

        Job job = start("", "'100 ms', 'merge.expire-when' = 'status = ''closed'''");
        await(job, CARTS, "2|open", "4|open");

        events.add(cart(1, "open", 1), cart(3, "open", 1));
        await(job, REJECTS, "STALE", "STALE");
        assertThat(postgres.rows(CARTS)).containsExactly("2|open", "4|open");

        events.add(cart(1, "open", 3), cart(2, "closed", 3));
        await(job, CARTS, "1|open", "4|open");
    }

    @Test
    void byTheWatermarkATouchedRowStaysForAnotherPeriod() throws Exception {
        postgres.execute(
                "INSERT INTO carts SELECT id, 'old', '2020-01-01' FROM generate_series(1, 2) id");
        events.add(cart(3, "new", 0), cart(4, "new", 0));
        Job job = start(WATERMARK, "'10 h'");
        await(job, CARTS, "1|old", "2|old", "3|new", "4|new");

        postgres.execute(
                """
                UPDATE carts SET ts = '2020-01-01 09:00' WHERE id = 2;
                UPDATE carts SET status = 'touched' WHERE id = 4""");
        passHour(11);
        await(job, CARTS, "2|old", "4|touched");

        events.add(cart(1, "late", 9), cart(3, "late", 9));
        await(job, REJECTS, "STALE", "STALE");
        assertThat(postgres.rows(CARTS)).containsExactly("2|old", "4|touched");

        passHour(21);
        await(job, CARTS);
    }

    @Test
    void checkpointsCompleteWhileManyRowsLeaveAtOnce() throws Exception {
        postgres.execute(
                "INSERT INTO carts SELECT id, 'old', '2020-01-01' FROM generate_series(1, %d) id"
                        .formatted(MANY));
        Job job = start(WATERMARK, "'10 h'");
        Set<Integer> leftAtCheckpoints = new HashSet<>();

        passHour(11);
        job.eventually(
                () -> {
                    job.checkpoint();
                    String left = postgres.rows("SELECT count(*) FROM carts WHERE id > 0").get(0);
                    leftAtCheckpoints.add(Integer.valueOf(left));
                    assertThat(left).isEqualTo("0");
                });

        assertThat(leftAtCheckpoints)
                .filteredOn(left -> left > 0 && left < MANY)
                .hasSizeGreaterThan(2);
    }

    private static Row cart(int id, String status, int hour) {
        return Row.of(id, status, DAY.plusHours(hour));
    }

    /** Each of the two subtasks that assign watermarks gets a row. */
    private void passHour(int hour) {
        events.add(cart(0, "clock", hour), cart(0, "clock", hour));
    }

    private Job start(String watermark, String expireAfter) throws Exception {
        String columns = "id INT, status STRING, ts TIMESTAMP(3)" + watermark;
        return flink.streaming()
                .withManualCheckpoints()
                .set("execution.checkpointing.dir", folder.toUri().toString())
                .run(
                        "CREATE TABLE events (%s) WITH (%s)".formatted(columns, events.options("")),
                        """
                        CREATE TABLE carts (%s, PRIMARY KEY (id) NOT ENFORCED) WITH ('connector' = 'merge',
                          'merge.comparison-columns' = 'ts', 'merge.expire-after' = %s, %s, %s)"""
                                .formatted(
                                        columns,
                                        expireAfter,
                                        JdbcDatabase.of(postgres).options("target.", "carts"),
                                        JdbcDatabase.of(postgres).options("rejects.", "rejects")))
                .start("INSERT INTO carts SELECT * FROM events");
    }

    private void await(Job job, String query, String... rows) {
        job.eventually(
                () -> {
                    job.checkpoint();
                    assertThat(postgres.rows(query)).containsExactly(rows);
                });
    }
}
