package io.flinkmerge.table;

import io.flinkmerge.table.testing.SqlSession;
import io.flinkmerge.table.testing.TestTable;

import org.apache.flink.test.junit5.MiniClusterExtension;
import org.apache.flink.types.Row;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

import static org.assertj.core.api.Assertions.assertThat;

/** Runs the SQL examples of the manual's page on MERGE. */
class MergeIntoManualITCase {

    @RegisterExtension static final MiniClusterExtension CLUSTER = SqlSession.cluster();

    private static List<String> examples;

    @BeforeAll
    static void readExamples() throws IOException {
        String page = Files.readString(Path.of("..", "docs", "merge-into.md"));
        examples =
                Pattern.compile("(?s)```sql\n(.*?)```")
                        .matcher(page)
                        .results()
                        .map(m -> m.group(1))
                        .toList();
        assertThat(examples).as("each example needs a test").hasSize(2);
    }

    private static List<Row> customersAfter(SqlSession sql, String statement) throws Exception {
        TestTable customers =
                sql.table(
                        "customers",
                        "customer_id INT, order_center VARCHAR(8), order_count INT,"
                                + " last_order_id INT, PRIMARY KEY (customer_id) NOT ENFORCED",
                        TestTable.of(
                                Row.of(1, "New York", 1, 1),
                                Row.of(2, "Oslo", 4, 2),
                                Row.of(3, "Lima", 1, 3)));
        sql.table(
                "orders",
                "order_id INT, customer_id INT, order_center STRING",
                TestTable.of(
                        Row.of(11, 1, "San Francisco"),
                        Row.of(12, 2, "Bergen"),
                        Row.of(14, 4, "Rome")));
        sql.merge(statement);
        return customers.rowsByKey(0);
    }

    @Test
    void ordersAreMergedIntoCustomers() throws Exception {
        assertThat(customersAfter(SqlSession.batch(), examples.get(0)))
                .containsExactlyInAnyOrder(
                        Row.of(2, "Oslo", 5, 12), Row.of(3, "Lima", 1, 3), Row.of(4, null, 1, 14));
    }

    @ParameterizedTest
    @ValueSource(strings = {"streaming", "batch"})
    void theClausesOfAnOptionApplyOneAfterAnother(String mode) throws Exception {
        SqlSession sql = new SqlSession("execution.runtime-mode", mode);
        TestTable stock = TestTable.of();
        String[] statements =
                examples.get(1)
                        .replace("'target.connector' = 'print'", stock.options("target."))
                        .split(";\n");

        sql.tables().executeSql(statements[0]);
        sql.insert(statements[1]);

        assertThat(stock.rowsByKey(0)).containsExactly(Row.of("bolt", 3));
    }
}
