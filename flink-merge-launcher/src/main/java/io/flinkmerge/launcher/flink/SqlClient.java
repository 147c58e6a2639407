package io.flinkmerge.launcher.flink;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.configuration.ReadableConfig;
import org.apache.flink.table.client.cli.Printer;
import org.apache.flink.table.client.cli.TerminalUtils;
import org.apache.flink.table.client.config.ResultMode;
import org.apache.flink.table.client.config.SqlClientOptions;

import org.jline.terminal.Terminal;

import java.io.OutputStream;

/** The terminals, built-in commands and options of Flink's SQL client. */
public final class SqlClient {

    private SqlClient() {}

    public static Terminal terminal() {
        return TerminalUtils.createDefaultTerminal();
    }

    /** A terminal that takes no keys. */
    public static Terminal plainTerminal(OutputStream out) {
        return TerminalUtils.createDumbTerminal(out);
    }

    public static void printHelp(Terminal terminal) {
        Printer.createHelpCommandPrinter().print(terminal);
        terminal.flush();
    }

    public static void clear(Terminal terminal) {
        Printer.createClearCommandPrinter().print(terminal);
        terminal.flush();
    }

    /** Has results printed as they come. The other modes fill the screen and wait for keys. */
    public static Configuration withTableau(Configuration options) {
        return options.set(SqlClientOptions.EXECUTION_RESULT_MODE, ResultMode.TABLEAU);
    }

    public static boolean isVerbose(ReadableConfig options) {
        return options.get(SqlClientOptions.VERBOSE);
    }
}
