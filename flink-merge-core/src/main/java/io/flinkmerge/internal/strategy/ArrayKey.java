package io.flinkmerge.internal.strategy;

import io.flinkmerge.internal.types.Names;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * The arguments of UPSERT_BY and MERGE_BY.
 *
 * @param fields together they identify an element
 * @param deleteField a boolean that makes an incoming element a removal where it is true
 * @param versionField keeps out an incoming element in which it is less than in the stored one
 * @param mergesElements whether an element merges into the stored one, or replaces it
 * @param limit how many elements stay, the last ones
 */
public record ArrayKey(
        List<String> fields,
        @Nullable String deleteField,
        @Nullable String versionField,
        boolean mergesElements,
        int limit)
        implements Serializable {

    private static final String EXAMPLE = "(id, delete = removed, limit = 100)";

    static ArrayKey parse(boolean mergesElements, String arguments) {
        String example = name(mergesElements) + EXAMPLE;
        List<String> fields = new ArrayList<>();
        String deleteField = null;
        String versionField = null;
        int limit = Arguments.NO_LIMIT;
        for (String argument : Arguments.split(arguments, ',')) {
            List<String> sides = Arguments.split(argument, '=');
            String setting = sides.size() == 2 ? sides.get(0).toLowerCase(Locale.ROOT) : "";
            if (sides.size() < 2) {
                fields.add(Arguments.name(argument));
            } else if (setting.equals("delete") && deleteField == null) {
                deleteField = Arguments.name(sides.get(1));
            } else if (setting.equals("version") && versionField == null) {
                versionField = Arguments.name(sides.get(1));
            } else if (setting.equals("limit") && limit == Arguments.NO_LIMIT) {
                limit = Arguments.limit(sides.get(1), example);
            } else {
                throw new IllegalArgumentException(
                        "'version', 'delete' and 'limit' can be set, once each, as in "
                                + example
                                + ".");
            }
        }
        if (deleteField != null && versionField != null) {
            throw new IllegalArgumentException(
                    "a removed element would take its version along, and an older one could come back. Leave 'delete' out: the element then stays with its flag set, for readers to skip.");
        }
        ArrayKey key =
                new ArrayKey(List.copyOf(fields), deleteField, versionField, mergesElements, limit);
        if (fields.isEmpty() || Set.copyOf(key.allFields()).size() < key.allFields().size()) {
            throw new IllegalArgumentException(
                    "name the fields that identify an element, and no field twice, as in "
                            + example
                            + ".");
        }
        return key;
    }

    static String name(boolean mergesElements) {
        return mergesElements ? "MERGE_BY" : "UPSERT_BY";
    }

    /** The key's fields, and then the delete field or the version field if there is one. */
    List<String> allFields() {
        return Stream.concat(
                        fields.stream(),
                        Stream.ofNullable(deleteField == null ? versionField : deleteField))
                .toList();
    }

    ArrayKey withoutDeletes() {
        return new ArrayKey(fields, null, versionField, mergesElements, limit);
    }

    boolean isBounded() {
        return limit != Arguments.NO_LIMIT;
    }

    boolean isVersioned() {
        return versionField != null;
    }

    /** An element that has left and is sent again goes last, so a replay could reorder them. */
    boolean isSafeToReplay() {
        return deleteField == null && !isBounded();
    }

    @Override
    public String toString() {
        return name(mergesElements)
                + "("
                + fields.stream().map(Names::identifier).collect(joining(", "))
                + (deleteField == null ? "" : ", delete = " + Names.identifier(deleteField))
                + (versionField == null ? "" : ", version = " + Names.identifier(versionField))
                + (isBounded() ? ", limit = " + limit : "")
                + ")";
    }
}
