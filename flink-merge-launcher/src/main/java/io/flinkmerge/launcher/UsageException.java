package io.flinkmerge.launcher;

/** The command line is wrong, or names a file that cannot be used. Nothing has run. */
final class UsageException extends Exception {
    private static final long serialVersionUID = 1L;

    UsageException(String message) {
        super(message);
    }
}
