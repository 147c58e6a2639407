package io.flinkmerge.table.internal.delegate.profile;

import org.apache.flink.table.api.TableException;

import java.lang.reflect.InvocationTargetException;
import java.util.Map;
import java.util.Optional;

/**
 * Apache Iceberg. Its sink echoes any offer, but removes a key's old row only if that is retracted,
 * or if upserts are turned on.
 */
final class IcebergProfile extends ConnectorProfile {

    private static final String UPSERT = "upsert-enabled";

    @Override
    public Optional<String> jars() {
        return Optional.of("iceberg-flink-runtime, with Hadoop's client");
    }

    @Override
    public boolean replacesRowsByKey(Map<String, String> options) {
        return Boolean.parseBoolean(options.get(UPSERT));
    }

    @Override
    public void reviewWrites(ProfiledTable target, Review review) {

        try {
            // Iceberg has no public way from a table's options to the table.
            Reflected loader = new Reflected(target.createSource()).field("loader").call("clone");
            loader.call("open");
            try {
                review(loader.call("loadTable"), target, review);
            } finally {
                loader.call("close");
            }
        } catch (InvocationTargetException e) {
            throw new TableException("Cannot load the Iceberg table.", e.getCause());
        } catch (ReflectiveOperationException e) {
            // SQL clients show only the innermost message.
            throw new TableException(
                    "Cannot read the table's required columns and partitions with this version of"
                            + " Iceberg, which lacks "
                            + e.getMessage()
                            + ". Use iceberg-flink-runtime 1.12.");
        }
    }

    private static void review(Reflected table, ProfiledTable target, Review review)
            throws ReflectiveOperationException {
        review.commitsAllOrNothing();
        Reflected schema = table.call("schema");
        for (Reflected column : schema.call("columns").elements()) {
            if (column.call("isRequired").isTrue()) {
                review.notNull().add(column.call("name").text());
            }
        }
        boolean partitionedByKey = true;
        for (Reflected partition : table.call("spec").call("fields").elements()) {
            partitionedByKey &=
                    target.key()
                            .contains(
                                    schema.call(
                                                    "findColumnName",
                                                    partition.call("sourceId").value())
                                            .text());
        }
        // An upsert also replaces a row that state has never seen, but only within its partition.
        if (partitionedByKey && !target.options().containsKey(UPSERT)) {
            review.options().put(UPSERT, "true");
        }
    }

    @Override
    public void configureTarget(Map<String, String> options) {
        removeAll(
                options,
                "snapshot-id",
                "tag",
                "as-of-timestamp",
                "start-",
                "starting-",
                "end-",
                "limit");
    }

    @Override
    public boolean narrowsReads(String setting) {
        return setting.startsWith("connector.iceberg.");
    }

    @Override
    public void configurePreload(Map<String, String> options, ProfiledTable target) {
        options.put("streaming", "false");
    }
}
