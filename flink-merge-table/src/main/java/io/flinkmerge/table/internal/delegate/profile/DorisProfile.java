package io.flinkmerge.table.internal.delegate.profile;

import java.util.Map;

/** Apache Doris. */
final class DorisProfile extends ConnectorProfile {

    @Override
    public void configureTarget(Map<String, String> options) {
        removeAll(options, "doris.filter.query", "doris.read.field");
    }
}
