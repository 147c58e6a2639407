package io.flinkmerge.examples;

import io.flinkmerge.strategy.CustomStrategy;

/** A strategy of one's own, which keeps the longest text that a column has been sent. */
public final class LongestText implements CustomStrategy<String> {

    private static final long serialVersionUID = 1L;

    @Override
    public String name() {
        return "LONGEST";
    }

    @Override
    public Class<String> valueClass() {
        return String.class;
    }

    @Override
    public String merge(String stored, String incoming) {
        return incoming.length() > stored.length() ? incoming : stored;
    }
}
