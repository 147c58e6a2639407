package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.table.internal.clause.parse.ClauseText;
import io.flinkmerge.table.internal.clause.parse.Fragment;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * A column that a clause assigns, or a field inside one.
 *
 * @param name the column, followed by the fields' names
 * @param path the positions of the fields that lead there; empty for the whole column
 */
record Destination(String column, String name, List<Integer> path, LogicalType type) {

    /** One for each value of the clause. */
    static List<Destination> of(Scope scope, ClauseText clause) {
        if (clause.columns().isEmpty()) {
            List<String> all = scope.target().columns().getFieldNames();
            if (clause.values().size() > all.size()) {
                throw scope.error(
                        clause.values().get(all.size()),
                        "there are more values than the target's columns "
                                + all
                                + ". Remove the rest.");
            }
            return all.stream()
                    .limit(clause.values().size())
                    .map(name -> column(scope, name))
                    .toList();
        }
        List<Destination> destinations = new ArrayList<>();
        for (Fragment text : clause.columns()) {
            Destination next = named(scope, text);
            if (destinations.stream().anyMatch(next::overlaps)) {
                throw scope.error(text, "column '" + next.name + "' is given twice. Remove one.");
            }
            destinations.add(next);
        }
        return destinations;
    }

    private static Destination column(Scope scope, String name) {
        return new Destination(name, name, List.of(), scope.target().typeOf(name));
    }

    private static Destination named(Scope scope, Fragment text) {
        List<String> names = text.names();
        int qualifiers = scope.target().qualifierLength(names);
        String column = names.get(qualifiers);
        if (scope.target().computed().containsKey(column)) {
            throw scope.error(
                    text, "'" + column + "' is a computed column. Set the columns that it reads.");
        }
        scope.checkExists(text, scope.target(), column);
        Destination destination = column(scope, column);
        for (String field : names.subList(qualifiers + 1, names.size())) {
            destination = destination.field(scope, text, field);
        }
        return destination;
    }

    private Destination field(Scope scope, Fragment text, String field) {
        if (!(type instanceof RowType row)) {
            throw scope.error(
                    text,
                    "'%s' is %s, and only a ROW has fields. Set it as a whole."
                            .formatted(name, type.asSummaryString()));
        }
        int position = row.getFieldIndex(field);
        if (position < 0) {
            throw scope.error(
                    text,
                    "'%s' has no field '%s'. %s"
                            .formatted(name, field, Names.choices(field, row.getFieldNames())));
        }
        List<Integer> longer = Stream.concat(path.stream(), Stream.of(position)).toList();
        return new Destination(column, name + "." + field, longer, row.getTypeAt(position));
    }

    private boolean overlaps(Destination other) {
        int depth = Math.min(path.size(), other.path.size());
        return column.equals(other.column)
                && path.subList(0, depth).equals(other.path.subList(0, depth));
    }
}
