package io.flinkmerge.table.internal.delegate.profile;

/** What a merge needs of its target, and only the user may know to be true. */
public enum Assumption {
    /** The target keeps keys, versions and times apart as they are sent. */
    EXACT_VALUES,

    /** A scan or a lookup finds every row that the target holds. */
    COMPLETE_READS,

    /** A batch job that fails leaves none of its rows in the target. */
    ALL_OR_NOTHING
}
