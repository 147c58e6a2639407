package io.flinkmerge.targets;

import org.apache.flink.util.FileUtils;
import org.apache.flink.util.NetUtils;

import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Time;

import java.io.IOException;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Properties;

/** One Kafka node, both broker and controller, that listens on loopback only. */
record KafkaBroker(KafkaRaftServer server, Path folder, String address) implements AutoCloseable {

    private static final String SETTINGS =
            """
            node.id=1
            process.roles=broker,controller
            listeners=PLAINTEXT://%1$s,CONTROLLER://%2$s
            controller.listener.names=CONTROLLER
            controller.quorum.voters=1@%2$s
            log.dirs=%3$s
            log.cleaner.dedupe.buffer.size=2097152
            num.partitions=2
            offsets.topic.num.partitions=1
            offsets.topic.replication.factor=1
            transaction.state.log.num.partitions=1
            transaction.state.log.replication.factor=1
            transaction.state.log.min.isr=1
            """;

    static KafkaBroker start() throws Exception {
        Path folder = Files.createTempDirectory("kafka");
        try (NetUtils.Port broker = NetUtils.getAvailablePort();
                NetUtils.Port controller = NetUtils.getAvailablePort()) {
            String address = Shared.LOOPBACK + ":" + broker.getPort();
            String settings =
                    SETTINGS.formatted(
                            address,
                            Shared.LOOPBACK + ":" + controller.getPort(),
                            folder.resolve("logs").toString().replace('\\', '/'));
            Path file = Files.writeString(folder.resolve("server.properties"), settings);
            String cluster = "--cluster-id=" + Uuid.randomUuid();
            StorageTool.execute(new String[] {"format", cluster, "--config=" + file}, System.out);
            Properties properties = new Properties();
            properties.load(new StringReader(settings));
            KafkaRaftServer server =
                    new KafkaRaftServer(KafkaConfig.fromProps(properties), Time.SYSTEM);
            server.startup();
            return new KafkaBroker(server, folder, address);
        }
    }

    @Override
    public void close() throws IOException {
        server.shutdown();
        server.awaitShutdown();
        FileUtils.deleteDirectory(folder.toFile());
    }
}
