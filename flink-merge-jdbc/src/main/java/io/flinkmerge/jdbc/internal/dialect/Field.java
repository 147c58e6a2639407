package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.jdbc.internal.type.DatabaseType;
import io.flinkmerge.jdbc.internal.type.Mapping;

import org.apache.flink.table.types.logical.RowType;

/**
 * A column that Flink declares, with the database's column behind it.
 *
 * @param position its place in Flink's row
 * @param sql the database's name for it, quoted
 */
public record Field(
        int position,
        RowType.RowField declared,
        CatalogTable.Column column,
        String sql,
        Mapping mapping) {

    public DatabaseType type() {
        return column.type();
    }
}
