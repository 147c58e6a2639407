package io.flinkmerge.examples;

import org.apache.flink.configuration.Configuration;
import org.apache.flink.runtime.testutils.MiniClusterResourceConfiguration;
import org.apache.flink.table.api.TableEnvironment;
import org.apache.flink.test.junit5.MiniClusterExtension;

import org.junit.jupiter.api.Named;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

/** Runs the examples of the README and of the pages that need no server. */
class ManualITCase {

    @RegisterExtension
    static final MiniClusterExtension CLUSTER =
            new MiniClusterExtension(
                    new MiniClusterResourceConfiguration.Builder()
                            .setConfiguration(
                                    Configuration.fromMap(Map.of("rest.bind-address", "127.0.0.1")))
                            .build());

    private static final Path ROOT = Path.of("..");

    /** These pages have tests of their own, next to the servers and classes that they need. */
    private static final Set<String> TESTED_ELSEWHERE =
            Set.of(
                    "targets.md",
                    "merge-into.md",
                    "recipes.md",
                    "protobuf-and-avro.md",
                    "partial-jdbc.md",
                    "kafka-to-postgres.md",
                    "order-document.md",
                    "wide-table-from-cdc.md",
                    "nightly-merge.md");

    private static final Pattern SQL =
            Pattern.compile("(?s)```sql\n(.*?)```(?:\n+```text\n(.*?)```)?");
    private static final Pattern JAVA = Pattern.compile("(?s)```java\n(.*?)```");
    private static final Pattern LINK = Pattern.compile("]\\((?!https?:)([^)#]*)(?:#([^)]*))?\\)");
    private static final Pattern TEST = Pattern.compile("`(\\w+(?:Test|ITCase|Contract))`");

    /** A statement set, or anything up to a semicolon that ends a line. */
    private static final Pattern STATEMENT =
            Pattern.compile("(?s)EXECUTE STATEMENT SET.*?END;|\\S.*?;(?=\n)");

    static Stream<Arguments> sqlExamples() throws IOException {
        return blocks(SQL)
                .map(
                        block ->
                                arguments(
                                        Named.of(block.getName(), block.getPayload().group(1)),
                                        block.getPayload().group(2)));
    }

    static Stream<Named<MatchResult>> javaExamples() throws IOException {
        return blocks(JAVA);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("sqlExamples")
    void sqlPrintsWhatThePageSays(String script, String expected) throws Throwable {
        TableEnvironment tables =
                TableEnvironment.create(
                        Configuration.fromMap(
                                Map.of("parallelism.default", "1", "table.dml-sync", "true")));

        assertThat(
                        printed(
                                () ->
                                        STATEMENT
                                                .matcher(fromThisModule(script))
                                                .results()
                                                .forEach(
                                                        statement ->
                                                                tables.executeSql(
                                                                        statement.group()))))
                .matches(withGaps(expected));
    }

    /** Three dots stand for a part of a line, such as the time of a reject. */
    private static String withGaps(String expected) {
        return Stream.of(expected.split("\\.\\.\\.", -1))
                .map(Pattern::quote)
                .collect(Collectors.joining(".*"));
    }

    /** The pages' paths start at the project's root. */
    private static String fromThisModule(String script) {
        return script.replace("'flink-merge-examples/", "'" + Path.of("").toUri());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("javaExamples")
    void javaIsQuotedFromAProgramThatRuns(MatchResult block) throws IOException {
        try (Stream<Path> sources = Files.list(Path.of("src/main/java/io/flinkmerge/examples"))) {
            assertThat(sources.map(ManualITCase::read).map(ManualITCase::essence))
                    .anyMatch(source -> source.contains(essence(block.group(1))));
        }
    }

    @Test
    void theMessagesShownAreThoseOfTheFile() {
        assertThat(read(ROOT.resolve("README.md")))
                .contains("```json\n" + read(Path.of("sql/data/contact-updates.jsonl")) + "```");
    }

    @Test
    void theProfilesJobMergesAndRejects() throws Throwable {
        assertThat(printed(() -> ProfilesJob.main(new String[0])).lines())
                .containsExactly(
                        "(INSERT,Profile[id=c1, attributes={\"ui\":{\"theme\":\"dark\"}}, visits=5, time=10])",
                        "(UPDATE_AFTER,Profile[id=c1, attributes={\"ui\":{\"theme\":\"dark\",\"font\":14}}, visits=7, time=30])",
                        "(UPDATE_AFTER,Profile[id=c1, attributes={\"ui\":{\"theme\":\"dark\",\"font\":14}}, visits=8, time=30])",
                        "INVALID_JSON");
    }

    @Test
    void theMessagesJobKeepsClearsAndRejects() throws Throwable {
        assertThat(printed(() -> MessagesJob.main(new String[0])).lines())
                .containsExactly("1: 555", "MALFORMED", "1: no phone");
    }

    @Test
    void theTotalsJobAddsToTheRowThatItLooksUp() throws Throwable {
        assertThat(printed(() -> TotalsJob.main(new String[0])).lines())
                .containsExactly("(UPDATE_AFTER,Total[id=c1, name=Ada, visits=101])");
    }

    @Test
    void theStockJobFollowsItsClauses() throws Throwable {
        assertThat(printed(() -> StockJob.main(new String[0])).lines())
                .containsExactly(
                        "(INSERT,Stock[item=lamp, count=5, op=null])",
                        "(UPDATE_AFTER,Stock[item=lamp, count=3, op=null])",
                        "(DELETE,Stock[item=lamp, count=3, op=null])");
    }

    @Test
    void theCustomStrategyIsFoundByItsName() throws Throwable {
        sqlPrintsWhatThePageSays(
                """
                CREATE TABLE titles (id INT PRIMARY KEY NOT ENFORCED, title STRING) WITH (
                  'connector' = 'merge', 'merge.columns.title' = 'LONGEST', 'target.connector' = 'print');
                INSERT INTO titles VALUES (1, 'Stream processing'), (1, 'Streams');
                """,
                "+I[1, Stream processing]\n");
    }

    @Test
    void everyTestThatAPageNamesExists() throws IOException {
        List<String> sources = new ArrayList<>();
        try (Stream<Path> modules = Files.list(ROOT)) {
            for (Path tests :
                    modules.map(module -> module.resolve("src/test/java"))
                            .filter(Files::exists)
                            .toList()) {
                try (Stream<Path> files = Files.walk(tests)) {
                    files.forEach(file -> sources.add(file.getFileName().toString()));
                }
            }
        }

        assertThat(
                        pages().stream()
                                .flatMap(page -> TEST.matcher(read(page)).results())
                                .map(name -> name.group(1) + ".java"))
                .isNotEmpty()
                .allMatch(sources::contains);
    }

    @Test
    void everyLinkLeadsSomewhereAndTheReadmeListsEveryPage() throws IOException {
        for (Path page : pages()) {
            for (MatchResult link : LINK.matcher(read(page)).results().toList()) {
                Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
                assertThat(target).as("a link in %s", page).exists();
                if (link.group(2) != null) {
                    assertThat(anchorsOf(target))
                            .as("%s in %s", link.group(), page)
                            .contains(link.group(2));
                }
            }
            if (page.startsWith(ROOT.resolve("docs"))) {
                assertThat(read(ROOT.resolve("README.md")))
                        .contains("(" + ROOT.relativize(page).toString().replace('\\', '/') + ")");
            }
        }
    }

    /** The headings, as GitHub spells them in a link. */
    private static List<String> anchorsOf(Path page) {
        return read(page)
                .lines()
                .filter(line -> line.startsWith("#"))
                .map(
                        line ->
                                line.replaceAll("[^\\w -]", "")
                                        .strip()
                                        .replace(' ', '-')
                                        .toLowerCase(Locale.ROOT))
                .toList();
    }

    private static List<Path> pages() throws IOException {
        try (Stream<Path> docs = Files.walk(ROOT.resolve("docs"))) {
            return Stream.concat(
                            Stream.of(
                                    ROOT.resolve("README.md"),
                                    ROOT.resolve("CHANGELOG.md"),
                                    ROOT.resolve("CONTRIBUTING.md")),
                            docs.filter(path -> path.toString().endsWith(".md")).sorted())
                    .toList();
        }
    }

    private static Stream<Named<MatchResult>> blocks(Pattern pattern) throws IOException {
        return pages().stream()
                .filter(page -> !TESTED_ELSEWHERE.contains(page.getFileName().toString()))
                .flatMap(
                        page ->
                                pattern.matcher(read(page))
                                        .results()
                                        .map(
                                                block ->
                                                        Named.of(
                                                                page.getFileName()
                                                                        + " at "
                                                                        + block.start(),
                                                                block)));
    }

    private static String essence(String java) {
        return java.replace("@Nullable", "").replaceAll("\\s+", "");
    }

    private static String read(Path file) {
        try {
            return Files.readString(file);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String printed(Executable job) throws Throwable {
        PrintStream console = System.out;
        ByteArrayOutputStream captured = new ByteArrayOutputStream();
        System.setOut(new PrintStream(captured, true, UTF_8));
        try {
            job.execute();
        } finally {
            System.setOut(console);
        }
        return captured.toString(UTF_8).replace(System.lineSeparator(), "\n");
    }
}
