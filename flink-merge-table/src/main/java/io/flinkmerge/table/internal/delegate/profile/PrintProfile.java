package io.flinkmerge.table.internal.delegate.profile;

import java.util.Map;

/** Flink's connector that prints each change. */
final class PrintProfile extends ConnectorProfile {

    @Override
    public boolean storesRows() {
        return false;
    }

    @Override
    public boolean replacesRowsByKey(Map<String, String> options) {
        return true;
    }
}
