package io.flinkmerge.targets;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

import java.nio.file.Path;

import static org.assertj.core.api.Assertions.assertThat;

/** Tables of an Iceberg catalog on a local folder as the target. */
class IcebergITCase {

    @RegisterExtension final Flink flink = new Flink();
    @TempDir Path folder;

    @Test
    void theRecipeWritesThroughTheCatalog() throws Exception {
        Session session = new Recipes().on(folder).run(flink.batch(), "Tables in catalogs");

        assertThat(session.rows("SELECT * FROM lake.shop.visits")).containsExactly("1|Ada|5");
    }

    @Tag("slow")
    @Test
    void optionsForAStreamingOrOlderReadDoNotReachThePreload() throws Exception {
        Session session =
                lake(TargetContract.COLUMNS)
                        .run(
                                "INSERT INTO lake.db.totals VALUES (1, 'Ada', 1)",
                                like("'target.streaming' = 'true', 'target.as-of-timestamp' = '1'"),
                                "INSERT INTO totals (id, total) VALUES (1, 2)");

        assertThat(session.rows("SELECT * FROM lake.db.totals")).containsExactly("1|Ada|3");
    }

    @Tag("slow")
    @Test
    void aStreamingJobPreloadsManyFilesAtItsOwnParallelism() throws Exception {
        String eachFileASplit =
                "'read.split.target-size' = '1000000', 'read.split.open-file-cost' = '1000000'";
        lake(TargetContract.COLUMNS + " PARTITIONED BY (id) WITH (" + eachFileASplit + ")")
                .run(
                        "INSERT INTO lake.db.totals VALUES (1, 'Ada', 1), (2, 'Bo', 1), (3, 'Cy', 1), (4, 'Di', 1)");
        Job job =
                flink.streaming()
                        .run(catalog(), like("'merge.preload' = 'always'"))
                        .start("INSERT INTO totals (id, total) VALUES (1, 2), (4, 2)");

        job.awaitEnd();

        assertThat(job.parallelisms("preload")).containsExactly(2);
        assertThat(flink.batch().run(catalog()).rows("SELECT * FROM lake.db.totals"))
                .containsExactlyInAnyOrder("1|Ada|3", "2|Bo|1", "3|Cy|1", "4|Di|3");
    }

    @Tag("slow")
    @Test
    void aRowThatStateLacksIsReplacedAndNotDoubled() throws Exception {
        Session session =
                lake(TargetContract.COLUMNS)
                        .run(
                                "INSERT INTO lake.db.totals VALUES (1, 'Ada', 1)",
                                like("'merge.preload' = 'never', 'merge.state-ttl' = '1 h'"),
                                "INSERT INTO totals VALUES (1, 'Bo', 2)");

        assertThat(session.rows("SELECT * FROM lake.db.totals")).containsExactly("1|Bo|2");
    }

    @Tag("slow")
    @Test
    void aRowIsRetractedFromThePartitionThatItLeaves() throws Exception {
        Session session =
                lake(TargetContract.COLUMNS
                                + " PARTITIONED BY (name) WITH ('write.distribution-mode' = 'none')")
                        .run(
                                "INSERT INTO lake.db.totals VALUES (1, 'Ada', 1)",
                                like("'merge.state-ttl' = '1 h'"),
                                "INSERT INTO totals VALUES (1, 'Bo', 2)");

        assertThat(session.rows("SELECT * FROM lake.db.totals")).containsExactly("1|Bo|3");
    }

    @Tag("slow")
    @Test
    void aRowWaitsForAColumnThatOnlyIcebergRequires() throws Exception {
        Session session =
                lake("(id BIGINT PRIMARY KEY NOT ENFORCED, name STRING NOT NULL, total BIGINT)")
                        .run(
                                Totals.table(
                                        catalogOptions("target.")
                                                + ", 'target.connector' = 'iceberg', 'target.catalog-name' = 'lake', 'target.catalog-database' = 'db'"),
                                "INSERT INTO totals VALUES (1, CAST(NULL AS STRING), 1), (2, CAST(NULL AS STRING), 1), (1, 'Ada', 2)");

        assertThat(session.rows("SELECT * FROM lake.db.totals")).containsExactly("1|Ada|3");
    }

    @Test
    void aTableThatIsMissingOrDiffersIsRefused() throws Exception {
        Session session =
                lake("(id BIGINT PRIMARY KEY NOT ENFORCED, total BIGINT, name STRING)")
                        .run(Totals.table(target()));
        String insert =
                "INSERT INTO totals /*+ OPTIONS('target.table' = '%s') */ VALUES (1, 'Ada', 1)";

        assertThat(session.refusal(insert.formatted("`lake`.db.`totals`")))
                .contains("[id, total, name]", "LIKE lake.db.totals");
        assertThat(session.refusal(insert.formatted("lake.db.other")))
                .contains("'target.table' is 'lake.db.other'", "no such table");
        assertThat(session.refusal(insert.formatted("totals"))).contains("a full name");
    }

    private Session lake(String definition) throws Exception {
        return flink.batch()
                .run(
                        catalog(),
                        "CREATE DATABASE lake.db",
                        "CREATE TABLE lake.db.totals " + definition);
    }

    private String catalog() {
        return "CREATE CATALOG lake WITH ('type' = 'iceberg', " + catalogOptions("") + ")";
    }

    private String like(String options) {
        return """
                CREATE TABLE totals WITH ('connector' = 'merge', 'merge.columns.total' = 'INCREMENT', %s, %s)
                LIKE lake.db.totals (EXCLUDING OPTIONS)"""
                .formatted(target(), options);
    }

    private String target() {
        return "'target.table' = 'lake.db.totals', 'target.catalog.type' = 'iceberg', "
                + catalogOptions("target.catalog.");
    }

    private String catalogOptions(String prefix) {
        return "'$catalog-type' = 'hadoop', '$warehouse' = '%s'"
                .replace("$", prefix)
                .formatted(folder.toUri());
    }
}
