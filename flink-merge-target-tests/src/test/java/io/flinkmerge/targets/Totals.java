package io.flinkmerge.targets;

import org.jspecify.annotations.Nullable;

/** The merge table that most tests use: a name that is kept, and a total that adds up. */
final class Totals {

    static final String POSTGRES_TABLE =
            "CREATE TABLE totals (id bigint PRIMARY KEY, name text, total bigint);";

    private Totals() {}

    static String table(String... options) {
        return """
                CREATE TABLE totals (id BIGINT PRIMARY KEY NOT ENFORCED, name STRING, total BIGINT)
                WITH ('connector' = 'merge', 'merge.columns.total' = 'INCREMENT', %s)"""
                .formatted(String.join(", ", options));
    }

    static String events(String options) {
        return "CREATE TABLE events (id BIGINT, name STRING, total BIGINT) WITH (" + options + ")";
    }

    static String json(long id, @Nullable String name, long total) {
        return "{\"id\":%d,\"name\":%s,\"total\":%d}"
                .formatted(id, name == null ? null : '"' + name + '"', total);
    }
}
