package io.flinkmerge.targets;

import org.apache.flink.util.function.FunctionUtils;
import org.apache.flink.util.function.SupplierWithException;

import org.junit.jupiter.api.extension.ExtensionContext;

/** Servers that start when a test first needs them, and stop after the module's last test. */
final class Shared {

    static final String LOOPBACK = "127.0.0.1";

    private Shared() {}

    static <T extends AutoCloseable> T server(
            ExtensionContext context, Class<T> type, SupplierWithException<T, Exception> start) {
        return context.getRoot()
                .getStore(ExtensionContext.Namespace.GLOBAL)
                .getOrComputeIfAbsent(
                        type, key -> FunctionUtils.uncheckedSupplier(start).get(), type);
    }
}
