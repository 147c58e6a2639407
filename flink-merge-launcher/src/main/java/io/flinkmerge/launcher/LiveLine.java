package io.flinkmerge.launcher;

import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

import static java.nio.charset.StandardCharsets.UTF_8;

/** The last line of a terminal, redrawn in place. It makes way for whatever else is printed. */
final class LiveLine {
    private static final String ERASE = "\r\033[K";

    // A line that wrapped could not be erased again.
    private static final String WRAP_OFF = "\033[?7l";
    private static final String WRAP_ON = "\033[?7h";

    private final PrintStream terminal;
    private boolean shown;
    private boolean insideOtherLine;

    LiveLine(PrintStream terminal) {
        this.terminal = terminal;
    }

    /** A line that nobody sees, for output that goes to a file or a pipe. */
    static LiveLine hidden() {
        return new LiveLine(new PrintStream(OutputStream.nullOutputStream(), false, UTF_8));
    }

    synchronized void show(String text) {
        if (!insideOtherLine) {
            terminal.print(ERASE + WRAP_OFF + text + WRAP_ON);
            terminal.flush();
            shown = true;
        }
    }

    synchronized void erase() {
        if (shown) {
            terminal.print(ERASE);
            terminal.flush();
            shown = false;
        }
    }

    /** Wraps a stream to the same terminal, so that writing to it erases this line first. */
    PrintStream sharedWith(PrintStream stream) {
        return new PrintStream(new Erasing(stream), true, UTF_8);
    }

    private final class Erasing extends FilterOutputStream {
        Erasing(OutputStream stream) {
            super(stream);
        }

        @Override
        public void write(int b) throws IOException {
            write(new byte[] {(byte) b}, 0, 1);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            if (length == 0) {
                return;
            }
            synchronized (LiveLine.this) {
                erase();
                out.write(bytes, offset, length);
                out.flush();
                insideOtherLine = bytes[offset + length - 1] != '\n';
            }
        }
    }
}
