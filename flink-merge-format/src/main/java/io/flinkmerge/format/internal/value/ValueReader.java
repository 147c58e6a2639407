package io.flinkmerge.format.internal.value;

/** Converts a JSON value that is not null to Flink's internal form of one SQL type. */
@FunctionalInterface
public interface ValueReader extends JsonInput.Reader<Object> {

    /** A reader whose errors start with the place of the value. */
    default ValueReader named(String place) {
        return input -> {
            try {
                return read(input);
            } catch (UnreadableException e) {
                throw new UnreadableException(place + ": " + e.problem());
            }
        };
    }
}
