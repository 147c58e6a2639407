package io.flinkmerge.launcher;

import org.apache.flink.table.client.cli.TerminalUtils;

import org.jline.terminal.Terminal;

import java.io.PrintStream;
import java.nio.file.Path;

/**
 * Where the launcher prints: results to standard output, and all else to standard error.
 *
 * <p>Uses Flink's internal API: the SQL client's {@link TerminalUtils}.
 */
final class Screen {
    private final PrintStream out;
    private final PrintStream err;
    private final LiveLine liveLine;
    private final Path log;
    private final Terminal plain;
    private boolean hasMentionedLog;

    Screen(PrintStream out, PrintStream err, LiveLine liveLine, Path log) {
        this.out = out;
        this.err = err;
        this.liveLine = liveLine;
        this.log = log;
        this.plain = TerminalUtils.createDumbTerminal(out);
    }

    PrintStream out() {
        return out;
    }

    LiveLine liveLine() {
        return liveLine;
    }

    /** Standard output as a terminal that takes no keys, for the results of scripts. */
    Terminal plain() {
        return plain;
    }

    void note(String message) {
        err.println(message);
    }

    /** The place may be empty. */
    void error(String place, String message) {
        plain.flush();
        err.println(place.isEmpty() ? "Error: " + message : "Error in " + place + ":\n" + message);
        err.println("Full log: " + log);
        hasMentionedLog = true;
    }

    boolean hasMentionedLog() {
        return hasMentionedLog;
    }
}
