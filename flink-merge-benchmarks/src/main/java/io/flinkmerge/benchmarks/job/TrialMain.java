package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;

import org.apache.flink.util.ExceptionUtils;

import com.fasterxml.jackson.databind.ObjectMapper;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs the trials that a folder describes on one cluster, and leaves their measurements there. */
public final class TrialMain {
    public static final String TRIAL_FILE = "trials.json";
    public static final String RESULT_FILE = "result.json";

    /** How many brief trials run once more at the start, to warm the JVM up. */
    private static final int REHEARSALS = 3;

    private static final ObjectMapper JSON = new ObjectMapper();

    private TrialMain() {}

    public static void main(String[] args) {
        boolean succeeded = false;
        try {
            succeeded = runAll(Path.of(args[0]));
        } catch (Exception | LinkageError e) {
            System.err.println(ExceptionUtils.stringifyException(e));
        } finally {
            // A client's leftover threads would keep the JVM alive.
            System.exit(succeeded ? 0 : 1);
        }
    }

    private static boolean runAll(Path folder) throws Exception {
        List<Trial> trials =
                List.of(JSON.readValue(folder.resolve(TRIAL_FILE).toFile(), Trial[].class));
        List<Measurement> measurements = new ArrayList<>();
        boolean succeeded = true;
        try (Cluster cluster = new Cluster(trials.get(0).scenario(), folder)) {
            for (Trial trial : trials.subList(0, Math.min(REHEARSALS, trials.size()))) {
                if (trial.brief() && !trial.check()) {
                    run(trial, cluster);
                }
            }
            for (Trial trial : trials) {
                try {
                    measurements.addAll(run(trial, cluster));
                    JSON.writeValue(folder.resolve(RESULT_FILE).toFile(), measurements);
                } catch (Exception e) {
                    System.err.println(trial.name() + ": " + ExceptionUtils.stringifyException(e));
                    succeeded = false;
                }
            }
        }
        return succeeded;
    }

    private static List<Measurement> run(Trial trial, Cluster cluster) throws Exception {
        try {
            return switch (trial.scenario().procedure()) {
                case THROUGHPUT, BRIEF, KAFKA -> List.of(Throughput.run(trial, cluster));
                case PRELOAD -> List.of(Preload.run(trial, cluster));
                case MERGE_INTO -> List.of(BatchMerge.run(trial, cluster));
                case SOAK -> Soak.run(trial, cluster);
            };
        } finally {
            cluster.cancelJobs();
        }
    }
}
