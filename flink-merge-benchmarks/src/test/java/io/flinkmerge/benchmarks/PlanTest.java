package io.flinkmerge.benchmarks;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;

import static org.assertj.core.api.Assertions.assertThat;

class PlanTest {
    @Test
    void contendersAreCheckedFirstAndThenTakeTurnsToLead() {
        Settings settings =
                CommandLine.populateCommand(
                        new Settings(),
                        "--rounds=2",
                        "--scenario=profile on RocksDB",
                        "--contender=merge,hand,floor");

        assertThat(Plan.trials(Suite.JOBS, settings))
                .extracting(trial -> (trial.check() ? "check " : "") + trial.contender())
                .containsExactly(
                        "check merge",
                        "check hand",
                        "merge",
                        "hand",
                        "floor",
                        "hand",
                        "floor",
                        "merge");
    }
}
