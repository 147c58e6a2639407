package io.flinkmerge.internal.json;

/** Text is not JSON, or an update cannot apply. The message holds none of the text. */
public final class JsonException extends Exception {

    private static final long serialVersionUID = 1L;

    JsonException(String problem) {
        super(problem, null, false, false);
    }

    /** The same problem, led by where it arose. */
    public JsonException in(String place) {
        return new JsonException(place + ": " + getMessage());
    }
}
