package io.flinkmerge.table.internal.delegate.profile;

import io.flinkmerge.internal.types.Names;

import org.apache.flink.table.api.ValidationException;

import org.jspecify.annotations.Nullable;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** What a profile is told of a merge, and what it finds out about the merge's target. */
public final class Review {

    private final List<String> versionColumns;
    private final Predicate<List<String>> neverDecrease;
    private final Set<Assumption> assumed;
    private final List<String> warnings = new ArrayList<>();
    private final Set<String> notNull = new HashSet<>();
    private final Map<String, String> options = new HashMap<>();
    private @Nullable String deletesLostBecause;
    private boolean allOrNothing;

    /**
     * Starts a review.
     *
     * @param versionColumns the comparison columns of the row and of its families
     * @param neverDecrease whether the given columns, compared in order, only grow in a row
     * @param assumed what the user vouches for
     */
    public Review(
            List<String> versionColumns,
            Predicate<List<String>> neverDecrease,
            Set<Assumption> assumed) {
        this.versionColumns = versionColumns;
        this.neverDecrease = neverDecrease;
        this.assumed = assumed;
    }

    public List<String> warnings() {
        return warnings;
    }

    /** The columns in which the target itself refuses NULL. */
    public Set<String> notNull() {
        return notNull;
    }

    /** The options that the sink needs. */
    public Map<String, String> options() {
        return options;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be a dependency.
    public void warn(String format, @Nullable Object... values) {
        warnings.add(String.format(format, values));
    }

    /** Why the target would keep a row that the merge deletes, worded to follow "but". */
    public @Nullable String deletesLostBecause() {
        return deletesLostBecause;
    }

    /** Whether a batch job that fails leaves none of its rows in the target. */
    public boolean isAllOrNothing() {
        return allOrNothing || assumed.contains(Assumption.ALL_OR_NOTHING);
    }

    void commitsAllOrNothing() {
        allOrNothing = true;
    }

    void losesDeletes(String reason) {
        deletesLostBecause = reason;
    }

    /**
     * Refuses the job unless the user has made the assumption. The text ends with its condition.
     */
    @SuppressWarnings("AnnotateFormatMethod")
    void doubt(Assumption assumption, String format, @Nullable Object... values) {
        if (!assumed.contains(assumption)) {
            throw new ValidationException(
                    String.format(format, values)
                            + ", say so with 'merge.assume' = '"
                            + Names.of(assumption)
                            + "'.");
        }
    }

    List<String> versionColumns() {
        return versionColumns;
    }

    boolean neverDecrease(List<String> columns) {
        return neverDecrease.test(columns);
    }
}
