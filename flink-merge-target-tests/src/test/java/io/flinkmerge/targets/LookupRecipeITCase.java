package io.flinkmerge.targets;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

import static org.assertj.core.api.Assertions.assertThat;

/** The manual's example of lookups. */
class LookupRecipeITCase {

    private static final String HEADING = "An example";

    @RegisterExtension final Flink flink = new Flink();
    @RegisterExtension final Postgres postgres = new Postgres();

    @Test
    void aStoredRowIsAddedToAndAMissingOneIsNew() throws Exception {
        Recipes recipes = new Recipes("lookups.md").on(postgres);
        postgres.execute(recipes.postgres(HEADING));

        recipes.run(flink.streaming(), HEADING);

        assertThat(postgres.rows("SELECT * FROM totals ORDER BY id"))
                .containsExactly("1|Ada|101", "2|null|5");
    }
}
