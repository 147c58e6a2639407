package io.flinkmerge.targets;

import io.debezium.engine.ChangeEvent;
import io.debezium.engine.DebeziumEngine;
import io.debezium.engine.format.Json;

import java.io.IOException;
import java.io.StringReader;
import java.net.URI;
import java.sql.SQLException;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** Debezium's embedded engine, capturing a test's database until it is closed. */
final class Debezium implements AutoCloseable {

    private final DebeziumEngine<ChangeEvent<String, String>> engine;
    private final CompletableFuture<Void> end = new CompletableFuture<>();

    /** Starts a connector with the given settings, and returns once it follows the log. */
    Debezium(Postgres postgres, String connector, Consumer<ChangeEvent<String, String>> changes)
            throws IOException {
        URI server = URI.create(postgres.url().substring("jdbc:".length()));
        String database = server.getPath().substring(1);
        Properties settings = new Properties();
        settings.load(new StringReader(connector));
        settings.put("database.hostname", server.getHost());
        settings.put("database.port", Integer.toString(server.getPort()));
        settings.put("database.dbname", database);
        settings.put("slot.name", database);
        settings.put("slot.drop.on.stop", "true");
        settings.put("poll.interval.ms", "20");
        settings.put("offset.storage", "org.apache.kafka.connect.storage.MemoryOffsetBackingStore");
        engine =
                DebeziumEngine.create(Json.class)
                        .using(settings)
                        .using(
                                (success, message, error) -> {
                                    if (success) {
                                        end.complete(null);
                                    } else {
                                        end.completeExceptionally(new IOException(message, error));
                                    }
                                })
                        .notifying(changes)
                        .build();
        new Thread(engine, "debezium").start();
        Job.polling().until(() -> isStreaming(postgres, database));
    }

    private boolean isStreaming(Postgres postgres, String slot) throws SQLException {
        if (end.isDone()) {
            end.join();
        }
        return !postgres.rows(
                        "SELECT 1 FROM pg_replication_slots JOIN pg_stat_replication ON pid = active_pid"
                                + " WHERE state = 'streaming' AND slot_name = '"
                                + slot
                                + "'")
                .isEmpty();
    }

    @Override
    public void close() throws IOException {
        engine.close();
        end.join();
    }
}
