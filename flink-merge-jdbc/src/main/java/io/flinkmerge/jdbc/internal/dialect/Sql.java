package io.flinkmerge.jdbc.internal.dialect;

import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The text of a statement, and its parameters. No value ever becomes part of the text. */
public final class Sql {

    /** Takes one row of a result. */
    public interface RowReader<T> {
        T read(ResultSet row) throws SQLException;
    }

    private final StringBuilder text = new StringBuilder();
    private final List<@Nullable Object> parameters = new ArrayList<>();

    public Sql(String start, @Nullable Object... values) {
        text.append(start);
        parameters.addAll(Arrays.asList(values));
    }

    public Sql add(String more) {
        text.append(more);
        return this;
    }

    /** Adds text that has one question mark. */
    public Sql add(String more, @Nullable Object value) {
        parameters.add(value);
        return add(more);
    }

    /** Returns the number of rows that it met. */
    public int execute(Connection connection) throws SQLException {
        try (PreparedStatement statement = prepare(connection)) {
            statement.execute();
            int rows = 0;
            for (; statement.getUpdateCount() >= 0; statement.getMoreResults()) {
                rows += statement.getUpdateCount();
            }
            return rows;
        }
    }

    /** About how many bytes it takes to send. */
    long size() {
        return text.length() + parameters.stream().mapToLong(Sql::sizeOf).sum();
    }

    private static long sizeOf(@Nullable Object value) {
        if (value instanceof Object[] values) {
            return Arrays.stream(values).mapToLong(Sql::sizeOf).sum();
        }
        return value instanceof boolean[] flags
                ? flags.length
                : String.valueOf(value).getBytes(UTF_8).length + 1;
    }

    /** The statements as one text. */
    static Sql together(List<Sql> statements) {
        Sql all = new Sql("");
        for (Sql statement : statements) {
            all.text.append(statement.text).append(';');
            all.parameters.addAll(statement.parameters);
        }
        return all;
    }

    public <T> List<T> query(Connection connection, RowReader<T> reader) throws SQLException {
        try (PreparedStatement statement = prepare(connection);
                ResultSet result = statement.executeQuery()) {
            List<T> rows = new ArrayList<>();
            while (result.next()) {
                rows.add(reader.read(result));
            }
            return rows;
        }
    }

    public PreparedStatement prepare(Connection connection) throws SQLException {
        PreparedStatement statement = connection.prepareStatement(text.toString());
        for (int i = 0; i < parameters.size(); i++) {
            statement.setObject(i + 1, parameters.get(i));
        }
        return statement;
    }
}
