package io.flinkmerge.launcher.flink;

import org.apache.logging.log4j.LogManager;
import org.apache.logging.log4j.core.LogEvent;
import org.apache.logging.log4j.core.Logger;
import org.apache.logging.log4j.core.appender.AbstractAppender;
import org.apache.logging.log4j.core.config.Property;

import java.util.function.Consumer;

/** Passes on the events of a logger, and of those below it, until it is closed. */
public final class LogListener extends AbstractAppender implements AutoCloseable {
    private final Logger logger;
    private final Consumer<LogEvent> listener;

    public LogListener(String loggerName, Consumer<LogEvent> listener) {
        super(loggerName + " listener", null, null, true, Property.EMPTY_ARRAY);
        this.logger = (Logger) LogManager.getLogger(loggerName);
        this.listener = listener;
        start();
        logger.addAppender(this);
        logger.setAdditive(true);
    }

    @Override
    public void append(LogEvent event) {
        listener.accept(event);
    }

    @Override
    public void close() {
        logger.removeAppender(this);
    }
}
