package io.flinkmerge.benchmarks;

import io.flinkmerge.benchmarks.job.Contender;
import io.flinkmerge.benchmarks.job.Scenario;
import io.flinkmerge.benchmarks.job.Trial;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.runtime.typeutils.RowDataSerializer;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** Turns a suite and the settings into trials, in the order in which they run. */
final class Plan {
    /** Bounds a checking run, which holds its rows and the expected ones on the heap. */
    private static final long CHECKED_BYTES = 100 << 20;

    private static final int CHECKED_KEYS = 50_000;
    private static final int CHECKED_EVENTS_PER_KEY = Events.EVENTS_PER_DRIFTING_KEY;
    private static final int LEAST_CHECKED_EVENTS = 1_000;

    private Plan() {}

    static List<Trial> trials(Suite suite, Settings settings) {
        List<Trial> trials = new ArrayList<>();
        if (settings.check != Settings.Check.SKIP) {
            for (Match match : suite.matches()) {
                Scenario scenario = forChecking(adjusted(match.scenario(), settings));
                contenders(match, settings).stream()
                        .filter(contender -> hasExpectedRows(scenario, contender))
                        .forEach(
                                contender ->
                                        trials.add(new Trial(scenario, contender, true, 0, 0)));
            }
        }
        for (int round = 0;
                settings.check != Settings.Check.ONLY && round < settings.rounds;
                round++) {
            for (Match match : suite.matches()) {
                Scenario scenario = adjusted(match.scenario(), settings);
                List<Contender> contenders = contenders(match, settings);
                // Who goes first changes with each round, so that drift in the machine favours no
                // one.
                Collections.rotate(contenders, -round);
                contenders.forEach(
                        contender ->
                                trials.add(
                                        new Trial(
                                                scenario,
                                                contender,
                                                false,
                                                settings.warmUp,
                                                settings.seconds)));
            }
        }
        return trials;
    }

    private static List<Contender> contenders(Match match, Settings settings) {
        return match.contenders().stream()
                .filter(contender -> settings.selects(match.scenario(), contender))
                .collect(Collectors.toCollection(ArrayList::new));
    }

    /** The floor folds nothing, and what expires depends on the clock. */
    private static boolean hasExpectedRows(Scenario scenario, Contender contender) {
        return contender != Contender.FLOOR
                && !scenario.mergeOptions().containsKey("merge.state-ttl");
    }

    private static Scenario adjusted(Scenario scenario, Settings settings) {
        return scenario.withSize(
                        (int) Math.ceil(scenario.workload().keys() * settings.scale),
                        (long) Math.ceil(scenario.events() * settings.scale))
                .withHeap(Objects.requireNonNullElse(settings.heap, scenario.heap()))
                .withOptions(settings.flinkOptions, settings.mergeOptions);
    }

    private static Scenario forChecking(Scenario scenario) {
        Workload workload = scenario.workload();
        int rowBytes =
                new RowDataSerializer(workload.rowType())
                        .toBinaryRow(new Events(workload).event(0))
                        .getSizeInBytes();
        int keys =
                (int) Math.min(Math.min(workload.keys(), CHECKED_KEYS), CHECKED_BYTES / rowBytes);
        if (scenario.procedure() == Scenario.Procedure.MERGE_INTO) {
            return scenario.withSize(keys, keys);
        }
        long events = Math.max(LEAST_CHECKED_EVENTS, (long) CHECKED_EVENTS_PER_KEY * keys);
        return scenario.withSize(keys, events)
                .withOptions(Map.of("execution.checkpointing.interval", "1s"), Map.of());
    }
}
