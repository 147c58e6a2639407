package io.flinkmerge.table.internal.delegate.profile;

import java.util.Optional;

/** Files, which can only be appended to. */
final class FilesystemProfile extends ConnectorProfile {

    @Override
    public Optional<String> jars() {
        return Optional.of("flink-connector-files");
    }

    /** With a changelog format it takes updates, but its files are read in any order. */
    @Override
    public boolean scansInKeyOrder(ProfiledTable target) {
        return false;
    }
}
