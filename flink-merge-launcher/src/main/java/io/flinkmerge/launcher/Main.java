package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;

import org.apache.flink.table.api.TableEnvironment;

import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

/** Sets the process up: its log, its temporary files, its signals and its exit status. */
public final class Main {
    private static final int SUCCESS = 0;
    private static final int FAILURE = 1;
    private static final int WRONG_USAGE = 2;

    // Set by bin/flink-merge.
    private static final boolean READS_TERMINAL = Boolean.getBoolean("flinkmerge.stdin.terminal");
    private static final boolean WRITES_TERMINAL = Boolean.getBoolean("flinkmerge.stderr.terminal");

    private Main() {}

    public static void main(String[] args) {
        int status;
        try {
            status = start(Arguments.parse(args));
        } catch (UsageException e) {
            System.err.println("flink-merge: " + e.getMessage());
            status = WRONG_USAGE;
        } catch (IOException e) {
            System.err.println("flink-merge: " + e);
            status = FAILURE;
        }
        System.exit(status);
    }

    private static int start(Arguments arguments) throws IOException, UsageException {
        if (arguments.version()) {
            System.out.printf(
                    "flink-merge %s (Apache Flink %s)%n",
                    Main.class.getPackage().getImplementationVersion(),
                    TableEnvironment.class.getPackage().getImplementationVersion());
            return SUCCESS;
        }
        List<Script> scripts = arguments.scripts();
        if (scripts.isEmpty() && !READS_TERMINAL && arguments.inspection() == null) {
            Path here = Path.of("").toAbsolutePath();
            scripts = List.of(Script.read("standard input", here, System.in));
        }

        if (arguments.resume() != null && scripts.isEmpty()) {
            throw new UsageException("--resume needs the script that was stopped.");
        }
        Progress progress =
                arguments.resume() == null ? new Progress() : Progress.read(arguments.resume());

        Path log = startLog(arguments.log());
        Path workFolder = Files.createTempDirectory("flink-merge-");
        // Flink unpacks and spills into this folder, so that one deletion leaves nothing behind.
        System.setProperty("java.io.tmpdir", workFolder.toString());
        Screen screen = takeScreen(log);
        Runtime.getRuntime()
                .addShutdownHook(
                        new Thread(
                                () -> {
                                    FileUtils.deleteQuietly(workFolder.toFile());
                                    if (arguments.log() == null && !screen.hasMentionedLog()) {
                                        FileUtils.deleteQuietly(log.toFile());
                                    }
                                }));
        return launch(arguments, scripts, progress, workFolder, screen);
    }

    /** Must come before anything asks for a logger. */
    private static Path startLog(@Nullable Path chosen) throws IOException {
        Path log =
                chosen == null
                        ? Files.createTempFile("flink-merge-", ".log")
                        : Files.write(chosen.toAbsolutePath(), new byte[0], CREATE, APPEND);
        System.setProperty("flinkmerge.log", log.toString());
        System.setProperty(
                "log4j2.configurationFile", "classpath:io/flinkmerge/launcher/log4j2.properties");
        return log;
    }

    private static Screen takeScreen(Path log) {
        LiveLine liveLine = LiveLine.hidden();
        if (WRITES_TERMINAL) {
            // Warnings and the print connector write to these two from the jobs' threads.
            liveLine = new LiveLine(System.err);
            System.setOut(liveLine.sharedWith(System.out));
            System.setErr(liveLine.sharedWith(System.err));
        }
        return new Screen(System.out, System.err, liveLine, log);
    }

    private static int launch(
            Arguments arguments,
            List<Script> scripts,
            Progress progress,
            Path workFolder,
            Screen screen) {
        Interrupts interrupts = new Interrupts();
        interrupts.catchSignals();
        try (Launcher launcher = new Launcher(arguments, workFolder, screen, interrupts)) {
            Outcome outcome;
            if (arguments.inspection() != null) {
                outcome = launcher.inspect(arguments.inspection());
            } else {
                outcome = scripts.isEmpty() ? launcher.prompt() : launcher.run(scripts, progress);
            }
            if (outcome == Outcome.INTERRUPTED) {
                return interrupts.exitStatus();
            }
            if (arguments.dashboard() && READS_TERMINAL && !scripts.isEmpty()) {
                launcher.serveDashboard();
            }
            return outcome == Outcome.FAILED ? FAILURE : SUCCESS;
        } catch (Throwable e) {
            // Whatever escaped would leave the process alive on the cluster's threads.
            if (interrupts.isPending()) {
                return interrupts.exitStatus();
            }
            LoggerFactory.getLogger(Main.class).error("The launcher failed.", e);
            screen.error("", RootCause.describe(e));
            return FAILURE;
        }
    }
}
