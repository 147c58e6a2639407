package io.flinkmerge.internal.types;

import org.apache.flink.table.api.ValidationException;

import org.apache.commons.text.similarity.LevenshteinDistance;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;

import static java.util.stream.Collectors.joining;

/** Reads names that a user typed, and words the error when one is wrong. */
public final class Names {

    private static final int MAX_TYPOS = 2;

    private Names() {}

    /** The error for a bad setting. It has no cause, so it is the message that clients show. */
    public static ValidationException invalid(String option, Object value, String problem) {
        String text =
                value instanceof Collection<?> values
                        ? values.stream().map(String::valueOf).collect(joining(","))
                        : value.toString();
        return new ValidationException(
                String.format("Invalid '%s' = '%s': %s", option, text, problem));
    }

    /** Finds a constant by its name, whatever the letter case and surrounding blanks. */
    public static <E extends Enum<E>> E parse(String option, String text, Class<E> type) {
        try {
            return parse(text, type);
        } catch (IllegalArgumentException e) {
            throw invalid(option, text, String.valueOf(e.getMessage()));
        }
    }

    /**
     * As {@link #parse(String, String, Class)}, for a part of an option's value.
     *
     * @throws IllegalArgumentException with a sentence that lists the choices
     */
    public static <E extends Enum<E>> E parse(String text, Class<E> type) {
        List<E> constants = List.of(type.getEnumConstants());
        String name = text.strip().replace('_', '-');
        for (E constant : constants) {
            if (of(constant).equalsIgnoreCase(name)) {
                return constant;
            }
        }
        List<String> names = constants.stream().map(Names::of).toList();
        throw new IllegalArgumentException("unknown mode. " + choices(name, names));
    }

    /** A constant as options spell it: {@code KEEP_LAST} is {@code keep-last}. */
    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Puts text in quotes as SQL does, doubling those inside. */
    public static String quote(String text, char quote) {
        String mark = String.valueOf(quote);
        return mark + text.replace(mark, mark + mark) + mark;
    }

    /** Undoes {@link #quote}. Text that does not start with the quote stays as it is. */
    public static String unquote(String text, char quote) {
        String mark = String.valueOf(quote);
        return text.length() > 1 && text.startsWith(mark)
                ? text.substring(1, text.length() - 1).replace(mark + mark, mark)
                : text;
    }

    /** A name as the arguments of a strategy spell it: in backticks unless it is a plain word. */
    public static String identifier(String name) {
        return name.matches("\\w+") ? name : quote(name, '`');
    }

    /** Lists what is allowed, led by the name that was probably meant. */
    public static String choices(String found, Collection<String> allowed) {
        String guess =
                allowed.stream()
                        .filter(name -> distance(found, name) <= MAX_TYPOS)
                        .filter(name -> distance(found, name) < name.length())
                        .min(Comparator.comparingInt(name -> distance(found, name)))
                        .map(name -> "Did you mean '" + name + "'? ")
                        .orElse("");
        return guess + "Allowed: " + String.join(", ", allowed) + ".";
    }

    private static int distance(String left, String right) {
        return LevenshteinDistance.getDefaultInstance()
                .apply(left.toLowerCase(Locale.ROOT), right.toLowerCase(Locale.ROOT));
    }
}
