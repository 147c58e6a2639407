package io.flinkmerge.launcher;

import org.apache.flink.api.common.JobID;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.api.ResultKind;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.client.cli.Printer;
import org.apache.flink.table.client.config.ResultMode;
import org.apache.flink.table.client.config.SqlClientOptions;
import org.apache.flink.table.client.gateway.StatementResult;
import org.apache.flink.util.ExceptionUtils;

import org.jline.terminal.Terminal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.nio.file.Path;
import java.util.concurrent.ExecutionException;

/**
 * Executes statements in one session, and prints what came of each.
 *
 * <p>Uses Flink's internal API: the SQL client's {@link Printer}.
 */
final class Shell implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Shell.class);

    /** What came of a statement. */
    enum Outcome {
        /** It succeeded and printed nothing, as DDL does. */
        DONE,
        /** It succeeded and printed its result. */
        PRINTED,
        QUIT,
        FAILED,
        INTERRUPTED;

        boolean goesOn() {
            return this == DONE || this == PRINTED;
        }
    }

    private interface Step {
        Outcome run() throws InterruptedException, ExecutionException;
    }

    private final SqlSession session;
    private final Jobs jobs;
    private final Screen screen;
    private final Interrupts interrupts;
    private final Path scratchFolder;

    Shell(SqlSession session, Jobs jobs, Screen screen, Interrupts interrupts, Path scratchFolder) {
        this.session = session;
        this.jobs = jobs;
        this.screen = screen;
        this.interrupts = interrupts;
        this.scratchFolder = scratchFolder;
    }

    /** Stops at the first statement that does not succeed. */
    Outcome run(Script script) {
        if (script.statements().isEmpty()) {
            screen.note("Warning: " + script.name() + " holds no statements.");
        }
        for (Statement statement : script.statements()) {
            String place = script.name() + ", line " + statement.line();
            Outcome outcome =
                    attempt(place, () -> execute(statement, script.folder(), screen.plain()));
            if (!outcome.goesOn()) {
                return outcome;
            }
        }
        return Outcome.DONE;
    }

    /** Runs a statement that was typed on the given terminal. */
    Outcome run(Statement statement, Terminal terminal) {
        return attempt("", () -> execute(statement, Path.of("").toAbsolutePath(), terminal));
    }

    /** Ends a script: waits for the jobs that {@code 'table.dml-sync' = 'false'} left running. */
    Outcome finish(Script script) {
        if (session.isInsideStatementSet()) {
            screen.error(
                    script.name(), "BEGIN STATEMENT SET has no END, so its INSERTs did not run.");
            return Outcome.FAILED;
        }
        return attempt(
                "a job in the background",
                () -> {
                    jobs.awaitBackground();
                    return Outcome.DONE;
                });
    }

    /** Sums up the jobs in the background that have ended. */
    Outcome reportBackground() {
        return attempt(
                "a job in the background",
                () -> {
                    jobs.reportEnded();
                    return Outcome.DONE;
                });
    }

    private Outcome attempt(String place, Step step) {
        Outcome outcome;
        try {
            outcome = interrupts.isPending() ? Outcome.INTERRUPTED : step.run();
        } catch (Exception | LinkageError | StackOverflowError e) {
            outcome = Outcome.FAILED;
            if (!interrupts.isPending()) {
                LOG.error("The statement failed.", e);
                boolean verbose = session.getSessionConfig().get(SqlClientOptions.VERBOSE);
                screen.error(
                        place,
                        verbose ? ExceptionUtils.stringifyException(e) : RootCause.describe(e));
            }
        }
        if (interrupts.isPending()) {
            outcome = Outcome.INTERRUPTED;
        }
        if (!outcome.goesOn()) {
            Thread.interrupted();
            jobs.cancelForeground();
        }
        return outcome;
    }

    private Outcome execute(Statement statement, Path folder, Terminal terminal)
            throws InterruptedException, ExecutionException {
        if (statement.is("QUIT") || statement.is("EXIT")) {
            return Outcome.QUIT;
        } else if (statement.is("HELP")) {
            return print(Printer.createHelpCommandPrinter(), terminal);
        } else if (statement.is("CLEAR")) {
            return print(Printer.createClearCommandPrinter(), terminal);
        }

        ReadableConfig config = session.getSessionConfig();
        String sql = statement.positioned();
        if (config.get(Variables.ENABLED)) {
            sql = new Variables(folder, scratchFolder).expand(sql);
        }
        long start = System.currentTimeMillis();
        try (StatementResult result = session.executeStatement(sql)) {
            JobID job = result.getJobId();
            if (job != null && !result.isQueryResult()) {
                if (config.get(TableConfigOptions.TABLE_DML_SYNC)) {
                    jobs.await(job);
                } else {
                    jobs.leaveRunning(job);
                }
                return Outcome.PRINTED;
            }
            if (result.getResultKind() == ResultKind.SUCCESS) {
                return Outcome.DONE;
            }
            // The other result modes fill the screen and wait for keys.
            if (terminal.equals(screen.plain())) {
                config =
                        Configuration.fromMap(session.getSessionConfigMap())
                                .set(SqlClientOptions.EXECUTION_RESULT_MODE, ResultMode.TABLEAU);
            }
            return print(Printer.createStatementCommandPrinter(result, config, start), terminal);
        }
    }

    private static Outcome print(Printer printer, Terminal terminal) {
        printer.print(terminal);
        terminal.flush();
        return Outcome.PRINTED;
    }

    @Override
    public void close() {
        jobs.cancelAll();
        session.close();
    }
}
