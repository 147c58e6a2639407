package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.jdbc.internal.type.Collation;
import io.flinkmerge.jdbc.internal.type.DatabaseType;
import io.flinkmerge.jdbc.internal.type.DatabaseType.Kind;
import io.flinkmerge.jdbc.internal.type.Product;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a table's description from PostgreSQL's system catalogs. */
final class PostgresCatalog {

    private static final String TABLE =
            """
            SELECT c.oid, n.nspname, c.relname, c.reltuples::bigint
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.oid = to_regclass(?::text)""";

    private static final String COLUMNS =
            """
            SELECT a.attname, a.atttypid, a.atttypmod, a.attgenerated <> '',
              (SELECT collname FROM pg_collation WHERE oid = a.attcollation AND NOT collisdeterministic),
              a.attnotnull AND NOT a.atthasdef
            FROM pg_attribute a WHERE a.attrelid = ?::oid AND a.attnum > 0 AND NOT a.attisdropped
            ORDER BY a.attnum""";

    private static final String UNIQUE_KEYS =
            """
            SELECT ARRAY(
              SELECT a.attname::text FROM unnest(i.indkey) WITH ORDINALITY k(attnum, place)
              JOIN pg_attribute a ON a.attrelid = i.indrelid AND a.attnum = k.attnum
              WHERE k.place <= i.indnkeyatts ORDER BY k.place)
            FROM pg_index i
            WHERE i.indrelid = ?::oid AND i.indisunique AND i.indisvalid
              AND i.indpred IS NULL AND i.indexprs IS NULL
            ORDER BY i.indisprimary DESC, i.indexrelid""";

    private static final String TYPE =
            """
            SELECT t.typname, t.typtype, t.typbasetype, t.typtypmod,
              CASE t.typcategory WHEN 'A' THEN t.typelem ELSE 0 END,
              format_type(t.oid, ?::int), format_type(t.oid, -1),
              ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder)
            FROM pg_type t WHERE t.oid = ?::oid""";

    /** A modifier of a string or a numeric counts the value's header too. */
    private static final int HEADER = 4;

    private static final int TIME_DIGITS = 6;
    private static final Set<String> BAD_NAME = Set.of("42601", "42602", "0A000");

    private record TypeId(long oid, int modifier) {}

    private record Resolved(DatabaseType type, String cast) {}

    private final Connection connection;
    private final Dialect dialect;
    private final Map<TypeId, Resolved> types = new HashMap<>();

    PostgresCatalog(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    Optional<CatalogTable> describe(String name) throws SQLException {
        try {
            return new Sql(TABLE, name).query(connection, this::table).stream().findAny();
        } catch (SQLException e) {
            if (BAD_NAME.contains(String.valueOf(e.getSQLState()))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private CatalogTable table(ResultSet row) throws SQLException {
        long oid = row.getLong(1);
        return new CatalogTable(
                dialect.quote(row.getString(2)) + "." + dialect.quote(row.getString(3)),
                new Sql(COLUMNS, oid).query(connection, this::column),
                new Sql(UNIQUE_KEYS, oid).query(connection, key -> texts(key, 1)),
                row.getLong(4),
                true);
    }

    private CatalogTable.Column column(ResultSet row) throws SQLException {
        Resolved resolved = resolve(new TypeId(row.getLong(2), row.getInt(3)));
        String collation = row.getString(5);
        DatabaseType type =
                collation == null
                        ? resolved.type()
                        : resolved.type().collated(new Collation(false, false, collation));
        return new CatalogTable.Column(
                row.getString(1), type, resolved.cast(), row.getBoolean(4), row.getBoolean(6));
    }

    private Resolved resolve(TypeId id) throws SQLException {
        Resolved known = types.get(id);
        if (known == null) {
            known =
                    new Sql(TYPE, id.modifier(), id.oid())
                            .query(connection, row -> type(row, id.modifier()))
                            .get(0);
            types.put(id, known);
        }
        return known;
    }

    private Resolved type(ResultSet row, int modifier) throws SQLException {
        String sort = row.getString(2);
        if (sort.equals("d")) {
            // A domain: its own constraints apply when the value is assigned.
            return resolve(new TypeId(row.getLong(3), row.getInt(4)));
        }
        String name = row.getString(6);
        long element = row.getLong(5);
        DatabaseType type;
        if (element != 0) {
            type = of(Kind.ARRAY, name).holding(resolve(new TypeId(element, modifier)).type());
        } else if (sort.equals("e")) {
            type = of(Kind.ENUM, name).labelled(texts(row, 8));
        } else {
            type = builtIn(row.getString(1), name, modifier);
        }
        return new Resolved(type, row.getString(7));
    }

    private static DatabaseType builtIn(String internalName, String name, int modifier) {
        long length = modifier < 0 ? DatabaseType.UNLIMITED : modifier - HEADER;
        int digits = modifier < 0 ? TIME_DIGITS : modifier;
        return switch (internalName) {
            case "bool" -> of(Kind.BOOLEAN, name);
            case "int2" -> of(Kind.INTEGER, name).sized(Short.SIZE, 0);
            case "int4" -> of(Kind.INTEGER, name).sized(Integer.SIZE, 0);
            case "int8" -> of(Kind.INTEGER, name).sized(Long.SIZE, 0);
            case "numeric" -> numeric(name, modifier);
            case "float4" -> of(Kind.FLOAT, name);
            case "float8" -> of(Kind.DOUBLE, name);
            case "bpchar" -> of(Kind.CHAR, name).sized(length, 0);
            case "varchar", "text" -> of(Kind.TEXT, name).sized(length, 0);
            case "citext" -> of(Kind.TEXT, name).collated(new Collation(true, false, name));
            case "uuid" -> of(Kind.UUID, name);
            case "json" -> of(Kind.JSON, name);
            case "jsonb" -> of(Kind.JSONB, name);
            case "bytea" -> of(Kind.BYTES, name);
            case "date" -> of(Kind.DATE, name);
            case "time" -> of(Kind.TIME, name).sized(DatabaseType.UNLIMITED, digits);
            case "timestamp" -> of(Kind.TIMESTAMP, name).sized(DatabaseType.UNLIMITED, digits);
            case "timestamptz" -> of(Kind.INSTANT, name).sized(DatabaseType.UNLIMITED, digits);
            default -> of(Kind.OTHER, name);
        };
    }

    /** The modifier has the precision in its high half, and the signed scale in its low 11 bits. */
    private static DatabaseType numeric(String name, int modifier) {
        int packed = modifier - HEADER;
        DatabaseType type = of(Kind.DECIMAL, name);
        return modifier < 0 ? type : type.sized(packed >>> 16, (packed << 21) >> 21);
    }

    private static DatabaseType of(Kind kind, String name) {
        return DatabaseType.of(Product.POSTGRESQL, kind, name);
    }

    private static List<String> texts(ResultSet row, int column) throws SQLException {
        return List.of((String[]) row.getArray(column).getArray());
    }
}
