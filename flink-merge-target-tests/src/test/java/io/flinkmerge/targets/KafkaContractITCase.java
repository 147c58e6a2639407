package io.flinkmerge.targets;

class KafkaContractITCase extends TargetContract {

    @Override
    String options(String prefix) {
        return kafka.upsertOptions(prefix, "totals")
                + ", '"
                + prefix
                + "scan.bounded.mode' = 'latest-offset'";
    }

    @Override
    boolean hasLookups() {
        return false;
    }

    @Override
    Session reader() throws Exception {
        return withPlainTable(flink.streaming());
    }
}
