package io.flinkmerge.targets;

import org.junit.jupiter.api.Tag;

/**
 * By default Paimon takes upserts and has dynamic buckets, for which lookups copy the whole table.
 */
@Tag("slow")
class PaimonDefaultsContractITCase extends TargetContract {

    @Override
    String options(String prefix) {
        return "'$connector' = 'paimon', '$path' = '%s', '$auto-create' = 'true'"
                .replace("$", prefix)
                .formatted(folder.resolve("totals").toUri());
    }
}
