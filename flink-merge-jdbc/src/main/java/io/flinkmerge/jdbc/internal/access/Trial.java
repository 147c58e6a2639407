package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.internal.database.RowWrite.Kind;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.Column;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.ColumnTrait;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.Trait;
import io.flinkmerge.jdbc.internal.dialect.Dialect;
import io.flinkmerge.jdbc.internal.dialect.Field;
import io.flinkmerge.jdbc.internal.dialect.Sql;
import io.flinkmerge.jdbc.internal.dialect.Values;

import org.jspecify.annotations.Nullable;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * Tells a bad row from a table that refuses all rows, by writes that it undoes. The refused
 * statement is first run on no rows, which takes its privileges and its columns. It is then run on
 * some of the table's own rows with their own values. If each of them meets the same error, the row
 * was not at fault.
 */
final class Trial {

    /** From each end of the key, since a trigger may well guard the old rows alone. */
    private static final int SAMPLES = 8;

    /** An empty table that refuses this many rows in turn is taken to refuse all. */
    private static final int REFUSALS_OF_EMPTY_TABLE = 100;

    private record Refusal(Kind kind, List<Field> fields, SQLException error) {}

    private final Connection connection;
    private final MatchedTable table;
    private final Dialect dialect;
    private final Savepoints savepoints;
    private final AtomicInteger untriedRefusals;
    private final Set<Kind> accepted = EnumSet.noneOf(Kind.class);
    private @Nullable Refusal last;
    private boolean keyAtFault;

    /**
     * The count of the refusals that no row of the table could be tried for outlasts a transaction.
     */
    Trial(
            Connection connection,
            MatchedTable table,
            Savepoints savepoints,
            AtomicInteger untriedRefusals) {
        this.untriedRefusals = untriedRefusals;
        this.connection = connection;
        this.table = table;
        this.dialect = table.dialect();
        this.savepoints = savepoints;
    }

    void accepted(Kind kind) {
        untriedRefusals.set(0);
        accepted.add(kind);
    }

    void refused(Kind kind, List<Field> fields, SQLException error) {
        last = new Refusal(kind, fields, error);
        keyAtFault = false;
    }

    void refusedKey() {
        keyAtFault = true;
    }

    /** Tries the write that was refused last, or else this kind of write on all the columns. */
    void check(Kind asked) throws SQLException {
        if (keyAtFault) {
            return;
        }
        Kind kind = last == null ? asked : last.kind();
        List<Field> fields = last == null ? table.values() : last.fields();
        SQLException error =
                savepoints.errorOf(statement(kind, fields, needed(fields)).add("FALSE"));
        if (error == null
                && !accepted.contains(kind)
                && (last == null || !dialect.server().isCurable(last.error()))) {
            error = errorOfOwnRows(kind, fields);
        }
        if (error != null) {
            throw new SQLException(
                    String.format(
                            "It takes no %s at all, so no event is at fault. %s",
                            kind, dialect.server().messageOf(error)));
        }
    }

    private @Nullable SQLException errorOfOwnRows(Kind kind, List<Field> fields)
            throws SQLException {
        List<Values> sample = sample();
        if (sample.isEmpty() && last != null && mayRefuseAnyRow(last.error())) {
            return untriedRefusals.incrementAndGet() < REFUSALS_OF_EMPTY_TABLE
                    ? null
                    : last.error();
        }
        SQLException error = null;
        for (Values key : sample) {
            Sql sql = statement(kind, fields, copied()).add("TRUE");
            for (Field field : table.key()) {
                sql.add(" AND " + field.sql() + dialect.operator(field, "="));
                dialect.addValue(sql, field, key.of(field));
            }
            error = savepoints.errorOf(sql);
            if (error == null || !isAsRefused(error)) {
                accepted.add(kind);
                return null;
            }
        }
        return error;
    }

    /**
     * Only a trigger or a policy can. The states of bad data and of constraints, MySQL's too, are
     * about a value.
     */
    private boolean mayRefuseAnyRow(SQLException error) {
        return (table.catalog().has(Trait.RUNS_CODE) || table.catalog().has(Trait.ROW_POLICIES))
                && !String.valueOf(error.getSQLState()).matches("2[23].*|HY000");
    }

    /** A copy of a row is a duplicate, but the database notices that last. */
    private boolean isAsRefused(SQLException error) {
        return last == null
                ? !dialect.server().isCurable(error)
                : Objects.equals(error.getSQLState(), last.error().getSQLState())
                        && error.getErrorCode() == last.error().getErrorCode();
    }

    /** The whole row, unless a privilege is in question, which a default may need too. */
    private List<Column> copied() {
        boolean denied =
                last != null && String.valueOf(last.error().getSQLState()).startsWith("42");
        return denied
                ? needed(table.values())
                : table.catalog().columns().stream()
                        .filter(column -> !column.is(ColumnTrait.GENERATED))
                        .toList();
    }

    /** The key, these fields, and the columns that no INSERT may leave out. */
    private List<Column> needed(List<Field> fields) {
        return Stream.concat(
                        Stream.concat(table.key().stream(), fields.stream()).map(Field::column),
                        table.catalog().columns().stream().filter(Column::required))
                .distinct()
                .toList();
    }

    /** It ends with WHERE. */
    private Sql statement(Kind kind, List<Field> updated, List<Column> inserted) {
        if (kind == Kind.DELETE) {
            return new Sql("DELETE FROM " + table.name() + " WHERE ");
        } else if (kind == Kind.UPDATE) {
            String same =
                    (updated.isEmpty() ? table.key() : updated)
                            .stream().map(f -> f.sql() + " = " + f.sql()).collect(joining(", "));
            return new Sql("UPDATE " + table.name() + " SET " + same + " WHERE ");
        }
        String names = inserted.stream().map(c -> dialect.quote(c.name())).collect(joining(", "));
        return dialect.insertInto(table.name(), names)
                .add("SELECT " + names + " FROM " + table.name() + " WHERE ");
    }

    private List<Values> sample() throws SQLException {
        List<Values> keys = new ArrayList<>();
        List<Field> key = table.key();
        for (String direction : key.isEmpty() ? List.<String>of() : List.of(" DESC", " ASC")) {
            String query =
                    String.format(
                            "SELECT %s FROM %s t WHERE %s ORDER BY %s LIMIT ?",
                            key.stream().map(dialect::selected).collect(joining(", ")),
                            table.name(),
                            key.stream()
                                    .map(f -> "t." + f.sql() + " IS NOT NULL")
                                    .collect(joining(" AND ")),
                            key.stream()
                                    .map(f -> "t." + f.sql() + direction)
                                    .collect(joining(", ")));
            keys.addAll(
                    new Sql(query, SAMPLES)
                            .query(
                                    connection,
                                    row -> table.valuesOf(table.read(row, 1, key), new BitSet())));
        }
        return keys;
    }
}
