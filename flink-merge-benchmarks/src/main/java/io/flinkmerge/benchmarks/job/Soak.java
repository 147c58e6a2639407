package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.Events;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Runs a long job from empty state, and looks at its heap and checkpoints after each tenth. */
final class Soak {
    private static final int STAGES = 10;

    private Soak() {}

    static List<Measurement> run(Trial trial, Cluster cluster) throws Exception {
        long total = trial.scenario().events();
        // A timed job has events to spare, so that it is still running at the last look.
        Feed events =
                new Feed(trial.check() ? total : 2 * total, new Events(trial.workload())::update);
        Rig rig = Rig.install(trial, List.of(events), Feed.empty());
        Job contender = new SqlJob(rig, cluster);
        if (trial.check()) {
            return List.of(contender.check());
        }

        RunningJob job = contender.submit();
        job.await(() -> events.emitted() > 0);
        Reading start = Reading.of(rig);
        List<Measurement> stages = new ArrayList<>();
        for (int stage = 1; stage <= STAGES; stage++) {
            long goal = total * stage / STAGES;
            job.await(() -> events.emitted() >= goal);
            Map<Metric, Double> values = job.checkpointsSince(0);
            values.put(Metric.SECONDS, start.age());
            values.put(Metric.LIVE_HEAP, RunningJob.liveHeap());
            stages.add(
                    new Measurement(
                            trial.scenario().name(),
                            String.format(Locale.ROOT, "%,d events", goal),
                            values));
        }
        return stages;
    }
}
