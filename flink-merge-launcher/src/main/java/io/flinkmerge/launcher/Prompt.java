package io.flinkmerge.launcher;

import io.flinkmerge.launcher.Shell.Outcome;
import io.flinkmerge.launcher.flink.SqlSession;

import org.jline.reader.EOFError;
import org.jline.reader.EndOfFileException;
import org.jline.reader.LineReader;
import org.jline.reader.LineReaderBuilder;
import org.jline.reader.ParsedLine;
import org.jline.reader.UserInterruptException;
import org.jline.reader.impl.DefaultParser;
import org.jline.terminal.Size;
import org.jline.terminal.Terminal;

import java.io.IOError;
import java.nio.file.Path;
import java.util.List;

/**
 * Reads statements from a terminal. The SQL client's own loop is not used, because it executes a
 * statement while the line is still being edited, where no progress can be shown.
 */
final class Prompt {
    private final Shell shell;
    private final Terminal terminal;
    private final Interrupts interrupts;
    private final LineReader reader;

    Prompt(Shell shell, SqlSession session, Terminal terminal, Interrupts interrupts) {
        this.shell = shell;
        this.terminal = terminal;
        this.interrupts = interrupts;
        // A terminal that a program opened may have no size, and JLine would wrap lines for ever.
        if (terminal.getWidth() == 0) {
            terminal.setSize(new Size(80, 24));
        }
        this.reader =
                LineReaderBuilder.builder()
                        .terminal(terminal)
                        .parser(new UntilSemicolon())
                        .completer(session.completer())
                        .highlighter(session.highlighter())
                        .option(LineReader.Option.DISABLE_EVENT_EXPANSION, true)
                        .option(LineReader.Option.CASE_INSENSITIVE, true)
                        .option(LineReader.Option.INSERT_TAB, true)
                        .variable(LineReader.SECONDARY_PROMPT_PATTERN, "%P > ")
                        .variable(
                                LineReader.HISTORY_FILE,
                                Path.of(System.getProperty("user.home"), ".flink-merge-history"))
                        .build();
    }

    /** Returns when the user leaves. A failure or Ctrl-C ends only the statement. */
    Outcome run() {
        terminal.writer().println("End a statement with ';'. HELP; lists commands, QUIT; leaves.");
        while (interrupts.dismiss()) {
            shell.reportBackground();
            try {
                if (runAll(reader.readLine("flink-merge> ")) == Outcome.QUIT) {
                    return Outcome.QUIT;
                }
            } catch (UserInterruptException e) {
                terminal.flush();
            } catch (EndOfFileException | IOError e) {
                return Outcome.QUIT;
            }
        }
        return Outcome.INTERRUPTED;
    }

    private Outcome runAll(String input) {
        for (Statement statement : Statement.split(input)) {
            // A query replaces the handler with its own.
            terminal.handle(Terminal.Signal.INT, signal -> interrupts.interrupt());
            Outcome outcome = shell.run(statement, terminal);
            if (outcome == Outcome.DONE) {
                terminal.writer().println("OK");
                terminal.flush();
            } else if (!outcome.goesOn()) {
                return outcome;
            }
        }
        return Outcome.DONE;
    }

    /** Asks for another line while the last statement lacks its semicolon. */
    private static final class UntilSemicolon extends DefaultParser {
        UntilSemicolon() {
            setQuoteChars(new char[0]);
            setEscapeChars(new char[0]);
        }

        @Override
        public ParsedLine parse(String input, int cursor, ParseContext context) {
            if (context == ParseContext.ACCEPT_LINE) {
                List<Statement> statements = Statement.split(input);
                if (!statements.stream().allMatch(Statement::closed)) {
                    throw new EOFError(-1, -1, "The statement goes on.", "");
                }
            }
            return super.parse(input, cursor, context);
        }
    }
}
