package io.flinkmerge.launcher;

import io.flinkmerge.launcher.flink.SqlClient;
import io.flinkmerge.launcher.flink.SqlSession;

import org.apache.commons.lang3.exception.ExceptionUtils;
import org.jline.terminal.Terminal;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import java.util.concurrent.ExecutionException;

/** Runs statements in one session, and turns each failure or interrupt into an outcome. */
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
    private final StatementRunner runner;

    Shell(
            SqlSession session,
            Jobs jobs,
            Screen screen,
            Interrupts interrupts,
            StatementRunner runner) {
        this.session = session;
        this.jobs = jobs;
        this.screen = screen;
        this.interrupts = interrupts;
        this.runner = runner;
    }

    /** Stops at the first statement that does not succeed. */
    Outcome run(Script script) {
        if (script.statements().isEmpty()) {
            screen.warn(script.name() + " holds no statements.");
        }
        for (Statement statement : script.statements()) {
            Outcome outcome =
                    attempt(script.placeOf(statement), () -> runner.run(statement, script));
            if (!outcome.goesOn()) {
                return outcome;
            }
        }
        return Outcome.DONE;
    }

    /** Runs a statement that was typed on the given terminal. */
    Outcome run(Statement statement, Terminal terminal) {
        return attempt("", () -> runner.run(statement, terminal));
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
        screen.forgetWarnings();
        Outcome outcome;
        try {
            outcome = interrupts.isPending() ? Outcome.INTERRUPTED : step.run();
        } catch (Exception | LinkageError | StackOverflowError e) {
            outcome = Outcome.FAILED;
            if (!interrupts.isPending()) {
                LOG.error("The statement failed.", e);
                boolean verbose = SqlClient.isVerbose(session.options());
                screen.error(
                        place, verbose ? ExceptionUtils.getStackTrace(e) : RootCause.describe(e));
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

    @Override
    public void close() {
        jobs.cancelAll();
        session.close();
    }
}
