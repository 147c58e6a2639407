package io.flinkmerge.strategy;

import io.flinkmerge.internal.types.Names;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;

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

    private final String name;
    private final String arguments;
    private final @Nullable CustomStrategy<?> custom;

    private MergeStrategy(String name, String arguments, @Nullable CustomStrategy<?> custom) {
        this.name = name;
        this.arguments = arguments;
        this.custom = custom;
    }

    /** Takes the incoming value unless it is NULL. */
    public static MergeStrategy overwrite() {
        return builtIn("OVERWRITE", "");
    }

    /** Takes the incoming value, NULL too. */
    public static MergeStrategy forceOverwrite() {
        return builtIn("FORCE_OVERWRITE", "");
    }

    /** Keeps the first value that was not NULL. */
    public static MergeStrategy ignore() {
        return builtIn("IGNORE", "");
    }

    /** Adds numbers. A sum that does not fit the column is reported, and the stored one stays. */
    public static MergeStrategy increment() {
        return builtIn("INCREMENT", "");
    }

    /** Keeps the greater value. NaN is greater than every number, and 0.0 than -0.0. */
    public static MergeStrategy max() {
        return builtIn("MAX", "");
    }

    /** Keeps the lesser value, in the order of {@link #max()}. */
    public static MergeStrategy min() {
        return builtIn("MIN", "");
    }

    /** Appends the incoming array to the stored one. */
    public static MergeStrategy append() {
        return builtIn("APPEND", "");
    }

    /** Appends, and keeps the last {@code limit} elements, of a first value too. */
    public static MergeStrategy append(int limit) {
        return builtIn("APPEND", Integer.toString(limit));
    }

    /**
     * Keeps the distinct elements of both arrays: ascending with NULL first if the element type has
     * an order, otherwise as first seen. A first value stays as it was sent.
     */
    public static MergeStrategy union() {
        return builtIn("UNION", "");
    }

    /** Merges JSON objects held as text, maps or rows, in the specification's JSON mode. */
    public static MergeStrategy mergeJson() {
        return builtIn("MERGE_JSON", "");
    }

    /** Merges JSON objects held as text, maps or rows, in the given mode. */
    public static MergeStrategy mergeJson(JsonMode mode) {
        return builtIn("MERGE_JSON", Names.of(mode));
    }

    /** Applies a strategy of your own. */
    public static MergeStrategy custom(CustomStrategy<?> strategy) {
        return new MergeStrategy(strategy.name(), "", strategy);
    }

    /**
     * A built-in strategy as its option spells it. Building the specification checks the arguments.
     *
     * @hidden
     */
    @Internal
    public static MergeStrategy builtIn(String name, String arguments) {
        return new MergeStrategy(name, arguments, null);
    }

    /**
     * The name in options.
     *
     * @hidden
     */
    @Internal
    public String name() {
        return name;
    }

    /**
     * The text between the parentheses; empty if there are none.
     *
     * @hidden
     */
    @Internal
    public String arguments() {
        return arguments;
    }

    /**
     * The user's own strategy, if this is one.
     *
     * @hidden
     */
    @Internal
    public @Nullable CustomStrategy<?> customStrategy() {
        return custom;
    }

    /** The strategy as SQL options spell it. */
    @Override
    public String toString() {
        return arguments.isEmpty() ? name : name + "(" + arguments + ")";
    }
}
