package io.flinkmerge.benchmarks.job;

import org.apache.flink.util.NetUtils;
import org.apache.flink.util.function.RunnableWithException;

import java.io.PrintStream;
import java.lang.reflect.Method;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;

/**
 * Starts servers on loopback inside this JVM, so that their CPU counts. They end with it. Each is
 * started by the name of its main class, since only {@code bin/benchmark} fetches their jars.
 */
final class Servers {
    private static final String LOOPBACK = "127.0.0.1";
    private static final Duration PATIENCE = Duration.ofSeconds(90);
    private static final long RETRY_MILLIS = 100;

    private static final String KAFKA =
            """
            node.id=1
            process.roles=broker,controller
            listeners=PLAINTEXT://%1$s:%2$d,CONTROLLER://%1$s:%3$d
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%1$s:%3$d
            log.dirs=%4$s
            offsets.topic.num.partitions=1
            offsets.topic.replication.factor=1
            """;

    private static final String ZOOKEEPER =
            """
            clientPortAddress=%s
            clientPort=%d
            dataDir=%s
            admin.enableServer=false
            """;

    /** Its RocksDB gets a cache like that of Flink's, in place of 8 MB. */
    private static final String FLUSS =
            """
            zookeeper.address: %1$s:%2$d
            bind.listeners: FLUSS://%1$s:%3$d
            data.dir: %4$s
            remote.data.dir: %5$s
            tablet-server.id: 0
            kv.rocksdb.block.cache-size: 512mb
            """;

    private Servers() {}

    /** Starts one node, both broker and controller, and returns its address. */
    static String startKafka(Path folder) throws Exception {
        try (NetUtils.Port broker = NetUtils.getAvailablePort();
                NetUtils.Port controller = NetUtils.getAvailablePort()) {
            Path settings =
                    Files.writeString(
                            folder.resolve("server.properties"),
                            KAFKA.formatted(
                                    LOOPBACK,
                                    broker.getPort(),
                                    controller.getPort(),
                                    folder.resolve("logs")));
            String[] format = {
                "format", "--cluster-id=flink-merge-benchmark0", "--config=" + settings
            };
            Class.forName("kafka.tools.StorageTool")
                    .getMethod("execute", String[].class, PrintStream.class)
                    .invoke(null, format, System.out);
            return start(broker, "kafka.Kafka", settings.toString());
        }
    }

    /**
     * Starts ZooKeeper, a coordinator and a tablet server, and returns the coordinator's address.
     */
    static String startFluss(Path folder) throws Exception {
        try (NetUtils.Port zooKeeper = NetUtils.getAvailablePort()) {
            Path settings =
                    Files.writeString(
                            folder.resolve("zoo.cfg"),
                            ZOOKEEPER.formatted(
                                    LOOPBACK, zooKeeper.getPort(), folder.resolve("zookeeper")));
            start(
                    zooKeeper,
                    "org.apache.fluss.shaded.zookeeper3.org.apache.zookeeper.server.ZooKeeperServerMain",
                    settings.toString());
            String address = startFlussServer("coordinator.CoordinatorServer", zooKeeper, folder);
            startFlussServer("tablet.TabletServer", zooKeeper, folder);
            return address;
        }
    }

    /** Tries until a server that is still starting takes the action. */
    static void retry(RunnableWithException action) throws Exception {
        Instant deadline = Instant.now().plus(PATIENCE);
        while (true) {
            try {
                action.run();
                return;
            } catch (Exception e) {
                if (Instant.now().isAfter(deadline)) {
                    throw e;
                }
                Thread.sleep(RETRY_MILLIS);
            }
        }
    }

    private static String startFlussServer(String name, NetUtils.Port zooKeeper, Path folder)
            throws Exception {
        try (NetUtils.Port port = NetUtils.getAvailablePort()) {
            Path home = Files.createDirectory(folder.resolve(name));
            Files.writeString(
                    home.resolve("server.yaml"),
                    FLUSS.formatted(
                            LOOPBACK,
                            zooKeeper.getPort(),
                            port.getPort(),
                            home.resolve("data"),
                            folder.resolve("remote")));
            return start(port, "org.apache.fluss.server." + name, "--configDir", home.toString());
        }
    }

    /** Runs a main class on a thread of its own, and returns its address once it listens there. */
    private static String start(NetUtils.Port port, String mainClass, String... arguments)
            throws Exception {
        Method main = Class.forName(mainClass).getMethod("main", String[].class);
        Runnable server =
                () -> {
                    try {
                        main.invoke(null, (Object) arguments);
                    } catch (ReflectiveOperationException e) {
                        throw new LinkageError(mainClass + " has failed.", e);
                    }
                };
        new Thread(server, mainClass).start();
        retry(() -> new Socket(InetAddress.getLoopbackAddress(), port.getPort()).close());
        return LOOPBACK + ":" + port.getPort();
    }
}
