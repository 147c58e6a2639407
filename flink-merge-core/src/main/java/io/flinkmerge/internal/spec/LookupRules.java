package io.flinkmerge.internal.spec;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.mode.MissPolicy;

import org.apache.flink.table.types.logical.LogicalType;
import org.apache.flink.table.types.logical.LogicalTypeRoot;

/** The rules for reading missing keys from the target. */
final class LookupRules {

    private LookupRules() {}

    static void check(Settings settings) {
        if (settings.reloadColumn != null) {
            if (settings.onMiss != MissPolicy.LOOKUP) {
                throw Names.invalid(
                        Settings.RELOAD_COLUMN,
                        settings.reloadColumn,
                        "a key is reloaded by a lookup. Set '"
                                + Settings.ON_MISS
                                + "' = 'lookup'.");
            }
            LogicalType type =
                    settings.schema.getTypeAt(settings.schema.getFieldIndex(settings.reloadColumn));
            if (!type.is(LogicalTypeRoot.BOOLEAN)) {
                throw Names.invalid(
                        Settings.RELOAD_COLUMN,
                        settings.reloadColumn,
                        "the column is " + type.asSummaryString() + ", but must be BOOLEAN.");
            }
        }
        checkAtLeast(Settings.LOOKUP_CONCURRENCY, settings.lookupConcurrency, 1, "");
        checkAtLeast(Settings.LOOKUP_MAX_RETRIES, settings.lookupMaxRetries, 0, "");
        checkAtLeast(Settings.LOOKUP_TIMEOUT, settings.lookupTimeout.toMillis(), 1, " ms");
        if (settings.lookupSettlingTime != null) {
            checkAtLeast(
                    Settings.LOOKUP_SETTLING_TIME,
                    settings.lookupSettlingTime.toMillis(),
                    0,
                    " ms");
        }
    }

    private static void checkAtLeast(String option, long value, int least, String unit) {
        if (value < least) {
            throw Names.invalid(option, value + unit, "it must be at least " + least + unit + ".");
        }
    }
}
