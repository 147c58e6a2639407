package io.flinkmerge.targets;

import org.apache.flink.table.functions.ScalarFunction;

import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import static org.assertj.core.api.Assertions.assertThat;

/** A job that fails between its preload and its first checkpoint, and so reads its target twice. */
class RestartITCase {

    private static final Set<String> FAILED = ConcurrentHashMap.newKeySet();

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();
    @RegisterExtension final Kafka kafka = new Kafka();
    @RegisterExtension final Log log = new Log();
    @TempDir Path folder;

    @Test
    void postgresCountsEachEventOnce() throws Exception {
        postgres.execute(Totals.POSTGRES_TABLE);

        assertEachEventCountsOnce(postgres.options("target.", "totals"), flink.batch());
    }

    @Test
    void upsertKafkaCountsEachEventOnce() throws Exception {
        String bounded = ", 'target.scan.bounded.mode' = 'latest-offset'";

        assertEachEventCountsOnce(
                kafka.upsertOptions("target.", "totals") + bounded, flink.streaming());
    }

    @Test
    void paimonCountsEachEventOnce() throws Exception {
        assertEachEventCountsOnce(PaimonITCase.options(folder), flink.batch());
    }

    private void assertEachEventCountsOnce(String target, Session reading) throws Exception {
        String table = Totals.table(target);
        reading.run(table, "INSERT INTO totals VALUES (1, 'Ada', 100)");
        kafka.send("events", Totals.json(1, null, 1));
        Session session =
                flink.streaming()
                        .withManualCheckpoints()
                        .run(Totals.events(kafka.eventOptions("events")), table);
        session.tables().createTemporarySystemFunction("fail_once", FailOnce.class);
        log.clear();

        Job job = session.start("INSERT INTO totals SELECT id, fail_once(name), total FROM events");
        job.eventually(
                () -> {
                    assertThat(log.text()).containsPattern("(?s)(Preloaded \\d+ rows.*){2}");
                    // Flink 2.3 checkpoints as a job starts, which may have released the event.
                    assertThat(job.metric("merge.(eventsWaiting|eventsApplied)")).isOne();
                });
        kafka.send("events", Totals.json(1, kafka.topic("fail"), 2));
        job.eventually(() -> assertThat(job.metric("numRestarts")).isOne());

        job.eventually(
                () -> {
                    job.checkpoint();
                    job.checkpoint();
                    assertThat(reading.rows("SELECT * FROM totals")).containsExactly("1|Ada|103");
                });
    }

    /** Gives NULL, but fails the first time that it meets a name. */
    public static final class FailOnce extends ScalarFunction {

        private static final long serialVersionUID = 1L;

        public @Nullable String eval(@Nullable String name) {
            if (name != null && FAILED.add(name)) {
                throw new IllegalStateException("The job fails as the test asked.");
            }
            return null;
        }
    }
}
