package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;
import io.flinkmerge.benchmarks.workload.Events;
import io.flinkmerge.benchmarks.workload.Workload;

import org.apache.flink.table.api.TableEnvironment;

/** A contender's way to fold the {@link Rig}'s events in a streaming job. */
abstract class Job {
    final Rig rig;
    final Cluster cluster;
    final Trial trial;
    final Workload workload;

    Job(Rig rig, Cluster cluster) {
        this.rig = rig;
        this.cluster = cluster;
        this.trial = rig.trial();
        this.workload = trial.workload();
    }

    abstract RunningJob submit() throws Exception;

    /** Whether every key has its full row. */
    boolean isLoaded() {
        if (workload.outOfOrder()) {
            // Until the watermark has passed the full rows, a job folds more than it takes in.
            long withinDelay = Workload.MAX_DELAY.toMillis() * Events.EVENTS_PER_MILLISECOND;
            return rig.rowsOut() > workload.keys() + withinDelay;
        }
        return rig.producers().stream().allMatch(feed -> feed.emitted() > workload.keys());
    }

    /** Returns when the sink has had the final rows. */
    void finish(RunningJob job) throws Exception {
        job.awaitEnd();
    }

    /** Runs the job to its end, and compares its final rows with a plain fold of the input. */
    final Measurement check() throws Exception {
        finish(submit());
        return rig.compareWith(rig.plainFold());
    }

    /** Sends a table's rows to the sink. */
    final void readBack(TableEnvironment tables, String table) throws Exception {
        Tables.createKeyed(tables, "sink", workload, Tables.GENERATED);
        cluster.watch(tables.executeSql("INSERT INTO sink SELECT * FROM " + table)).awaitEnd();
    }
}
