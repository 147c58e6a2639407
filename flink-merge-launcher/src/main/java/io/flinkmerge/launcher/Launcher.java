package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.RestOptions;
import org.apache.flink.table.api.config.TableConfigOptions;
import org.apache.flink.table.client.cli.TerminalUtils;
import org.apache.flink.table.client.config.ResultMode;
import org.apache.flink.table.client.config.SqlClientOptions;

import org.jline.terminal.Terminal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CountDownLatch;

/**
 * Starts the cluster, and opens a session on it for each script or for the prompt.
 *
 * <p>Uses Flink's internal API: the SQL client's {@link TerminalUtils} and its options.
 */
final class Launcher implements AutoCloseable {
    private static final String DASHBOARD_PORTS = "8081-8181";

    private interface Work {
        Outcome run(Shell shell, SqlSession session) throws IOException;
    }

    private final Arguments arguments;
    private final Path workFolder;
    private final Screen screen;
    private final Interrupts interrupts;
    private final LocalCluster cluster;

    Launcher(Arguments arguments, Path workFolder, Screen screen, Interrupts interrupts)
            throws Exception {
        this.arguments = arguments;
        this.workFolder = workFolder;
        this.screen = screen;
        this.interrupts = interrupts;

        Configuration options = new Configuration();
        options.set(TableConfigOptions.TABLE_DML_SYNC, true);
        options.set(SqlClientOptions.EXECUTION_RESULT_MODE, ResultMode.TABLEAU);
        if (arguments.dashboard()) {
            options.set(RestOptions.BIND_PORT, DASHBOARD_PORTS);
        }
        arguments.flinkOptions().forEach(options::setString);
        cluster = new LocalCluster(options, workFolder);
        cluster.start();
        if (arguments.dashboard()) {
            screen.note("Dashboard: " + cluster.dashboard());
        }
    }

    /** Stops at the first script that does not succeed. */
    Outcome run(List<Script> scripts) throws IOException {
        for (Script script : scripts) {
            Outcome outcome = run(script);
            if (!outcome.goesOn()) {
                return outcome;
            }
        }
        return Outcome.DONE;
    }

    private Outcome run(Script script) throws IOException {
        return inSession(
                (shell, session) -> {
                    Outcome outcome = shell.run(script);
                    return outcome == Outcome.FAILED || outcome == Outcome.INTERRUPTED
                            ? outcome
                            : shell.finish(script);
                });
    }

    Outcome prompt() throws IOException {
        return inSession(
                (shell, session) -> {
                    try (Terminal terminal = TerminalUtils.createDefaultTerminal()) {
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

    private Outcome inSession(Work work) throws IOException {
        Path scratchFolder = Files.createTempDirectory(workFolder, "scratch");
        Jobs jobs = new Jobs(cluster, screen.out(), screen.liveLine());
        SqlSession session = new SqlSession(cluster.clientOptions());
        try (Shell shell = new Shell(session, jobs, screen, interrupts, scratchFolder)) {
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
        cluster.closeAsync().join();
    }
}
