package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.internal.json.JsonValue;
import io.flinkmerge.internal.row.KeyForm;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.Column;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.ColumnTrait;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.Trait;
import io.flinkmerge.jdbc.internal.dialect.Dialect;
import io.flinkmerge.jdbc.internal.dialect.Field;
import io.flinkmerge.jdbc.internal.dialect.Values;
import io.flinkmerge.jdbc.internal.type.DatabaseType;
import io.flinkmerge.jdbc.internal.type.DatabaseType.Kind;
import io.flinkmerge.jdbc.internal.type.Mapping;
import io.flinkmerge.jdbc.internal.type.Mappings;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.data.GenericRowData;
import org.apache.flink.table.data.RowData;
import org.apache.flink.table.types.logical.RowType;

import org.jspecify.annotations.Nullable;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.DateTimeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** A declared table that agrees with the database's: each column with its name and mapping. */
public final class MatchedTable {

    private final Dialect dialect;
    private final CatalogTable table;
    private final List<Field> fields = new ArrayList<>();
    private final List<RowData.FieldGetter> getters = new ArrayList<>();
    private final List<Field> key;
    private final BitSet keyPositions = new BitSet();

    MatchedTable(DeclaredTable declared, CatalogTable table) {
        this.dialect = declared.database().dialect();
        this.table = table;
        for (RowType.RowField field : declared.rowType().getFields()) {
            getters.add(RowData.createFieldGetter(field.getType().copy(true), fields.size()));
            fields.add(match(field, declared));
        }
        this.key =
                inIndexOrder(
                        fields.stream()
                                .filter(f -> declared.key().contains(f.declared().getName()))
                                .toList());
        key.forEach(field -> keyPositions.set(field.position()));
    }

    /** Refuses a table that can only be read. */
    public void checkWritable() {
        if (table.has(Trait.NO_TRANSACTIONS)) {
            throw mismatch("has an engine without transactions. Convert it to InnoDB.");
        }
        for (Field field : fields) {
            if (field.column().is(ColumnTrait.GENERATED)
                    || (field.column().is(ColumnTrait.ALWAYS_IDENTITY)
                            && !key.isEmpty()
                            && !key.contains(field))) {
                throw mismatch(
                        "computes column '%s' itself. Leave it out of the declaration, or of"
                                + " 'merge.write-columns'.",
                        field.column().name());
            }
        }
    }

    /** By name, the key columns in which the table is known to hold different values equal. */
    public Map<String, KeyForm> keyForms() {
        Map<String, KeyForm> forms = new HashMap<>();
        key.forEach(
                f ->
                        f.mapping()
                                .keyForm()
                                .ifPresent(form -> forms.put(f.declared().getName(), form)));
        return forms;
    }

    /** Whether {@link #keyForms} knows all the keys that the database holds equal. */
    public boolean knowsEqualKeys() {
        return key.stream()
                .map(Field::type)
                .allMatch(
                        type ->
                                type.kind() == Kind.ENUM
                                        || (type.collation().remainder() == null
                                                && type.kind() != Kind.OTHER
                                                && type.kind() != Kind.JSONB));
    }

    public CatalogTable catalog() {
        return table;
    }

    Dialect dialect() {
        return dialect;
    }

    String name() {
        return dialect.quote(table.schema(), table.name());
    }

    List<Field> fields() {
        return fields;
    }

    /** In the order of its index. */
    List<Field> key() {
        return key;
    }

    /** The fields outside the key. */
    List<Field> values() {
        return fields.stream().filter(field -> !keyPositions.get(field.position())).toList();
    }

    /** Converts the key and the given columns. The others stay undecoded, however large. */
    Values valuesOf(RowData row, BitSet columns) {
        BitSet set = (BitSet) columns.clone();
        set.andNot(keyPositions);
        @Nullable Object[] values = new Object[fields.size()];
        for (int i = 0; i < values.length; i++) {
            Object value =
                    set.get(i) || keyPositions.get(i) ? getters.get(i).getFieldOrNull(row) : null;
            values[i] = value == null ? null : fields.get(i).mapping().toDatabase(value);
        }
        return new Values(values, set);
    }

    /** Why the table would surely refuse the row's value in this column. */
    @Nullable String objection(RowData row, int column) {
        Field field = fields.get(column);
        Object value = getters.get(column).getFieldOrNull(row);
        if (value != null) {
            return field.mapping().objection(value);
        }
        // A trigger may put a value in its place.
        boolean refused = field.column().is(ColumnTrait.NOT_NULL) && !table.has(Trait.RUNS_CODE);
        return refused ? "it is NULL" : null;
    }

    /** Whether the table stores the one row's value in this column as the other row has it. */
    boolean holdsAs(RowData sent, RowData stored, int column) {
        Object own = getters.get(column).getFieldOrNull(sent);
        Object found = getters.get(column).getFieldOrNull(stored);
        if (own == null || found == null) {
            return own == null && found == null;
        }
        Field field = fields.get(column);
        Object left = field.mapping().toDatabase(own);
        Object right = field.mapping().toDatabase(found);
        boolean isJson =
                field.type().kind() == DatabaseType.Kind.JSON
                        || field.type().kind() == DatabaseType.Kind.JSONB;
        return Objects.deepEquals(left, right)
                || (isJson && JsonValue.areEqual(left.toString(), right.toString()));
    }

    /** Whether nothing but {@link #objection} can tell that the column has held some value. */
    boolean isUnwatched(int column) {
        Field field = fields.get(column);
        return field.mapping().isFaithful()
                && !field.column().is(ColumnTrait.WATCHED)
                && !table.has(Trait.RUNS_CODE)
                && !table.has(Trait.ROW_POLICIES);
    }

    /** Whether no row depends on another, and no value on those that its column had before. */
    boolean showsOnlyFinalRows() {
        return knowsEqualKeys()
                && Stream.of(
                                Trait.RUNS_CODE,
                                Trait.ROW_POLICIES,
                                Trait.REFERENCES_ITSELF,
                                Trait.DELETES_SPREAD,
                                Trait.SECOND_KEY)
                        .noneMatch(table::has)
                && values().stream().allMatch(field -> isUnwatched(field.position()));
    }

    /** Reads the selected fields, from the given column of the result on. The others are NULL. */
    RowData read(ResultSet result, int firstColumn, List<Field> selected) throws SQLException {
        GenericRowData row = new GenericRowData(fields.size());
        int column = firstColumn;
        for (Field field : selected) {
            row.setField(field.position(), read(result, column++, field));
        }
        return row;
    }

    @Nullable Object read(ResultSet result, int column, Field field) throws SQLException {
        try {
            return field.mapping().read(result, column);
        } catch (ArithmeticException | DateTimeException | SQLException e) {
            // Without a state, so that it is not taken for a passing fault.
            throw new SQLException(
                    String.format(
                            "Column '%s' of table %s has a value that %s cannot hold (%s). Declare the"
                                    + " column with a type that can, or correct the value.",
                            field.column().name(),
                            name(),
                            field.declared().getType(),
                            e.getMessage()));
        }
    }

    private Field match(RowType.RowField field, DeclaredTable declared) {
        Column column = columnNamed(field.getName());
        if (fields.stream().anyMatch(other -> other.column().equals(column))) {
            throw mismatch(
                    "has one column '%s', which is declared twice. Remove one.", column.name());
        }
        Optional<Mapping> mapping =
                declared.key().contains(field.getName())
                        ? Mappings.ofKey(field.getType(), column.type(), declared.zone())
                        : Mappings.ofValue(field.getType(), column.type(), declared.zone());
        if (mapping.isEmpty()) {
            throw mismatch(
                    "has column '%s' as %s, but it is declared as %s. Declare it as %s.",
                    column.name(),
                    column.type().name(),
                    field.getType().copy(true).asSummaryString(),
                    Mappings.suggestion(column.type()));
        }
        return new Field(fields.size(), field, column, dialect.quote(column.name()), mapping.get());
    }

    /** The exact name, or else the only one that differs in letter case alone. */
    private Column columnNamed(String name) {
        List<Column> similar =
                table.columns().stream().filter(c -> c.name().equalsIgnoreCase(name)).toList();
        List<Column> found =
                similar.size() > 1
                        ? similar.stream().filter(c -> c.name().equals(name)).toList()
                        : similar;
        if (found.isEmpty()) {
            throw mismatch(
                    "has no column '%s'. %s",
                    name, Names.choices(name, table.columns().stream().map(Column::name).toList()));
        }
        return found.get(0);
    }

    private List<Field> inIndexOrder(List<Field> declaredKey) {
        if (declaredKey.isEmpty()) {
            return declaredKey;
        }
        List<String> names = declaredKey.stream().map(field -> field.column().name()).toList();
        for (List<String> unique : table.uniqueKeys()) {
            if (Set.copyOf(unique).equals(Set.copyOf(names))) {
                return unique.stream().map(name -> declaredKey.get(names.indexOf(name))).toList();
            }
        }
        throw mismatch("%s", whyNoKey(names));
    }

    private String whyNoKey(List<String> names) {
        String columns = "(" + String.join(", ", names) + ")";
        String others =
                table.uniqueKeys().isEmpty()
                        ? "."
                        : ", or declare its key: ("
                                + String.join(", ", table.uniqueKeys().get(0))
                                + ").";
        if (table.has(Trait.VIEW)) {
            return "is a view, which has no key. Name the table behind it, or read it without a key.";
        } else if (table.partialKeys().stream()
                .map(Set::copyOf)
                .anyMatch(Set.copyOf(names)::equals)) {
            return "has only a partial unique index on "
                    + columns
                    + ", so rows outside its WHERE can share a key. Add one on all rows"
                    + others;
        } else if (table.has(Trait.PARTITIONED)) {
            return "is partitioned, and has no unique index on "
                    + columns
                    + ". Each one must include the columns that it is partitioned by. Add such an index and declare it as the key"
                    + others;
        }
        return "has no primary key or unique index on " + columns + ". Add one" + others;
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private ValidationException mismatch(String problem, Object... values) {
        return new ValidationException("Table " + name() + " " + String.format(problem, values));
    }
}
