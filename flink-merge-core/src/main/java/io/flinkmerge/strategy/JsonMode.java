package io.flinkmerge.strategy;

import org.apache.flink.annotation.PublicEvolving;

/**
 * What {@link MergeStrategy#mergeJson()} takes an incoming value for. Under {@link #APPEND}, {@link
 * #OVERRIDE} and {@link #MERGE_PATCH} it is a partial object: keys that it lacks stay, and an
 * array, a scalar or a value of another type replaces what is stored. In the other modes it names
 * the paths to change, and the column is text or a VARIANT.
 */
@PublicEvolving
public enum JsonMode {
    /** Objects merge at every depth, and a JSON null is stored as a value. */
    APPEND,

    /**
     * Each top-level key of the patch replaces the stored one; a JSON null is stored as a value.
     */
    OVERRIDE,

    /** RFC 7396: objects merge at every depth, and a JSON null removes its key. */
    MERGE_PATCH,

    /**
     * An array is a JSON Patch (RFC 6902), which applies whole or not at all. An object replaces
     * the document.
     *
     * <p>With nothing stored, a patch applies to an empty object. To store a value that is no
     * object, {@code add} it at the path {@code ""}.
     */
    JSON_PATCH,

    /**
     * The value is a change event from MongoDB or Debezium. Its {@code updateDescription} applies
     * whole or not at all; without one, its full document replaces the stored one.
     *
     * <p>The description's {@code truncatedArrays}, {@code removedFields} and {@code updatedFields}
     * apply in that order, with {@code disambiguatedPaths}. The full document is {@code
     * fullDocument} or Debezium's {@code after}, and Kafka Connect's {@code payload} may surround
     * either. An event with neither, such as a delete, is a bad value.
     *
     * <p>With nothing stored, an update takes its full document, or else applies to an empty
     * object. Extended JSON is stored in its relaxed form, so a {@code $numberLong} becomes a plain
     * number.
     */
    MONGODB
}
