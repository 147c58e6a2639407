package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.jdbc.internal.dialect.Dialect;
import io.flinkmerge.jdbc.internal.dialect.Field;
import io.flinkmerge.jdbc.internal.dialect.Sql;
import io.flinkmerge.jdbc.internal.dialect.Values;

import org.apache.flink.table.data.RowData;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The statements on many rows, cut to the size that a database takes. */
final class Statements {

    /**
     * Well below MariaDB's default packet of 16 MB, although a character may take several bytes.
     */
    private static final long MAX_CHARACTERS = 2 << 20;

    /** PostgreSQL's protocol and MySQL's prepared statements count parameters in 16 bits. */
    private static final int MAX_PARAMETERS = 32_000;

    /** Up to so many sets of columns get an UPDATE each. The rarer ones share one. */
    private static final int MAX_UPDATES = 8;

    private final Connection connection;
    private final MatchedTable table;
    private final Dialect dialect;

    Statements(Connection connection, MatchedTable table) {
        this.connection = connection;
        this.table = table;
        this.dialect = table.dialect();
    }

    /** For each of the values in turn, the rows that have it. */
    List<List<RowData>> find(List<Field> by, List<Values> wanted) throws SQLException {
        List<List<RowData>> found = new ArrayList<>();
        for (List<Values> part : cut(wanted, by.size())) {
            int start = found.size();
            part.forEach(each -> found.add(new ArrayList<>()));
            dialect.find(table.name(), by, part, table.fields())
                    .query(
                            connection,
                            result -> {
                                RowData row = table.read(result, 2);
                                places(result).forEach(place -> found.get(start + place).add(row));
                                return row;
                            });
        }
        return found;
    }

    /** Locks the rows that exist, and returns their places. */
    BitSet lock(List<Values> rows) throws SQLException {
        BitSet existing = new BitSet();
        int done = 0;
        for (List<Values> part : cut(rows, table.key().size())) {
            int start = done;
            dialect.lock(table.name(), table.key(), part)
                    .query(connection, Statements::places)
                    .forEach(places -> places.forEach(place -> existing.set(start + place)));
            done += part.size();
        }
        return existing;
    }

    void delete(List<Values> rows) throws SQLException {
        for (List<Values> part : cut(rows, table.key().size())) {
            dialect.delete(table.name(), table.key(), part).execute(connection);
        }
    }

    /** Returns how many rows of the table it met. */
    int update(List<Values> rows) throws SQLException {
        List<Sql> updates = new ArrayList<>();
        for (List<Values> group : fewGroups(rows)) {
            for (List<Values> part : cut(group, fieldsSetIn(group).size())) {
                updates.add(dialect.update(table.name(), table.key(), fieldsSetIn(part), part));
            }
        }
        return dialect.execute(connection, updates);
    }

    /**
     * Gives the fields that a row sets their defaults. One that has none and needs a value stays.
     */
    void reset(List<Values> rows) throws SQLException {
        for (List<Values> group : groups(rows)) {
            List<Field> fields =
                    fieldsSetIn(group).stream().filter(f -> !f.column().required()).toList();
            for (List<Values> part : cut(fields.isEmpty() ? List.of() : group, 0)) {
                dialect.reset(table.name(), table.key(), fields, part).execute(connection);
            }
        }
    }

    void insert(List<Values> rows) throws SQLException {
        for (List<Values> part : cut(rows, fieldsSetIn(rows).size())) {
            dialect.insert(table.name(), table.key(), fieldsSetIn(part), part).execute(connection);
        }
    }

    private static List<List<Values>> groups(List<Values> rows) {
        Map<BitSet, List<Values>> groups = new LinkedHashMap<>();
        rows.forEach(row -> groups.computeIfAbsent(row.set(), set -> new ArrayList<>()).add(row));
        return new ArrayList<>(groups.values());
    }

    private static List<List<Values>> fewGroups(List<Values> rows) {
        List<List<Values>> largestFirst = groups(rows);
        if (largestFirst.size() > MAX_UPDATES) {
            largestFirst.sort(Comparator.comparingInt(group -> -group.size()));
            List<List<Values>> rare = largestFirst.subList(MAX_UPDATES - 1, largestFirst.size());
            List<Values> shared = rare.stream().flatMap(List::stream).toList();
            rare.clear();
            largestFirst.add(shared);
        }
        return largestFirst;
    }

    private List<Field> fieldsSetIn(List<Values> rows) {
        BitSet any = new BitSet();
        rows.forEach(row -> any.or(row.set()));
        return any.stream().mapToObj(table.fields()::get).toList();
    }

    private List<List<Values>> cut(List<Values> rows, int columns) {
        int parameters = (columns + 1) * (table.key().size() + 1);
        int maxRows =
                Math.max(1, Math.min(dialect.rowsPerStatement(), MAX_PARAMETERS / parameters));
        List<List<Values>> parts = new ArrayList<>();
        int start = 0;
        long characters = 0;
        for (int end = 1; end <= rows.size(); end++) {
            characters += rows.get(end - 1).size();
            if (end - start == maxRows || characters >= MAX_CHARACTERS || end == rows.size()) {
                parts.add(rows.subList(start, end));
                start = end;
                characters = 0;
            }
        }
        return parts;
    }

    /** See {@link Dialect#find}. These count from 0. */
    private static IntStream places(ResultSet row) throws SQLException {
        return Arrays.stream(row.getString(1).split(","))
                .mapToInt(place -> Integer.parseInt(place) - 1);
    }
}
