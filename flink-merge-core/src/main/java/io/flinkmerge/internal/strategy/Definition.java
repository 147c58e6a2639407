package io.flinkmerge.internal.strategy;

import io.flinkmerge.strategy.JsonMode;

import java.util.List;

/**
 * A built-in strategy by its name.
 *
 * @param foreignNames what Paimon and Fluss call it, for the error that points to our name
 */
record Definition(String name, Factory factory, List<String> foreignNames) {

    /** Makes a strategy from the text between its parentheses, which is empty if there are none. */
    interface Factory {

        /**
         * Reads the arguments.
         *
         * @param jsonMode the table's {@code merge.json.mode}
         * @throws IllegalArgumentException with a sentence that says what the arguments must be
         */
        Strategy create(String arguments, JsonMode jsonMode);
    }

    static Definition of(String name, Factory factory, String... foreignNames) {
        return new Definition(name, factory, List.of(foreignNames));
    }

    static Definition withoutArguments(Strategy strategy, String... foreignNames) {
        Factory factory =
                (arguments, jsonMode) -> {
                    if (!arguments.isBlank()) {
                        throw new IllegalArgumentException(strategy + " takes no arguments.");
                    }
                    return strategy;
                };
        return of(strategy.toString(), factory, foreignNames);
    }
}
