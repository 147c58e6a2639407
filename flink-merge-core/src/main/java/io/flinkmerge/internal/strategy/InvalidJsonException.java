package io.flinkmerge.internal.strategy;

/** An incoming text is not exactly one JSON object. The message holds none of the text. */
public final class InvalidJsonException extends Exception {

    private static final long serialVersionUID = 1L;

    InvalidJsonException(String problem) {
        super(problem, null, false, false);
    }
}
