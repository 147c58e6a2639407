package io.flinkmerge.table.internal.delegate.profile;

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
    private final boolean resumes;
    private final List<String> warnings = new ArrayList<>();
    private final Set<String> notNull = new HashSet<>();
    private final Map<String, String> options = new HashMap<>();

    /**
     * Starts a review.
     *
     * @param versionColumns the comparison columns of the row and of its families
     * @param neverDecrease whether the given columns, compared in order, only grow in a row
     * @param resumes whether the job goes on from an earlier one's state
     */
    public Review(
            List<String> versionColumns, Predicate<List<String>> neverDecrease, boolean resumes) {
        this.versionColumns = versionColumns;
        this.neverDecrease = neverDecrease;
        this.resumes = resumes;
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

    /** Refuses a new job. One that has state must stay able to restore it, and is only warned. */
    @SuppressWarnings("AnnotateFormatMethod")
    void refuse(String format, @Nullable Object... values) {
        if (!resumes) {
            throw new ValidationException(String.format(format, values));
        }
        warn(format, values);
    }

    List<String> versionColumns() {
        return versionColumns;
    }

    boolean neverDecrease(List<String> columns) {
        return neverDecrease.test(columns);
    }
}
