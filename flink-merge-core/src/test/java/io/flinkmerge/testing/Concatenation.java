package io.flinkmerge.testing;

import io.flinkmerge.strategy.CustomStrategy;

import org.apache.flink.util.Preconditions;

/** A custom strategy that joins texts, and fails on the text "bad". */
public final class Concatenation implements CustomStrategy<String> {

    private static final long serialVersionUID = 1L;

    @Override
    public String name() {
        return "CONCAT";
    }

    @Override
    public Class<String> valueClass() {
        return String.class;
    }

    @Override
    public String merge(String stored, String incoming) {
        Preconditions.checkArgument(!incoming.equals("bad"), "cannot join that");
        return stored + incoming;
    }
}
