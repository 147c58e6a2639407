package io.flinkmerge.launcher;

import io.flinkmerge.launcher.flink.SqlClient;

import org.jline.terminal.Terminal;

import java.io.PrintStream;
import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Where the launcher prints: results to standard output, and all else to standard error. */
final class Screen {
    private final PrintStream out;
    private final PrintStream err;
    private final LiveLine liveLine;
    private final Path log;
    private final Terminal plain;
    private final Set<String> warnings = ConcurrentHashMap.newKeySet();
    private boolean hasMentionedLog;

    Screen(PrintStream out, PrintStream err, LiveLine liveLine, Path log) {
        this.out = out;
        this.err = err;
        this.liveLine = liveLine;
        this.log = log;
        this.plain = SqlClient.plainTerminal(out);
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

    void warn(String message) {
        err.println("Warning: " + message);
    }

    /** Leaves out a warning that this statement has had already: Flink plans a sink many times. */
    void warnOnce(String message) {
        if (warnings.add(message)) {
            warn(message);
        }
    }

    void forgetWarnings() {
        warnings.clear();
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
