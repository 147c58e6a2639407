package io.flinkmerge.spec;

import io.flinkmerge.internal.spec.CheckedSpec;
import io.flinkmerge.internal.spec.Settings;
import io.flinkmerge.internal.types.ExternalValues;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.table.api.DataTypes;
import org.apache.flink.table.api.ValidationException;
import org.apache.flink.table.types.DataType;
import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;
import org.apache.flink.table.types.logical.RowType;

import java.io.Serializable;

/**
 * How the events of a key fold into its row. It is immutable, and valid once it exists.
 *
 * <pre>{@code
 * MergeSpec spec =
 *         MergeSpec.builder(Profile.class)
 *                 .primaryKey("id")
 *                 .strategy("attributes", MergeStrategy.mergeJson())
 *                 .comparisonColumns("eventTime")
 *                 .build();
 * }</pre>
 *
 * <p>A savepoint restores under a changed specification. An integer widens to a larger one or a
 * DECIMAL that holds it, to FLOAT up to SMALLINT, and to DOUBLE up to INT. FLOAT widens to DOUBLE,
 * an interval to any of its kind, and RAW to a serializer that reads the old bytes. The classes of
 * a dropped RAW column must be there for that restore.
 *
 * <p>Waiting events lose a dropped column and do not supply a new one, so a coalesced family that
 * gains one rejects them, and a waiting delete whose column is renamed becomes an update. When
 * {@code watermark} ordering is left they apply at once, in order, except in the keyed function.
 * Lookups cannot be turned off while a reload waits.
 *
 * <p>A changed family gets the newest version of its columns' groups; one of new columns has none,
 * so it can be backfilled. A new comparison column starts with the row's value for it, or NULL.
 * Rows keep their age, or count it from the restore that sets a time to live.
 *
 * <p>After a change to {@code version} ordering, or under it to other comparison columns than one
 * more at the end, a row counts as one event for each group of columns, at that group's version,
 * and what was deleted stays so. After a change from it, each group has the newest version that it
 * has taken. If a column gets another strategy or new fields under it, events older than its value
 * are stale.
 */
@PublicEvolving
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know Javadoc's @hidden.
public final class MergeSpec implements Serializable {

    private static final long serialVersionUID = 1L;

    private final CheckedSpec checked;

    MergeSpec(CheckedSpec checked) {
        this.checked = checked;
    }

    /** Starts a specification for events and rows of a ROW or structured type. */
    public static MergeSpecBuilder builder(DataType rowType) {
        LogicalType type = rowType.getLogicalType();
        if (!type.isAnyOf(LogicalTypeRoot.ROW, LogicalTypeRoot.STRUCTURED_TYPE)) {
            throw new ValidationException(
                    "Events must be rows, POJOs or records, but their type is " + rowType + ".");
        }
        return new MergeSpecBuilder(
                new Settings(DataTypes.ROW(DataType.getFields(rowType)).notNull()));
    }

    /**
     * Starts a specification whose columns are the fields of a POJO or record, typed as Flink's
     * Table API types them. Fields that an event may omit need boxed types.
     */
    public static MergeSpecBuilder builder(Class<?> pojoOrRecord) {
        return builder(ExternalValues.typeOf(pojoOrRecord));
    }

    /** The columns of events and rows. */
    public RowType schema() {
        return checked.schema();
    }

    /**
     * What the operators run on.
     *
     * @hidden
     */
    @Internal
    public CheckedSpec checked() {
        return checked;
    }
}
