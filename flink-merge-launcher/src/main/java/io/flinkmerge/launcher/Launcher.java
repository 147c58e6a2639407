package io.flinkmerge.launcher;

import io.flinkmerge.internal.types.PlanningWarnings;
import io.flinkmerge.launcher.Shell.Outcome;
import io.flinkmerge.launcher.flink.LocalCluster;
import io.flinkmerge.launcher.flink.LogListener;
import io.flinkmerge.launcher.flink.SqlClient;
import io.flinkmerge.launcher.flink.SqlSession;
import io.flinkmerge.launcher.inspect.Inspection;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.PipelineOptions;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.table.api.config.TableConfigOptions;

import org.apache.logging.log4j.Level;
import org.apache.logging.log4j.core.LogEvent;
import org.jline.terminal.Terminal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/** Starts the cluster, and opens a session on it for each script or for the prompt. */
final class Launcher implements AutoCloseable {
    private static final String DASHBOARD_PORTS = "8081-8181";
    private static final String KEY_TRACE = "io.flinkmerge.internal.processor.KeyTrace";

    private interface Work {
        Outcome run(Shell shell, SqlSession session) throws IOException;
    }

    private final Arguments arguments;
    private final Path workFolder;
    private final Screen screen;
    private final Interrupts interrupts;
    private final MergeMetrics metrics = new MergeMetrics();
    private final LocalCluster cluster;
    private final LogListener warnings;

    Launcher(Arguments arguments, Path workFolder, Screen screen, Interrupts interrupts)
            throws Exception {
        this.arguments = arguments;
        this.workFolder = workFolder;
        this.screen = screen;
        this.interrupts = interrupts;

        Configuration options = SqlClient.withTableau(new Configuration());
        options.set(TableConfigOptions.TABLE_DML_SYNC, true);

        if (arguments.dashboard()) {
            options.set(RestOptions.BIND_PORT, DASHBOARD_PORTS);
        }
        arguments.flinkOptions().forEach(options::setString);
        cluster = new LocalCluster(options, workFolder, metrics);
        warnings = new LogListener("io.flinkmerge", this::print);
        if (arguments.dashboard()) {
            screen.note("Dashboard: " + cluster.dashboard());
        }
    }

    /** Stops at the first script that does not succeed, and then says how to go on from there. */
    Outcome run(List<Script> scripts, Progress progress) throws IOException {
        for (Script script : scripts) {
            Outcome outcome = run(script, progress);
            if (outcome == Outcome.QUIT) {
                break;
            } else if (!outcome.goesOn()) {
                progress.keep()
                        .ifPresent(
                                file ->
                                        screen.note(
                                                "To resume, run:\n  "
                                                        + arguments.commandToResume(file)));
                return outcome;
            }
        }
        progress.discard();
        return Outcome.DONE;
    }

    private Outcome run(Script script, Progress progress) throws IOException {
        return inSession(
                progress,
                (shell, session) -> {
                    Outcome outcome = shell.run(script);
                    return outcome == Outcome.FAILED || outcome == Outcome.INTERRUPTED
                            ? outcome
                            : shell.finish(script);
                });
    }

    Outcome inspect(Inspection inspection) throws Exception {
        // A session has the classes of the added jars, which keys and RAW columns may need.
        try (SqlSession session = new SqlSession(cluster.clientOptions())) {
            arguments.jars().forEach(session::addJar);
            inspection.print(
                    cluster.clientOptions()
                            .set(
                                    PipelineOptions.JARS,
                                    arguments.jars().stream()
                                            .map(jar -> jar.toUri().toString())
                                            .toList()),
                    screen.out());
        }
        return Outcome.PRINTED;
    }

    Outcome prompt() throws IOException {
        return inSession(
                new Progress(),
                (shell, session) -> {
                    try (Terminal terminal = SqlClient.terminal()) {
                        return new Prompt(shell, session, terminal, interrupts).run();
                    }
                });
    }

    /** A script's jobs may be over in seconds, too soon to look at them. */
    void serveDashboard() {
        screen.note("The dashboard stays at " + cluster.dashboard() + " until Ctrl-C.");
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException e) {
            screen.note("");
        }
    }

    /** Of all that is logged, only the connector's warnings and traced keys reach the screen. */
    private void print(LogEvent event) {
        String message = event.getMessage().getFormattedMessage();
        if (event.getLoggerName().equals(PlanningWarnings.class.getName())) {
            screen.warnOnce(message);
        } else if (event.getLoggerName().equals(KEY_TRACE)) {
            screen.note(message);
        } else if (event.getLevel().isMoreSpecificThan(Level.WARN)
                && !event.getLoggerName().startsWith(Launcher.class.getPackageName())) {
            screen.warn(message);
        }
    }

    private Outcome inSession(Progress progress, Work work) throws IOException {
        Jobs jobs = new Jobs(cluster, metrics, screen);
        SqlSession session = new SqlSession(cluster.clientOptions());
        StatementRunner runner = new StatementRunner(session, jobs, screen, progress, workFolder);
        try (Shell shell = new Shell(session, jobs, screen, interrupts, runner)) {
            arguments.jars().forEach(session::addJar);
            for (Script init : arguments.initScripts()) {
                Outcome outcome = shell.run(init);
                if (!outcome.goesOn()) {
                    return outcome;
                }
            }
            return work.run(shell, session);
        }
    }

    @Override
    public void close() {
        cluster.close();
        warnings.close();
    }
}
