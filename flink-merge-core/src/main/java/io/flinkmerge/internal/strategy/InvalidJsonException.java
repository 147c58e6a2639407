package io.flinkmerge.internal.strategy;

import io.flinkmerge.rejects.RejectReason;

/** An incoming text is not the JSON that its strategy takes. */
public final class InvalidJsonException extends BadValueException {

    private static final long serialVersionUID = 1L;

    private final String expected;

    /** For text that is not exactly one JSON object. */
    public InvalidJsonException(String problem) {
        this("one JSON object", problem);
    }

    InvalidJsonException(String expected, String problem) {
        super(problem);
        this.expected = expected;
    }

    @Override
    public RejectReason reason() {
        return RejectReason.INVALID_JSON;
    }

    @Override
    public String summary(Strategy strategy, String column) {
        return "column '" + column + "' was not sent " + expected;
    }
}
