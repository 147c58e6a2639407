package io.flinkmerge.targets;

import java.util.List;

/** With this changelog, readers get exactly what the sink was sent, retractions included. */
class PaimonContractITCase extends TargetContract {

    @Override
    String options(String prefix) {
        return """
                '$connector' = 'paimon', '$path' = '%s', '$auto-create' = 'true', '$bucket' = '2',
                '$changelog-producer' = 'input'"""
                .replace("$", prefix)
                .formatted(folder.resolve("db.db/totals").toUri());
    }

    @Override
    List<String> sumOfChanges() throws Exception {
        return flink.batch()
                .run(PaimonITCase.catalog(folder))
                .rows(
                        """
                SELECT SUM(IF(rowkind LIKE '+%', total, -total)) FROM lake.db.`totals$audit_log`
                /*+ OPTIONS('incremental-between' = '0,2', 'incremental-between-scan-mode' = 'changelog') */""");
    }
}
