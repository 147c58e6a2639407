package io.flinkmerge.launcher;

import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

/** What only a process of its own can show: exit statuses, signals, ports and leftover files. */
@Timeout(600)
@Tag("slow")
class CommandITCase {
    /** 127.0.0.1 as Linux lists it, alone or mapped into IPv6. */
    private static final String LOOPBACK = "(0{16}FFFF0000)?0100007F:\\w+";

    @TempDir Path folder;

    @Test
    void versionNamesFlinksTooAndBuildsNothingAfterMaven() throws Exception {
        try (Command command = new Command(folder, "--version")) {
            assertThat(command.exitStatus()).isZero();
            assertThat(command.out()).matches("flink-merge \\d\\S+ \\(Apache Flink 2\\S+\\)\n");
            assertThat(command.err()).isEmpty();
        }
    }

    @Test
    void aMissingScriptIsWrongUsage() throws Exception {
        try (Command command = new Command(folder, "absent.sql")) {
            assertThat(command.exitStatus()).isEqualTo(2);
            assertThat(command.err()).isEqualTo("flink-merge: absent.sql: no such file.\n");
        }
    }

    @Test
    void aFailureInPipedSqlEndsWithOneAndLeavesOnlyTheLog() throws Exception {
        try (Command command = new Command(folder)) {
            try (OutputStream in = command.process().getOutputStream()) {
                in.write("\nUSE nowhere;\nSHOW DATABASES;".getBytes(UTF_8));
            }

            assertThat(command.exitStatus()).isOne();
            assertThat(command.out()).isEmpty();
            List<String> err = command.err().lines().toList();
            assertThat(err).hasSize(3).startsWith("Error in standard input, line 2:");
            assertThat(err.get(1)).contains("[nowhere] does not exist");
            Path log = Path.of(err.get(2).replace("Full log: ", ""));
            assertThat(log).content().contains("Starting Flink Mini Cluster", "\tat org.apache");
            assertThat(command.temporaryFolder().toFile().listFiles()).containsOnly(log.toFile());
        }
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void endlessJobsListenOnLoopbackOnlyAndStopCleanlyAtASignal() throws Exception {
        Files.writeString(
                folder.resolve("endless.sql"),
                """
                CREATE TABLE ticks (n INT) WITH ('connector' = 'datagen', 'rows-per-second' = '5');
                CREATE TABLE nowhere (n INT) WITH ('connector' = 'blackhole');
                SET 'table.dml-sync' = 'false';
                INSERT INTO nowhere SELECT * FROM ticks;
                SELECT 'tick' FROM ticks;
                """);
        try (Command command = new Command(folder, "--ui", "endless.sql")) {
            while (!command.out().contains("tick")) {
                assertThat(command.process().isAlive()).as(command.err()).isTrue();
                Thread.sleep(100);
            }

            // The REST API, the blob server and the query's collect sink.
            assertThat(listeningAddresses(command.process()))
                    .hasSize(3)
                    .allMatch(address -> address.matches(LOOPBACK));
            URI dashboard = URI.create(command.err().replace("Dashboard: ", "").strip());
            try (InputStream page = dashboard.toURL().openStream()) {
                assertThat(page).asString(UTF_8).contains("Apache Flink Web Dashboard");
            }

            // SIGTERM takes Ctrl-C's path, and unlike SIGINT is not ignored in a background build.
            command.process().destroy();

            assertThat(command.exitStatus()).isEqualTo(143);
            assertThat(command.out()).contains("Cancelled after");
            assertThat(command.err()).hasLineCount(1);
            assertThat(command.temporaryFolder()).isEmptyDirectory();
        }
    }

    private static List<String> listeningAddresses(Process process) throws IOException {
        Path proc = Path.of("/proc", Long.toString(process.pid()));
        Set<String> open = new HashSet<>();
        try (Stream<Path> descriptors = Files.list(proc.resolve("fd"))) {
            for (Path descriptor : descriptors.toList()) {
                try {
                    open.add(Files.readSymbolicLink(descriptor).toString());
                } catch (NoSuchFileException closedMeanwhile) {
                    continue;
                }
            }
        }
        List<String> addresses = new ArrayList<>();
        for (Path table : List.of(proc.resolve("net/tcp"), proc.resolve("net/tcp6"))) {
            for (String line :
                    Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                String[] fields = line.strip().split(" +");
                boolean listens = fields[3].equals("0A");
                if (listens && open.contains("socket:[" + fields[9] + "]")) {
                    addresses.add(fields[1]);
                }
            }
        }
        return addresses;
    }
}
