package io.flinkmerge.benchmarks.job;

import io.flinkmerge.benchmarks.report.Measurement;

import com.fasterxml.jackson.databind.ObjectMapper;

import java.nio.file.Path;
import java.util.List;

/** Runs the trial that a folder describes, and leaves its measurements there. */
public final class TrialMain {
    public static final String TRIAL_FILE = "trial.json";
    public static final String RESULT_FILE = "result.json";

    private TrialMain() {}

    @SuppressWarnings("CatchAndPrintStackTrace") // The command shows this JVM's output on failure.
    public static void main(String[] args) {
        int status = 1;
        try {
            Path folder = Path.of(args[0]);
            ObjectMapper json = new ObjectMapper();
            Trial trial = json.readValue(folder.resolve(TRIAL_FILE).toFile(), Trial.class);
            try (Cluster cluster = new Cluster(trial.scenario(), folder)) {
                json.writeValue(folder.resolve(RESULT_FILE).toFile(), run(trial, cluster));
            }
            status = 0;
        } catch (Exception e) {
            e.printStackTrace();
        } finally {
            // A client's leftover threads would keep the JVM alive.
            System.exit(status);
        }
    }

    private static List<Measurement> run(Trial trial, Cluster cluster) throws Exception {
        return switch (trial.scenario().procedure()) {
            case THROUGHPUT -> List.of(Throughput.run(trial, cluster));
            case PRELOAD -> List.of(Preload.run(trial, cluster));
            case MERGE_INTO -> List.of(BatchMerge.run(trial, cluster));
            case SOAK -> Soak.run(trial, cluster);
        };
    }
}
