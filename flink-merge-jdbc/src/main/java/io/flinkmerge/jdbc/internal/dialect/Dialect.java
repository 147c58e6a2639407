package io.flinkmerge.jdbc.internal.dialect;

import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One family of databases. In every statement on many rows, the table is named {@code t}. */
public interface Dialect {

    /** What an error means for the statement that met it. */
    enum Failure {
        /** Another try may succeed: a lost connection, a deadlock, a server that restarts. */
        PASSING,
        /** A key exists already, which may be because another session has just inserted it. */
        DUPLICATE,
        /** The database does not accept a row's content. */
        REFUSAL,
        FATAL
    }

    /** Empty for the URL of a database that the connector does not know. */
    static Optional<Dialect> of(String url) {
        if (url.startsWith("jdbc:postgresql:")) {
            return Optional.of(new PostgresDialect());
        }
        return url.startsWith("jdbc:mysql:") || url.startsWith("jdbc:mariadb:")
                ? Optional.of(new MySqlDialect())
                : Optional.empty();
    }

    /** Settings for the driver, which those in the URL override. */
    Map<String, String> driverProperties();

    /** Empty if there is no table of this name, which is written as in SQL. */
    Optional<CatalogTable> describe(Connection connection, String name) throws SQLException;

    /** Prepares a new connection for reading and writing these fields. */
    void prepareSession(Connection connection, List<Field> fields) throws SQLException;

    /**
     * Has each statement of the open transaction check the constraints that wait for its commit.
     */
    void checkConstraintsAtOnce(Connection connection) throws SQLException;

    /** Makes the statement's result arrive in parts. */
    void stream(PreparedStatement statement, int fetchSize) throws SQLException;

    String quote(String identifier);

    /** The expression that reads the field. */
    String selected(Field field);

    /** Adds one value of the field to a statement. */
    void addValue(Sql sql, Field field, @Nullable Object value);

    /** How many rows one statement takes at most. */
    int rowsPerStatement();

    /**
     * Finds the rows that have these values. The first column of the result lists the places, from
     * 1 and between commas, of the values that the row matches.
     *
     * @param selected the fields that follow it
     */
    Sql find(String table, List<Field> by, List<Values> rows, List<Field> selected);

    /** As {@link #find} without fields, and locks the rows in the order of their keys. */
    Sql lock(String table, List<Field> key, List<Values> rows);

    Sql delete(String table, List<Field> key, List<Values> rows);

    /** Sets the fields, each in the rows that {@linkplain Values#set() set} it. */
    Sql update(String table, List<Field> key, List<Field> fields, List<Values> rows);

    /** Gives the fields their defaults in all the rows. */
    Sql reset(String table, List<Field> key, List<Field> fields, List<Values> rows);

    /** Inserts the rows. A field that a row does not set gets its default. */
    default Sql insert(String table, List<Field> key, List<Field> fields, List<Values> rows) {
        List<Field> named = Stream.concat(key.stream(), fields.stream()).toList();
        Sql sql = new Sql("INSERT INTO " + table + " (" + Field.names(named) + ") VALUES ");
        for (int i = 0; i < rows.size(); i++) {
            Values row = rows.get(i);
            for (int column = 0; column < named.size(); column++) {
                Field field = named.get(column);
                sql.add(column > 0 ? "," : i > 0 ? "),(" : "(");
                if (column < key.size() || row.sets(field)) {
                    addValue(sql, field, row.of(field));
                } else {
                    sql.add("DEFAULT");
                }
            }
        }
        return sql.add(")");
    }

    /** Runs statements that have no result, and returns the number of rows that they met. */
    default int execute(Connection connection, List<Sql> statements) throws SQLException {
        int rows = 0;
        for (Sql statement : statements) {
            rows += statement.execute(connection);
        }
        return rows;
    }

    Failure classify(SQLException error);
}
