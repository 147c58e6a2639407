package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.jdbc.internal.type.DatabaseType;

import java.util.List;

/**
 * A table as the database's catalog describes it.
 *
 * @param name qualified and quoted
 * @param uniqueKeys the columns of each unique index in its order, the primary key first
 * @param estimatedRows not positive if the database has no estimate
 */
public record CatalogTable(
        String name,
        List<Column> columns,
        List<List<String>> uniqueKeys,
        long estimatedRows,
        boolean transactional) {

    /**
     * One column.
     *
     * @param cast what PostgreSQL casts a parameter to: without a length, which a cast would cut to
     * @param generated whether the database computes it
     * @param required whether it is NOT NULL and has no default
     */
    public record Column(
            String name, DatabaseType type, String cast, boolean generated, boolean required) {}
}
