package io.flinkmerge.targets;

import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.Appender;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.WriterAppender;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

import java.io.StringWriter;
import java.util.UUID;

/** Everything that the project's classes log during a test, at every level. */
final class Log implements BeforeEachCallback, AfterEachCallback {

    private final Logger logger = (Logger) LogManager.getLogger("io.flinkmerge");
    private final StringWriter text = new StringWriter();
    private final Appender appender =
            WriterAppender.newBuilder()
                    .setName(UUID.randomUUID().toString())
                    .setTarget(text)
                    .build();

    @Override
    public void beforeEach(ExtensionContext context) {
        appender.start();
        logger.addAppender(appender);
    }

    @Override
    public void afterEach(ExtensionContext context) {
        logger.removeAppender(appender);
        appender.stop();
    }

    void clear() {
        text.getBuffer().setLength(0);
    }

    String text() {
        return text.toString();
    }
}
