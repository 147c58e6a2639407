package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.report.Metric;
import io.flinkmerge.benchmarks.workload.Events;

import java.util.List;
import java.util.Map;

/** Times a preload, from the target's first row to the first merged row, which must wait for it. */
final class Preload {
    private Preload() {}

    static Measurement run(Trial trial, Cluster cluster) throws Exception {
        Events generator = new Events(trial.workload());
        Feed events = new Feed(trial.scenario().events(), generator::update);
        Feed target = new Feed(trial.workload().keys(), generator::event);
        Rig rig = Rig.install(trial, List.of(events), target);
        Job contender = new SqlJob(rig, cluster);
        if (trial.check()) {
            target.all().forEach(rig.written()::write);
            return contender.check();
        }

        RunningJob job = contender.submit();
        job.await(() -> target.emitted() > 0);
        Reading start = Reading.of(rig);
        job.await(() -> rig.rowsOut() > 0);
        Reading end = Reading.of(rig);
        if (target.emitted() < target.size()) {
            throw new IllegalStateException("A row was written before the preload had ended.");
        }
        return trial.measured(
                Map.of(
                        Metric.SECONDS, end.secondsSince(start),
                        Metric.CPU_SECONDS, end.cpuSecondsSince(start),
                        Metric.ROWS_PER_SECOND, target.size() / end.secondsSince(start)));
    }
}
