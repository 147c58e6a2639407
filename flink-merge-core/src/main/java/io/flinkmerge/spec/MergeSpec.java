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
