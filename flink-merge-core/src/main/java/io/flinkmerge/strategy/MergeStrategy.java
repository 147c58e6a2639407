package io.flinkmerge.strategy;

import io.flinkmerge.internal.types.Names;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.util.Preconditions;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.util.List;
import java.util.stream.Stream;

import static java.util.stream.Collectors.joining;

/**
 * How a column combines its stored value with the one that an event supplies.
 *
 * <p>A column that the event does not supply never changes. An incoming NULL keeps the stored
 * value, except under {@link #forceOverwrite()} or {@link io.flinkmerge.mode.NullMode#CLEAR}. With
 * nothing stored, a value meets the same rules as any other. A bad value is handled as {@link
 * io.flinkmerge.mode.ErrorPolicy} says. Instances are immutable.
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

    /** Adds numbers. A sum that does not fit the column is a bad value. */
    public static MergeStrategy increment() {
        return builtIn("INCREMENT", "");
    }

    /**
     * Multiplies numbers. It overflows like {@link #increment()}, and rounds a DECIMAL half up at
     * each step.
     */
    public static MergeStrategy product() {
        return builtIn("PRODUCT", "");
    }

    /** Joins texts with a comma. */
    public static MergeStrategy concat() {
        return builtIn("CONCAT", "");
    }

    /**
     * Joins texts with the delimiter. A text too long for a VARCHAR(n) is an overflow.
     *
     * <p>In SQL the delimiter is all that stands between the parentheses, or a SQL string there.
     */
    public static MergeStrategy concat(String delimiter) {
        return builtIn("CONCAT", Names.quote(delimiter, '\''));
    }

    /**
     * Keeps the greater value. NaN is greater than every number, and 0.0 than -0.0.
     *
     * <p>It takes booleans, numbers, text, bytes, times and intervals. Text compares as UTF-8
     * bytes, and TRUE is greater than FALSE.
     */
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
     * an order, otherwise as first seen.
     */
    public static MergeStrategy union() {
        return builtIn("UNION", "");
    }

    /**
     * For an array of rows, or text that holds a JSON array of objects: an incoming element
     * replaces the stored one with the same key. Stored elements keep their place, and new ones go
     * last. An element without its key is a bad value.
     *
     * <p>The elements of one event apply in turn. JSON keys compare as values, so {@code 10} equals
     * {@code 1e1} but not {@code "10"}. Incoming text that is not one JSON array is a bad value,
     * and stored text that is no array is replaced. In SQL, an odd field name stands in backticks.
     */
    public static MergeStrategy upsertBy(String... keyFields) {
        return builtIn("UPSERT_BY", identifiers(keyFields));
    }

    /**
     * Like {@link #upsertBy}, but an element merges into the stored one as in {@link #mergeJson()}.
     *
     * <p>Where the specification's JSON mode is for path updates, elements merge as in {@link
     * JsonMode#APPEND}.
     */
    public static MergeStrategy mergeBy(String... keyFields) {
        return builtIn("MERGE_BY", identifiers(keyFields));
    }

    /**
     * Merges JSON held as text, VARIANT, maps or rows, in the specification's JSON mode.
     *
     * <p>Text that is not one JSON object is a bad value. Stored keys keep their place, and new
     * ones go last. Keys compare after unescaping, and of duplicates the last wins. Numbers keep
     * their spelling, and a lone surrogate stays escaped. White space and a byte order mark are
     * dropped.
     *
     * <p>A VARIANT keeps each value's type, and sorts its keys. A removed key's name can stay in
     * its metadata until that has doubled. A MAP merges like an object whose NULLs are JSON nulls,
     * and loses its order. A ROW merges field by field, and its NULLs count as absent. Text inside
     * either is not parsed.
     */
    public static MergeStrategy mergeJson() {
        return builtIn("MERGE_JSON", "");
    }

    /** Merges JSON held as text, VARIANT, maps or rows, in the given mode. */
    public static MergeStrategy mergeJson(JsonMode mode) {
        return builtIn("MERGE_JSON", Names.of(mode));
    }

    /**
     * For BYTES: the exact set of all 32-bit ids, as a Roaring bitmap in the portable format. Other
     * bytes are a bad value.
     *
     * <p>The same ids give the same bytes in any order, so a replay changes nothing. The bytes are
     * those of Paimon's {@code rbm32}. Convert the type BITMAP of Flink 2.3 with {@code
     * BITMAP_TO_BYTES}.
     */
    public static MergeStrategy bitmap() {
        return builtIn("BITMAP", "");
    }

    /** Like {@link #bitmap()}, for 64-bit ids. Paimon's {@code rbm64} is another format. */
    public static MergeStrategy bitmap64() {
        return builtIn("BITMAP", "bits = 64");
    }

    /**
     * For BYTES: an HLL sketch of Apache DataSketches, of at most 4 KB, that estimates the number
     * of distinct ids. Other bytes are a bad value.
     *
     * <p>An id has any type with an order, and empty text does not count. Sketches merge at the
     * lowest precision. The bytes are those of Paimon's {@code hll_sketch}.
     */
    public static MergeStrategy hll() {
        return builtIn("HLL", "");
    }

    /** Like {@link #hll()}, with two to the power of {@code precision} bytes, which is 4 to 21. */
    public static MergeStrategy hll(int precision) {
        return builtIn("HLL", "precision = " + precision);
    }

    /**
     * For a BIGINT that shows how many ids are in a column under {@link #bitmap()} or {@link
     * #hll()}. It is NULL while that column is, and ignores what events supply for it.
     *
     * <p>{@code merge.write-columns} and {@code merge.update-columns} name both columns or neither.
     */
    public static MergeStrategy countOf(String column) {
        return builtIn("COUNT_OF", Names.identifier(column));
    }

    /** Applies a strategy of your own. */
    public static MergeStrategy custom(CustomStrategy<?> strategy) {
        return new MergeStrategy(strategy.name(), "", strategy);
    }

    /**
     * Returns a strategy under which an element removes the stored one if this boolean field is
     * true.
     *
     * @throws IllegalStateException unless this strategy is from {@link #upsertBy} or {@link
     *     #mergeBy}
     */
    public MergeStrategy withDeleteField(String field) {
        return with("delete = " + Names.identifier(field), "UPSERT_BY", "MERGE_BY");
    }

    /**
     * Returns a strategy under which an element is ignored if the stored one has a greater value in
     * this field. An element without the field is a bad value.
     *
     * <p>A tie goes to the later arrival, and in JSON every string is greater than every number. It
     * is refused beside a delete field, since a removed element could not keep an older one out.
     * Under {@code version} ordering only a column's own {@link #upsertBy} takes it, and it then
     * decides in place of the event's version.
     *
     * @throws IllegalStateException unless this strategy is from {@link #upsertBy} or {@link
     *     #mergeBy}
     */
    public MergeStrategy withVersionField(String field) {
        return with("version = " + Names.identifier(field), "UPSERT_BY", "MERGE_BY");
    }

    /**
     * Returns a strategy that keeps the last {@code limit} elements.
     *
     * @throws IllegalStateException unless this strategy is from {@link #upsertBy} or {@link
     *     #mergeBy}
     */
    public MergeStrategy withLimit(int limit) {
        return with("limit = " + limit, "UPSERT_BY", "MERGE_BY");
    }

    /**
     * Returns a strategy that merges one more array of the document by key, instead of replacing
     * it.
     *
     * <p>The column is text or a VARIANT. A path leads through objects only, and under {@link
     * JsonMode#OVERRIDE} has one step. Anything but an array replaces the array.
     *
     * @param path the keys that lead to it, such as {@code $.contact.addresses}
     * @param byKey from {@link #upsertBy} or {@link #mergeBy}
     * @throws IllegalStateException unless this strategy is from {@link #mergeJson()}
     */
    public MergeStrategy withArray(String path, MergeStrategy byKey) {
        return with(path + " = " + byKey, "MERGE_JSON");
    }

    /**
     * Returns a strategy that also adds the ids that events send in this column, alone or in an
     * array. That column then exists in events only.
     *
     * @throws IllegalStateException unless this strategy is from {@link #bitmap()}, {@link
     *     #bitmap64()} or {@link #hll()}
     */
    public MergeStrategy withIds(String column) {
        return with(Names.identifier(column), "BITMAP", "HLL");
    }

    private MergeStrategy with(String argument, String... takers) {
        Preconditions.checkState(
                custom == null && List.of(takers).contains(name),
                "%s does not take '%s'. Only %s does.",
                this,
                argument,
                String.join(" or ", takers));
        return builtIn(name, arguments.isEmpty() ? argument : arguments + ", " + argument);
    }

    private static String identifiers(String... names) {
        return Stream.of(names).map(Names::identifier).collect(joining(", "));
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
