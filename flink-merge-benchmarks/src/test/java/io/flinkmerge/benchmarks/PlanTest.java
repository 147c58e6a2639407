package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Trial;

import org.junit.jupiter.api.Test;
import picocli.CommandLine;

import java.util.List;
import java.util.Map;

import static org.assertj.core.api.Assertions.assertThat;

class PlanTest {
    @Test
    void contendersAreCheckedFirstAndThenTakeTurnsToLead() {
        assertThat(
                        trials(
                                Suite.JOBS,
                                "--rounds=2",
                                "--scenario=profile",
                                "--contender=merge,hand,floor"))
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

    @Test
    void flinkIsNotTunedByDefault() {
        assertThat(trials(Suite.JOBS, "--check=SKIP"))
                .extracting(trial -> trial.scenario().flinkOptions())
                .containsOnly(
                        Map.of(
                                "state.backend.type",
                                "rocksdb",
                                "taskmanager.memory.managed.size",
                                "512m"));
    }

    @Test
    void aScenarioKeepsItsMemoryUnderEverySetup() {
        assertThat(
                        trials(
                                Suite.GROWTH,
                                "--check=SKIP",
                                "--scenario=10x memory",
                                "--setup=stock,tuned"))
                .extracting(
                        trial ->
                                trial.scenario()
                                        .flinkOptions()
                                        .get("taskmanager.memory.managed.size"))
                .containsOnly("160m");
    }

    @Test
    void checksShareAJvmUnlessTheyStartServers() {
        List<Trial> trials =
                trials(
                        Suite.PEERS,
                        "--rounds=1",
                        "--scenario=wide",
                        "--contender=merge,paimon,fluss");

        assertThat(Plan.byJvm(trials))
                .extracting(jvm -> jvm.stream().map(Trial::contender).toList().toString())
                .containsExactly("[merge, paimon]", "[fluss]", "[merge]", "[paimon]", "[fluss]");
    }

    private static List<Trial> trials(Suite suite, String... arguments) {
        return Plan.trials(suite, CommandLine.populateCommand(new Settings(), arguments));
    }
}
