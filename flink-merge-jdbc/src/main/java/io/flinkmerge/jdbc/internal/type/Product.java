package io.flinkmerge.jdbc.internal.type;

/** The databases that the connector knows. */
public enum Product {
    POSTGRESQL,
    MYSQL,
    MARIADB
}
