package io.flinkmerge.jdbc.internal.access;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.jdbc.internal.dialect.Dialect;

import org.apache.flink.table.api.ValidationException;

import org.jspecify.annotations.Nullable;

import java.io.Serializable;
import java.sql.Connection;
import java.sql.Driver;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.ServiceLoader;

/**
 * How to reach the database. No message shows the URL, which may hold a password.
 *
 * @param driver the name of the driver's class; null for whichever takes the URL
 * @param timeout how long a write or a lookup waits for the server's answer
 */
public record Database(
        String url,
        @Nullable String username,
        @Nullable String password,
        @Nullable String driver,
        Duration timeout)
        implements Serializable {

    public Dialect dialect() {
        return Dialect.of(url).orElseThrow();
    }

    /** Not through {@link DriverManager}, which hides the drivers that ADD JAR brings. */
    Connection connect(ClassLoader classLoader) throws SQLException {
        Properties properties = new Properties();
        properties.putAll(dialect().driverProperties());
        if (username != null) {
            properties.put("user", username);
        }
        if (password != null) {
            properties.put("password", password);
        }
        for (Driver candidate : drivers(classLoader)) {
            if (candidate.acceptsURL(url)) {
                return candidate.connect(url, properties);
            }
        }
        throw new ValidationException(
                "No JDBC driver on the class path takes the 'url'. Check its form, or put the"
                        + " database's driver in Flink's lib folder or add it with ADD JAR.");
    }

    private List<Driver> drivers(ClassLoader classLoader) {
        if (driver == null) {
            return ServiceLoader.load(Driver.class, classLoader).stream()
                    .map(ServiceLoader.Provider::get)
                    .toList();
        }
        try {
            Class<? extends Driver> named =
                    Class.forName(driver, true, classLoader).asSubclass(Driver.class);
            return List.of(named.getConstructor().newInstance());
        } catch (ReflectiveOperationException | ClassCastException e) {
            throw Names.invalid(
                    "driver",
                    driver,
                    "no such JDBC driver is on the class path. Add its jar, or remove the option.");
        }
    }

    @Override
    public String toString() {
        return "Database";
    }
}
