package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.jdbc.internal.type.DatabaseType;

import java.util.List;
import java.util.Set;

/**
 * A table as the database's catalog describes it.
 *
 * @param uniqueKeys the columns of each unique index in its order, the primary key first
 * @param partialKeys the columns of each unique index that covers only some rows
 * @param estimatedRows not positive if the database has no estimate
 */
public record CatalogTable(
        String schema,
        String name,
        List<Column> columns,
        List<List<String>> uniqueKeys,
        List<List<String>> partialKeys,
        long estimatedRows,
        Set<Trait> traits) {

    /** What sets a table apart from a plain one. */
    public enum Trait {
        VIEW,
        PARTITIONED,
        NO_TRANSACTIONS,
        /** Triggers or rules, or the user may not know whether there are any. */
        RUNS_CODE,
        ROW_POLICIES,
        REFERENCES_ITSELF,

        /**
         * It has more than one unique index or exclusion, so one row can stand in another's way.
         */
        SECOND_KEY,
        /** Foreign keys lead from it back to it, or to a table that runs code. */
        DELETES_SPREAD
    }

    /** What sets a column apart from a plain one. */
    public enum ColumnTrait {
        GENERATED,
        /** Only an INSERT can give it a value. */
        ALWAYS_IDENTITY,
        NOT_NULL,
        HAS_DEFAULT,
        /** A constraint, an index, another column or a limit that its type omits looks at it. */
        WATCHED
    }

    /**
     * One column.
     *
     * @param cast what PostgreSQL casts a parameter to: without a length, which a cast would cut to
     * @param operators the quoted schema of its type's own comparisons, or empty
     */
    public record Column(
            String name,
            DatabaseType type,
            String cast,
            String operators,
            Set<ColumnTrait> traits) {

        public boolean is(ColumnTrait trait) {
            return traits.contains(trait);
        }

        /** Whether a new row must be given a value. */
        public boolean required() {
            return is(ColumnTrait.NOT_NULL)
                    && !is(ColumnTrait.HAS_DEFAULT)
                    && !is(ColumnTrait.GENERATED);
        }
    }

    public boolean has(Trait trait) {
        return traits.contains(trait);
    }
}
