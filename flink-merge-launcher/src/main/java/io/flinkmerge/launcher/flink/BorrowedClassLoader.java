package io.flinkmerge.launcher.flink;

import org.jspecify.annotations.Nullable;

import java.io.IOException;
import java.net.URL;
import java.util.Enumeration;

/**
 * Makes a session's classes the current thread's, until it is closed. Connectors such as Iceberg
 * look for their own classes there. The threads that they start inherit this loader and may outlive
 * the session, whose own loader would then throw.
 */
final class BorrowedClassLoader extends ClassLoader implements AutoCloseable {
    private final ClassLoader before = Thread.currentThread().getContextClassLoader();
    private volatile ClassLoader delegate;

    BorrowedClassLoader(ClassLoader session) {
        delegate = session;
        Thread.currentThread().setContextClassLoader(this);
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
        return delegate.loadClass(name);
    }

    @Override
    public @Nullable URL getResource(String name) {
        return delegate.getResource(name);
    }

    @Override
    public Enumeration<URL> getResources(String name) throws IOException {
        return delegate.getResources(name);
    }

    @Override
    public void close() {
        delegate = before;
        Thread.currentThread().setContextClassLoader(before);
    }
}
