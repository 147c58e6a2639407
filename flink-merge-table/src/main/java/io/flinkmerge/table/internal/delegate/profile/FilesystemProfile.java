package io.flinkmerge.table.internal.delegate.profile;

import java.util.Optional;

/** Files, which can only be appended to. */
final class FilesystemProfile extends ConnectorProfile {

    @Override
    public Optional<String> jars() {
        return Optional.of("flink-connector-files");
    }
}
