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

    private static final double BRIEF_WARM_UP = 1 / 5.0;
    private static final double BRIEF_WINDOW = 1 / 15.0;

    private Plan() {}

    /** Returns the selected matches, under each set-up. */
    static List<Match> matches(Suite suite, Settings settings) {
        List<Match> matches = new ArrayList<>();
        for (Setup setup : settings.setups) {
            for (Match match : suite.matches()) {
                if (settings.selects(match.scenario().name())) {
                    String baseline = match.baseline();
                    matches.add(
                            new Match(
                                    adjusted(setup.applyTo(match.scenario()), settings),
                                    match.contenders(),
                                    baseline == null ? null : setup.nameOf(baseline)));
                }
            }
        }
        return matches;
    }

    static List<Trial> trials(Suite suite, Settings settings) {
        List<Match> matches = matches(suite, settings);
        List<Trial> trials = new ArrayList<>();
        if (settings.check != Settings.Check.SKIP) {
            for (Match match : matches) {
                Scenario scenario = forChecking(match.scenario());
                inTurn(match.contenders(), 0, settings).stream()
                        .filter(contender -> hasExpectedRows(scenario, contender))
                        .forEach(
                                contender ->
                                        trials.add(new Trial(scenario, contender, true, 0, 0)));
            }
        }
        int rounds = settings.check == Settings.Check.ONLY ? 0 : settings.rounds;
        for (int round = 0; round < rounds; round++) {
            for (Match match : matches) {
                for (Contender contender : inTurn(match.contenders(), round, settings)) {
                    trials.add(timed(match.scenario(), contender, settings));
                }
            }
        }
        return trials;
    }

    /** Groups the neighbours that can share a JVM and its cluster. */
    static List<List<Trial>> byJvm(List<Trial> trials) {
        List<List<Trial>> groups = new ArrayList<>();
        int start = 0;
        for (int end = 1; end <= trials.size(); end++) {
            if (end == trials.size() || !trials.get(end).canFollow(trials.get(start))) {
                groups.add(trials.subList(start, end));
                start = end;
            }
        }
        return groups;
    }

    /** Who goes first changes with each round, so that drift in the machine favours no one. */
    static List<Contender> inTurn(List<Contender> all, int round, Settings settings) {
        List<Contender> selected =
                all.stream()
                        .filter(settings::selects)
                        .collect(Collectors.toCollection(ArrayList::new));
        Collections.rotate(selected, -round);
        return selected;
    }

    private static Trial timed(Scenario scenario, Contender contender, Settings settings) {
        boolean brief = scenario.procedure() == Scenario.Procedure.BRIEF;
        return new Trial(
                scenario,
                contender,
                false,
                settings.warmUp * (brief ? BRIEF_WARM_UP : 1),
                settings.seconds * (brief ? BRIEF_WINDOW : 1));
    }

    /** The floor folds nothing, and what expires depends on the clock. */
    private static boolean hasExpectedRows(Scenario scenario, Contender contender) {
        return contender != Contender.FLOOR
                && scenario.feature().foldsPlainly()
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
            return scenario.withSize(keys, Math.max(1, scenario.events() * keys / workload.keys()));
        }
        long events = Math.max(LEAST_CHECKED_EVENTS, (long) CHECKED_EVENTS_PER_KEY * keys);
        return scenario.withSize(keys, events)
                .withOptions(Map.of("execution.checkpointing.interval", "1s"), Map.of());
    }
}
