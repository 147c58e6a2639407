package io.flinkmerge.table.internal.delegate.profile;

/** This project's connector for JDBC, which checks its table itself. */
final class PartialJdbcProfile extends ConnectorProfile {

    @Override
    public boolean keepsUnsentColumns() {
        return true;
    }

    @Override
    public boolean showsWritesAtCheckpoints() {
        return true;
    }
}
