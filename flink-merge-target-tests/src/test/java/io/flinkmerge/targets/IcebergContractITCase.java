package io.flinkmerge.targets;

class IcebergContractITCase extends TargetContract {

    @Override
    String options(String prefix) {
        return """
                '$connector' = 'iceberg', '$catalog-name' = 'lake', '$catalog-type' = 'hadoop',
                '$warehouse' = '%s', '$catalog-database' = 'db', '$catalog-table' = 'totals'"""
                .replace("$", prefix)
                .formatted(folder.toUri());
    }

    @Override
    boolean hasLookups() {
        return false;
    }
}
