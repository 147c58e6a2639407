package io.flinkmerge.targets;

import io.flinkmerge.jdbc.internal.access.Database;
import io.flinkmerge.jdbc.internal.access.DeclaredTable;
import io.flinkmerge.jdbc.internal.dialect.Sql;

import org.apache.flink.table.types.logical.RowType;
import org.apache.flink.table.types.logical.utils.LogicalTypeParser;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;

/** A test's own database, on either kind of server. */
record JdbcDatabase(String url) {

    static JdbcDatabase of(Postgres postgres) {
        return new JdbcDatabase(
                postgres.url() + "?user=" + Postgres.USER + "&password=" + Postgres.PASSWORD);
    }

    /** The options of a {@code partial-jdbc} table. */
    String options(String prefix, String table) {
        return "'$connector' = 'partial-jdbc', '$url' = '%s', '$table-name' = '%s'"
                .replace("$", prefix)
                .formatted(url, table.replace("'", "''"));
    }

    /** A table for the connector's own classes, with its columns as in Flink's SQL. */
    DeclaredTable declare(String table, String columns, String... key) {
        RowType type =
                (RowType)
                        LogicalTypeParser.parse(
                                "ROW<" + columns + ">", getClass().getClassLoader());
        return new DeclaredTable(
                new Database(url, null, null, null, Job.PATIENCE),
                table,
                type,
                List.of(key),
                ZoneOffset.UTC);
    }

    Connection connect() throws SQLException {
        return DriverManager.getConnection(url);
    }

    void execute(String... statements) throws SQLException {
        try (Connection connection = connect();
                Statement statement = connection.createStatement()) {
            for (String sql : statements) {
                statement.execute(sql);
            }
        }
    }

    /** The query's rows, with their values as text between bars. */
    List<String> rows(String query) throws SQLException {
        try (Connection connection = connect()) {
            return new Sql(query).query(connection, JdbcDatabase::text);
        }
    }

    private static String text(ResultSet row) throws SQLException {
        List<String> values = new ArrayList<>();
        for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
            values.add(row.getString(i));
        }
        return String.join("|", values);
    }
}
