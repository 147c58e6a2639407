package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.jdbc.internal.type.DatabaseType.Kind;

import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import static java.util.stream.Collectors.joining;

/**
 * MySQL and MariaDB. A statement on many rows picks each row's values by comparing its key, since
 * only a comparison with the column itself follows the column's collation.
 */
final class MySqlDialect implements Dialect {

    /** Each row is compared with half the keys of its statement, so a statement has few. */
    private static final int ROWS_PER_STATEMENT = 100;

    private static final int DUPLICATE_ENTRY = 1062;

    /** Data exceptions, constraints, view checks and SIGNAL. */
    private static final List<String> REFUSED_STATES = List.of("22", "23", "44", "45");

    /**
     * Refusals that have no such state: a truncated value, text outside the column's character set,
     * a missing default, a row too large, a view's check, a trigger's signal and a CHECK.
     */
    private static final Set<Integer> REFUSED_CODES =
            Set.of(1265, 1267, 1270, 1271, 1300, 1366, 3854, 3988, 1364, 1118, 1369, 1644, 3819);

    /** Too many connections, a shutdown, a lock timeout, a read-only server, a killed session. */
    private static final Set<Integer> PASSING_CODES =
            Set.of(1040, 1053, 1205, 1290, 1317, 1927, 4031);

    @Override
    public Map<String, String> driverProperties() {
        return Map.of();
    }

    @Override
    public Optional<CatalogTable> describe(Connection connection, String name) throws SQLException {
        return new MySqlCatalog(connection, this).describe(name);
    }

    @Override
    public void prepareSession(Connection connection, List<Field> fields) throws SQLException {
        // Otherwise a bad value is cut or replaced, the key 0 becomes the next free one, and the
        // server gives up on a scan that backpressure holds for a minute.
        Sql settings =
                new Sql(
                        "SET SESSION sql_mode = CONCAT_WS(',', NULLIF(@@sql_mode, ''),"
                                + " 'STRICT_ALL_TABLES,NO_AUTO_VALUE_ON_ZERO'), net_write_timeout = 86400");
        // Only where needed, as the zone also decides what a default of CURRENT_TIMESTAMP stores.
        if (fields.stream().anyMatch(field -> field.type().kind() == Kind.INSTANT)) {
            settings.add(", time_zone = '+00:00'");
        }
        settings.execute(connection);
    }

    @Override
    public void checkConstraintsAtOnce(Connection connection) {}

    @Override
    public void stream(PreparedStatement statement, int fetchSize) throws SQLException {
        // MySQL's own driver streams for this one size alone, which MariaDB's refuses.
        String driver = statement.getConnection().getMetaData().getDriverName();
        statement.setFetchSize(driver.contains("MariaDB") ? fetchSize : Integer.MIN_VALUE);
    }

    @Override
    public String quote(String identifier) {
        return Names.quote(identifier, '`');
    }

    /** Drivers guess at small integers and at zones, and the server shows a FLOAT in 6 digits. */
    @Override
    public String selected(Field field) {
        String column = "t." + field.sql();
        return switch (field.type().kind()) {
            case INTEGER, UNSIGNED -> column + " + 0";
            case FLOAT -> column + " + 0e0";
            case DATE -> "IF(MONTH(" + column + ") > 0, " + column + ", NULL)";
            case TIMESTAMP, INSTANT ->
                    "IF(MONTH(" + column + ") > 0, CAST(" + column + " AS CHAR), NULL)";
            default -> column;
        };
    }

    @Override
    public void addValue(Sql sql, Field field, @Nullable Object value) {
        sql.add("?", value);
    }

    @Override
    public int rowsPerStatement() {
        return ROWS_PER_STATEMENT;
    }

    @Override
    public Sql find(String table, List<Field> by, List<Values> rows, List<Field> selected) {
        Sql sql = new Sql("SELECT CONCAT_WS(','");
        for (int i = 0; i < rows.size(); i++) {
            addMatch(sql.add(", IF("), by, rows.get(i)).add(", " + (i + 1) + ", NULL)");
        }
        sql.add(")");
        selected.forEach(field -> sql.add(", " + selected(field)));
        return addWhere(sql.add(" FROM " + table + " t"), by, rows);
    }

    @Override
    public Sql lock(String table, List<Field> key, List<Values> rows) {
        return find(table, key, rows, List.of())
                .add(" ORDER BY " + Field.names(key) + " FOR UPDATE");
    }

    @Override
    public Sql delete(String table, List<Field> key, List<Values> rows) {
        return addWhere(new Sql("DELETE FROM " + table), key, rows);
    }

    @Override
    public Sql update(String table, List<Field> key, List<Field> fields, List<Values> rows) {
        Sql sql = new Sql("UPDATE " + table + " SET ");
        for (int i = 0; i < fields.size(); i++) {
            Field field = fields.get(i);
            sql.add((i == 0 ? "" : ", ") + field.sql() + " = CASE");
            for (Values row : rows) {
                if (row.sets(field)) {
                    addMatch(sql.add(" WHEN "), key, row).add(" THEN ?", row.of(field));
                }
            }
            sql.add(" ELSE " + field.sql() + " END");
        }
        return addWhere(sql, key, rows);
    }

    @Override
    public Sql reset(String table, List<Field> key, List<Field> fields, List<Values> rows) {
        String defaults = fields.stream().map(f -> f.sql() + " = DEFAULT").collect(joining(", "));
        return addWhere(new Sql("UPDATE " + table + " SET " + defaults), key, rows);
    }

    @Override
    public Failure classify(SQLException error) {
        String state = String.valueOf(error.getSQLState());
        int code = error.getErrorCode();
        if (code == DUPLICATE_ENTRY) {
            return Failure.DUPLICATE;
        } else if (REFUSED_CODES.contains(code)
                || REFUSED_STATES.stream().anyMatch(state::startsWith)) {
            return Failure.REFUSAL;
        }
        return state.startsWith("08") || state.startsWith("40") || PASSING_CODES.contains(code)
                ? Failure.PASSING
                : Failure.FATAL;
    }

    private static Sql addMatch(Sql sql, List<Field> by, Values row) {
        for (int i = 0; i < by.size(); i++) {
            sql.add(i == 0 ? "" : " AND ").add(by.get(i).sql()).add("=?", row.of(by.get(i)));
        }
        return sql;
    }

    private static Sql addWhere(Sql sql, List<Field> by, List<Values> rows) {
        sql.add(" WHERE (" + Field.names(by) + ") IN (");
        for (int i = 0; i < rows.size(); i++) {
            for (int column = 0; column < by.size(); column++) {
                sql.add(column > 0 ? ",?" : i > 0 ? "),(?" : "(?", rows.get(i).of(by.get(column)));
            }
        }
        return sql.add("))");
    }
}
