package io.flinkmerge.table.internal.clause.bind;

import io.flinkmerge.internal.spec.ClauseDefinition.Match;
import io.flinkmerge.internal.types.Names;
import io.flinkmerge.table.internal.clause.parse.ClauseText;
import io.flinkmerge.table.internal.clause.parse.Fragment;

import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.logical.RowType;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The columns that one clause, or ON, can read.
 *
 * @param label how messages name the clause
 */
record Scope(Side source, Side target, Match match, String label) {

    /**
     * A column that tokens {@code [start, end)} of an expression name.
     *
     * <p>An unqualified one is a candidate only, since Flink may find that the word is a keyword.
     */
    record Reference(Side side, String column, int start, int end) {

        boolean isQualified() {
            return end - start > 1;
        }
    }

    /** The scope of ON, which sees both sides. */
    static Scope ofJoin(Side source, Side target) {
        return new Scope(source, target, Match.MATCHED, "ON");
    }

    Scope of(ClauseText clause) {
        return new Scope(source, target, clause.match(), clause.label());
    }

    /** The scope of a computed column's own SQL, which names the target's columns unqualified. */
    Scope ofComputedColumn() {
        return new Scope(
                new Side(Side.Role.SOURCE, List.of(), new RowType(List.of()), "", Map.of()),
                new Side(Side.Role.TARGET, List.of(), target.columns(), "", Map.of()),
                match,
                label);
    }

    ValidationException error(Fragment where, String problem) {
        return where.error("in " + label + ", " + problem);
    }

    /** For each column of the target that has one, the source's column of that name. */
    Map<String, String> sourcesByName() {
        List<String> from = source.columns().getFieldNames();
        List<String> to = target.columns().getFieldNames();
        int[] sources = FieldMatching.byName(from, to);
        Map<String, String> pairs = new LinkedHashMap<>();
        for (int i = 0; i < sources.length; i++) {
            if (sources[i] != FieldMatching.NONE) {
                pairs.put(to.get(i), from.get(sources[i]));
            }
        }
        return pairs;
    }

    /** The columns that an expression names, from left to right. */
    List<Reference> references(Fragment expression) {
        List<Reference> references = new ArrayList<>();
        int start = 0;
        while (start < expression.size()) {
            int end = start + 1;
            if (expression.hasName(start) && !expression.has(start - 1, ".")) {
                while (expression.has(end, ".") && expression.hasName(end + 1)) {
                    end += 2;
                }
                if (!expression.has(end, "(")) {
                    resolve(expression.slice(start, end), start).ifPresent(references::add);
                }
            }
            start = end;
        }
        return references;
    }

    /** The column that an expression consists of, if it is nothing more. */
    Optional<Reference> asColumn(Fragment expression) {
        Fragment bare = expression.withoutParentheses();
        return references(bare).stream()
                .filter(reference -> reference.end() - reference.start() == bare.size())
                .findAny();
    }

    private Optional<Reference> resolve(Fragment path, int start) {
        List<String> names = path.names();
        for (Side side : List.of(source, target)) {
            int length = side.qualifierLength(names);
            if (length > 0) {
                String column = names.get(length);
                if (!side.computed().containsKey(column)) {
                    checkExists(path, side, column);
                }
                if (!isVisible(side)) {
                    throw hidden(path, side);
                }
                return Optional.of(new Reference(side, column, start, start + 2 * length + 1));
            }
        }
        List<Side> owners = owners(names.get(0)).filter(this::isVisible).toList();
        if (owners.isEmpty() && isVisible(target) && target.computed().containsKey(names.get(0))) {
            owners = List.of(target);
        }
        return owners.size() == 1
                ? Optional.of(new Reference(owners.get(0), names.get(0), start, start + 1))
                : Optional.empty();
    }

    void checkExists(Fragment where, Side side, String column) {
        if (!side.has(column)) {
            throw error(
                    where,
                    "the %s has no column '%s'. %s"
                            .formatted(
                                    Names.of(side.role()),
                                    column,
                                    Names.choices(column, side.columns().getFieldNames())));
        }
    }

    /** Says why a name that Flink did not know stands for no column. */
    ValidationException unresolved(Fragment name) {
        String column = name.token(0).value();
        List<Side> owners = owners(column).toList();
        if (owners.size() == 2) {
            return error(
                    name,
                    "'%s' is ambiguous, as both tables have it. Write %s or %s."
                            .formatted(column, source.qualify(column), target.qualify(column)));
        } else if (owners.size() == 1) {
            return hidden(name, owners.get(0));
        }
        List<String> known = new ArrayList<>();
        for (Side side : List.of(source, target)) {
            if (isVisible(side)) {
                known.addAll(side.name());
                known.addAll(side.columns().getFieldNames());
            }
        }
        return error(
                name,
                "there is no column or table '%s'. %s"
                        .formatted(
                                column, Names.choices(column, known.stream().distinct().toList())));
    }

    private ValidationException hidden(Fragment name, Side side) {
        Side other = side.equals(target) ? source : target;
        return error(
                name,
                ("%s is a column of the %s, but no %2$s row matched. Read the %s's columns, or move"
                                + " this to WHEN MATCHED.")
                        .formatted(name, Names.of(side.role()), Names.of(other.role())));
    }

    private Stream<Side> owners(String column) {
        return Stream.of(source, target).filter(side -> side.has(column));
    }

    private boolean isVisible(Side side) {
        return switch (match) {
            case MATCHED -> true;
            case NOT_MATCHED -> side.role() == Side.Role.SOURCE;
            case NOT_MATCHED_BY_SOURCE -> side.role() == Side.Role.TARGET;
        };
    }
}
