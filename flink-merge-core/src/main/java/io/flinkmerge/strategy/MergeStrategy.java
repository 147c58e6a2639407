package io.flinkmerge.strategy;

import io.flinkmerge.internal.types.Names;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.Optional;

import static java.util.Objects.requireNonNull;

/**
 * How a column combines its stored value with the one that an event supplies.
 *
 * <p>A column that the event does not supply never changes. Except under {@link #forceOverwrite()}
 * an incoming NULL keeps the stored value, and with nothing stored the incoming value is taken.
 */
@PublicEvolving
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class MergeStrategy implements Serializable {

    private static final long serialVersionUID = 1L;

    /**
     * The built-in strategies by their names in SQL, and a mark for all others.
     *
     * @hidden
     */
    @Internal
    public enum Kind {
        OVERWRITE,
        FORCE_OVERWRITE,
        IGNORE,
        INCREMENT,
        MAX,
        MIN,
        APPEND,
        UNION,
        MERGE_JSON,
        CUSTOM
    }

    private final Kind kind;
    private final @Nullable Serializable argument;

    MergeStrategy(Kind kind, @Nullable Serializable argument) {
        this.kind = kind;
        this.argument = argument;
    }

    /** Takes the incoming value unless it is NULL. */
    public static MergeStrategy overwrite() {
        return new MergeStrategy(Kind.OVERWRITE, null);
    }

    /** Takes the incoming value, NULL too. */
    public static MergeStrategy forceOverwrite() {
        return new MergeStrategy(Kind.FORCE_OVERWRITE, null);
    }

    /** Keeps the first value that was not NULL. */
    public static MergeStrategy ignore() {
        return new MergeStrategy(Kind.IGNORE, null);
    }

    /** Adds numbers. A sum that does not fit the column is an error; it never wraps. */
    public static MergeStrategy increment() {
        return new MergeStrategy(Kind.INCREMENT, null);
    }

    /** Keeps the greater value. NaN is greater than every number, and 0.0 than -0.0. */
    public static MergeStrategy max() {
        return new MergeStrategy(Kind.MAX, null);
    }

    /** Keeps the lesser value, in the order of {@link #max()}. */
    public static MergeStrategy min() {
        return new MergeStrategy(Kind.MIN, null);
    }

    /** Appends the incoming array to the stored one. */
    public static MergeStrategy append() {
        return new MergeStrategy(Kind.APPEND, null);
    }

    /** Appends, and keeps the last {@code limit} elements, of a first value too. */
    public static MergeStrategy append(int limit) {
        return new MergeStrategy(Kind.APPEND, limit);
    }

    /**
     * Keeps the distinct elements of both arrays: ascending with NULL first if the element type has
     * an order, otherwise as first seen. A first value stays as it was sent.
     */
    public static MergeStrategy union() {
        return new MergeStrategy(Kind.UNION, null);
    }

    /** Merges JSON objects held as text, maps or rows, in the specification's JSON mode. */
    public static MergeStrategy mergeJson() {
        return new MergeStrategy(Kind.MERGE_JSON, null);
    }

    /** Merges JSON objects held as text, maps or rows, in the given mode. */
    public static MergeStrategy mergeJson(JsonMode mode) {
        return new MergeStrategy(Kind.MERGE_JSON, requireNonNull(mode));
    }

    /** Applies a strategy of your own. */
    public static MergeStrategy custom(CustomStrategy<?> strategy) {
        return new MergeStrategy(Kind.CUSTOM, requireNonNull(strategy));
    }

    /**
     * Reads the value of an option, such as {@code APPEND(10)}.
     *
     * @hidden
     */
    @Internal
    public static MergeStrategy parse(String option, String text, ClassLoader classLoader) {
        return StrategyNames.parse(option, text, classLoader);
    }

    /**
     * Which strategy this is.
     *
     * @hidden
     */
    @Internal
    public Kind kind() {
        return kind;
    }

    /**
     * The limit, JSON mode or custom strategy, if this strategy has one of that class.
     *
     * @hidden
     */
    @Internal
    public <A> Optional<A> argument(Class<A> type) {
        return Optional.ofNullable(argument).filter(type::isInstance).map(type::cast);
    }

    /** The strategy as SQL options spell it. */
    @Override
    public String toString() {
        if (argument instanceof CustomStrategy<?> custom) {
            return custom.name();
        }
        if (argument == null) {
            return kind.name();
        }
        return kind + "(" + (argument instanceof JsonMode mode ? Names.of(mode) : argument) + ")";
    }
}
