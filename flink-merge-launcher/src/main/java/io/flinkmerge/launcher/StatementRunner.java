package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;
import io.flinkmerge.launcher.flink.SqlClient;
import io.flinkmerge.launcher.flink.SqlResult;
import io.flinkmerge.launcher.flink.SqlSession;

import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.CheckpointingOptions;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestartStrategyOptions;
import org.apache.flink.configuration.StateRecoveryOptions;
import org.apache.flink.table.api.config.TableConfigOptions;

import org.jline.terminal.Terminal;
import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

/** Executes one statement: prints its rows or follows its job, and records the run's progress. */
final class StatementRunner {
    private static final int RESTARTS_ON_RESUME = 3;

    private final SqlSession session;
    private final Jobs jobs;
    private final Screen screen;
    private final Progress progress;
    private final Path workFolder;
    private final Path scratchFolder;

    /** The work folder is deleted when the launcher ends. */
    StatementRunner(
            SqlSession session, Jobs jobs, Screen screen, Progress progress, Path workFolder)
            throws IOException {
        this.session = session;
        this.jobs = jobs;
        this.screen = screen;
        this.progress = progress;
        this.workFolder = workFolder;
        this.scratchFolder = Files.createTempDirectory(workFolder, "scratch");
    }

    /** Runs a statement that was typed on the given terminal. */
    Outcome run(Statement statement, Terminal terminal)
            throws InterruptedException, ExecutionException {
        return execute(statement, Path.of("").toAbsolutePath(), terminal, null);
    }

    /** Runs a script's statement, or takes it up where an earlier run left it. */
    Outcome run(Statement statement, Script script)
            throws InterruptedException, ExecutionException {
        boolean writes =
                session.isInsideStatementSet() ? statement.is("END") : statement.writesRows();
        Progress.Write write = writes ? progress.next(statement) : null;
        if (write != null && write.hasFinished()) {
            session.discardStatementSet();
            screen.note("Skipping " + script.placeOf(statement) + ", which had finished.");
            return Outcome.DONE;
        }
        return execute(statement, script.folder(), screen.plain(), write);
    }

    private Outcome execute(
            Statement statement, Path folder, Terminal terminal, Progress.@Nullable Write write)
            throws InterruptedException, ExecutionException {
        if (statement.is("QUIT") || statement.is("EXIT")) {
            return Outcome.QUIT;
        } else if (statement.is("HELP")) {
            SqlClient.printHelp(terminal);
            return Outcome.PRINTED;
        } else if (statement.is("CLEAR")) {
            SqlClient.clear(terminal);
            return Outcome.PRINTED;
        }
        Configuration options = session.options();
        String sql = statement.positioned();
        if (options.get(Variables.ENABLED)) {
            sql = new Variables(folder, scratchFolder).expand(sql);
        }
        try (SqlResult result =
                submit(sql, write == null ? Optional.empty() : write.resumePoint())) {
            if (result.job().isPresent()) {
                follow(result.job().get(), options, write);
                return Outcome.PRINTED;
            }
            if (result.hasRows()) {
                result.print(
                        terminal,
                        terminal.equals(screen.plain()) ? SqlClient.withTableau(options) : options);
            }
            if (write != null) {
                write.finished();
            }
            return result.hasRows() ? Outcome.PRINTED : Outcome.DONE;
        }
    }

    /** Returns once a job is submitted, whatever {@code table.dml-sync} says. */
    private SqlResult submit(String sql, Optional<String> resumePoint) {
        Configuration overrides = new Configuration();
        // A procedure keeps its job to itself, and SET would list the override.
        if (!Words.of(sql).startsWithAnyOf("CALL", "SET")) {
            overrides.set(TableConfigOptions.TABLE_DML_SYNC, false);
        }
        if (resumePoint.isPresent()) {
            screen.note("Resuming from " + resumePoint.get());
            overrides.set(StateRecoveryOptions.SAVEPOINT_PATH, resumePoint.get());
            allowRestarts(overrides);
        }
        MergeStatements merges = MergeStatements.find(sql);
        return merges == null ? session.execute(sql, overrides) : merges.run(session, overrides);
    }

    /** Paimon fails a restored job on purpose, once it has committed what the last one left. */
    private void allowRestarts(Configuration overrides) {
        if (session.options().get(RestartStrategyOptions.RESTART_STRATEGY).equals("none")) {
            overrides.set(RestartStrategyOptions.RESTART_STRATEGY, "fixed-delay");
            overrides.set(
                    RestartStrategyOptions.RESTART_STRATEGY_FIXED_DELAY_ATTEMPTS,
                    RESTARTS_ON_RESUME);
        }
    }

    private void follow(JobID job, Configuration options, Progress.@Nullable Write write)
            throws InterruptedException, ExecutionException {
        Optional<Path> folder = checkpointFolder(options);
        jobs.follow(job, folder.isPresent(), write == null ? () -> {} : write::finished);
        if (write != null && folder.isPresent()) {
            if (write.resumePoint().isEmpty()
                    && !options.contains(StateRecoveryOptions.SAVEPOINT_PATH)) {
                progress.otherRunsIn(folder.get()).forEach(this::warnOfFreshStart);
            }
            write.started(job, folder.get());
        }
        if (options.get(TableConfigOptions.TABLE_DML_SYNC)) {
            jobs.await(job);
        } else {
            jobs.leaveRunning(job);
        }
    }

    private void warnOfFreshStart(Path otherRun) {
        screen.warnOnce(
                "This job starts without state, and its checkpoint folder holds a run that has not"
                        + " ended. Input that both read is applied twice. To go on with that run, use --resume "
                        + otherRun
                        + "; to give it up, delete that file.");
    }

    /** The local folder in which the job's checkpoints outlive the launcher, if there is one. */
    private Optional<Path> checkpointFolder(Configuration options) {
        return options.getOptional(CheckpointingOptions.CHECKPOINTS_DIRECTORY)
                .map(name -> new org.apache.flink.core.fs.Path(name).toUri())
                .filter(uri -> uri.getScheme() == null || uri.getScheme().equals("file"))
                .map(uri -> Path.of(uri.getPath()).toAbsolutePath())
                .filter(folder -> !folder.startsWith(workFolder));
    }
}
