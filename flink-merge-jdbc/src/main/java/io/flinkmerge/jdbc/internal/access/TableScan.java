package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.jdbc.internal.dialect.Dialect;
import io.flinkmerge.jdbc.internal.dialect.Field;
import io.flinkmerge.jdbc.internal.dialect.Sql;
import io.flinkmerge.jdbc.internal.type.DatabaseType.Kind;

import org.apache.flink.table.data.RowData;

import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

/** A connection that cuts a table into key ranges, or streams the rows of one range at a time. */
public final class TableScan implements AutoCloseable {

    /** Types whose values come back exactly as they are stored, so that they can bound a range. */
    private static final Set<Kind> DIVISIBLE =
            Set.of(
                    Kind.INTEGER,
                    Kind.UNSIGNED,
                    Kind.TEXT,
                    Kind.CHAR,
                    Kind.UUID,
                    Kind.BINARY,
                    Kind.BYTES,
                    Kind.DATE);

    private final Connection connection;
    private final MatchedTable table;
    private final Dialect dialect;
    private @Nullable ResultSet rows;

    public TableScan(DeclaredTable declared, ClassLoader classLoader) throws SQLException {
        this.connection = declared.database().connect(classLoader);
        this.dialect = declared.database().dialect();
        try {
            this.table = declared.match(connection);
            dialect.prepareSession(connection, table.fields());
        } catch (SQLException | RuntimeException e) {
            connection.close();
            throw e;
        }
    }

    /**
     * Ranges that cover the table. Their bounds come from a walk along the key's index, so they
     * hold equally many rows however the keys are spread.
     *
     * @param count how many to aim at; a poor estimate of the table's size gives more or fewer
     */
    public List<KeyRange> divide(int count, long leastRows) throws SQLException {
        List<KeyRange> ranges = new ArrayList<>();
        Object from = null;
        if (count > 1 && !table.key().isEmpty() && DIVISIBLE.contains(first().type().kind())) {
            long step = Math.max(leastRows, (size() + count - 1) / count);
            for (Object to = boundAfter(null, step); to != null; to = boundAfter(to, step - 1)) {
                ranges.add(new KeyRange(ranges.size(), from, to, 0));
                from = to;
            }
        }
        ranges.add(new KeyRange(ranges.size(), from, null, 0));
        return ranges;
    }

    /** Starts on the rows of the range, in any order. */
    public void start(KeyRange range, int fetchSize) throws SQLException {
        run(select(range), fetchSize);
    }

    /** Starts on the rows that the range has left, in the order of the key if there is one. */
    public void resume(KeyRange range, int fetchSize) throws SQLException {
        Sql sql = select(range);
        if (!table.key().isEmpty()) {
            sql.add(
                    table.key().stream()
                            .map(f -> "t." + f.sql())
                            .collect(joining(", ", " ORDER BY ", "")));
        }
        run(sql.add(" LIMIT ?", Long.MAX_VALUE / 2).add(" OFFSET ?", range.rowsRead()), fetchSize);
    }

    /** Null at the end of the range. */
    public @Nullable RowData next() throws SQLException {
        ResultSet open = requireNonNull(rows);
        if (open.next()) {
            return table.read(open, 1);
        }
        rows = null;
        open.getStatement().close();
        if (!connection.getAutoCommit()) {
            connection.commit();
        }
        return null;
    }

    @Override
    public void close() throws SQLException {
        if (rows == null) {
            connection.close();
        } else {
            // To close in good order, MySQL's drivers would first read the rest of the result.
            connection.abort(Runnable::run);
        }
    }

    private void run(Sql sql, int fetchSize) throws SQLException {
        PreparedStatement statement = sql.prepare(connection);
        dialect.stream(statement, fetchSize);
        rows = statement.executeQuery();
    }

    private Sql select(KeyRange range) {
        String columns = table.fields().stream().map(dialect::selected).collect(joining(", "));
        Sql sql = new Sql("SELECT " + columns + " FROM " + table.name() + " t WHERE TRUE");
        if (range.from() != null) {
            dialect.addValue(sql.add(" AND t." + first().sql() + " >= "), first(), range.from());
        }
        if (range.to() != null) {
            dialect.addValue(sql.add(" AND (t." + first().sql() + " < "), first(), range.to());
            // The columns of a unique index may be NULL.
            sql.add(range.from() == null ? " OR t." + first().sql() + " IS NULL)" : ")");
        }
        return sql;
    }

    private long size() throws SQLException {
        return table.estimatedRows() > 0
                ? table.estimatedRows()
                : new Sql("SELECT count(*) FROM " + table.name())
                        .query(connection, row -> row.getLong(1))
                        .get(0);
    }

    /**
     * Skips rows beyond the last bound, and gives the next one's value; null at the table's end.
     */
    private @Nullable Object boundAfter(@Nullable Object last, long skipped) throws SQLException {
        Field field = first();
        String column = "t." + field.sql();
        Sql sql =
                new Sql(
                        "SELECT "
                                + dialect.selected(field)
                                + " FROM "
                                + table.name()
                                + " t WHERE "
                                + column);
        if (last == null) {
            sql.add(" IS NOT NULL");
        } else {
            dialect.addValue(sql.add(" > "), field, last);
        }
        Optional<Object> found =
                sql
                        .add(" ORDER BY " + column + " LIMIT 1 OFFSET ?", skipped)
                        .query(connection, row -> Optional.ofNullable(table.read(row, 1, field)))
                        .stream()
                        .flatMap(Optional::stream)
                        .findAny();
        Object bound = found.map(field.mapping()::toDatabase).orElse(null);
        // An infinite date is read as the last finite one, and would be found again and again.
        return Objects.deepEquals(bound, last) ? null : bound;
    }

    private Field first() {
        return table.key().get(0);
    }
}
