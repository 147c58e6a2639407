package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.jdbc.internal.dialect.CatalogTable.ColumnTrait;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.Trait;
import io.flinkmerge.jdbc.internal.type.Collation;
import io.flinkmerge.jdbc.internal.type.DatabaseType;
import io.flinkmerge.jdbc.internal.type.DatabaseType.Kind;
import io.flinkmerge.jdbc.internal.type.Product;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Reads a table's description from PostgreSQL's system catalogs. */
final class PostgresCatalog {

    /** The table with its partitions, whose own constraints and triggers count too. */
    private static final String FAMILY =
            """
            WITH RECURSIVE family(oid) AS (
              SELECT to_regclass(?::text)::oid
              UNION SELECT inhrelid FROM pg_inherits JOIN family ON inhparent = family.oid)
            """;

    /** Its last columns are named after the traits. */
    private static final String TABLE =
            FAMILY
                    + """
            , reached(oid) AS (
              SELECT conrelid FROM pg_constraint JOIN family ON confrelid = family.oid
              UNION SELECT conrelid FROM pg_constraint JOIN reached ON confrelid = reached.oid),
            coded(oid) AS (
              SELECT tgrelid FROM pg_trigger WHERE NOT tgisinternal
              UNION ALL SELECT ev_class FROM pg_rewrite)
            SELECT c.oid, n.nspname, c.relname, c.reltuples::bigint,
              c.relkind IN ('v', 'm') AS view, c.relkind = 'p' AS partitioned, false AS no_transactions,
              EXISTS (SELECT FROM family JOIN coded USING (oid)) AS runs_code,
              c.relrowsecurity AS row_policies,
              EXISTS (SELECT FROM pg_index WHERE indrelid IN (TABLE family) AND (indisunique OR indisexclusion)
                GROUP BY indrelid HAVING count(*) > 1) AS second_key,
              EXISTS (SELECT FROM pg_constraint
                WHERE conrelid IN (TABLE family) AND confrelid IN (TABLE family)) AS references_itself,
              EXISTS (SELECT FROM reached WHERE oid IN (TABLE family) OR oid IN (TABLE coded)) AS deletes_spread
            FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace
            WHERE c.oid = to_regclass(?::text)""";

    /**
     * Its last columns are named after the traits. A plain B-tree limits a value's length, and a
     * generated column depends on others by itself or, since PostgreSQL 15, by its default.
     */
    private static final String COLUMNS =
            FAMILY
                    + """
            SELECT a.attname, a.atttypid, a.atttypmod,
              (SELECT collname FROM pg_collation WHERE oid = a.attcollation AND NOT collisdeterministic),
              a.attgenerated <> '' AS generated, a.attidentity = 'a' AS always_identity,
              a.attnotnull AS not_null, a.atthasdef OR a.attidentity <> '' AS has_default,
              (a.attlen < 0 AND getdatabaseencoding() <> 'UTF8') OR EXISTS (
                SELECT FROM family f JOIN pg_attribute m ON m.attrelid = f.oid AND m.attname = a.attname
                WHERE m.attnotnull <> a.attnotnull
                  OR EXISTS (SELECT FROM pg_constraint k
                    WHERE k.conrelid = f.oid AND k.contype <> 'n' AND k.conkey && ARRAY[m.attnum, 0::int2])
                  OR EXISTS (SELECT FROM pg_depend d
                    LEFT JOIN pg_index i ON d.classid = 'pg_class'::regclass AND i.indexrelid = d.objid
                    WHERE d.refclassid = 'pg_class'::regclass AND d.refobjid = f.oid AND d.refobjsubid = m.attnum
                      AND (i.indisunique OR i.indexprs IS NOT NULL OR i.indpred IS NOT NULL
                        OR (m.attlen < 0 AND i.indexrelid IN (
                          SELECT x.oid FROM pg_class x JOIN pg_am ON pg_am.oid = x.relam WHERE amname = 'btree'))
                        OR (d.classid = 'pg_class'::regclass AND d.objsubid > 0)
                        OR (d.classid = 'pg_attrdef'::regclass AND d.deptype = 'n')))) AS watched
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
              AND (i.indpred IS NOT NULL) = ? AND i.indexprs IS NULL
            ORDER BY i.indisprimary DESC, i.indexrelid""";

    private static final String TYPE =
            """
            SELECT t.typname, t.typtype, t.typbasetype, t.typtypmod,
              CASE t.typcategory WHEN 'A' THEN t.typelem ELSE 0 END,
              format_type(t.oid, ?::int), format_type(t.oid, -1),
              ARRAY(SELECT enumlabel::text FROM pg_enum WHERE enumtypid = t.oid ORDER BY enumsortorder),
              t.typnotnull OR EXISTS (SELECT FROM pg_constraint WHERE contypid = t.oid),
              (SELECT n.nspname FROM pg_operator o JOIN pg_namespace n ON n.oid = o.oprnamespace
               WHERE o.oprname = '=' AND o.oprleft = t.oid AND o.oprright = t.oid
                 AND n.oid = t.typnamespace AND n.nspname <> 'pg_catalog')
            FROM pg_type t WHERE t.oid = ?::oid""";

    /** A modifier of a string or a numeric counts the value's header too. */
    private static final int HEADER = 4;

    private static final int TIME_DIGITS = 6;
    private static final Set<String> BAD_NAME = Set.of("42601", "42602", "0A000");

    private record TypeId(long oid, int modifier) {}

    /** A type, which is constrained if it is or holds a domain that has constraints. */
    private record Resolved(
            DatabaseType type, String cast, String operators, boolean constrained) {}

    private final Connection connection;
    private final Dialect dialect;
    private final Map<TypeId, Resolved> types = new HashMap<>();

    PostgresCatalog(Connection connection, Dialect dialect) {
        this.connection = connection;
        this.dialect = dialect;
    }

    Optional<CatalogTable> describe(String name) throws SQLException {
        try {
            return new Sql(TABLE, name, name).query(connection, this::table).stream().findAny();
        } catch (SQLException e) {
            if (BAD_NAME.contains(String.valueOf(e.getSQLState()))) {
                return Optional.empty();
            }
            throw e;
        }
    }

    private CatalogTable table(ResultSet row) throws SQLException {
        long oid = row.getLong(1);
        String name = dialect.quote(row.getString(2), row.getString(3));
        return new CatalogTable(
                row.getString(2),
                row.getString(3),
                new Sql(COLUMNS, name, oid).query(connection, this::column),
                new Sql(UNIQUE_KEYS, oid, false).query(connection, key -> texts(key, 1)),
                new Sql(UNIQUE_KEYS, oid, true).query(connection, key -> texts(key, 1)),
                row.getLong(4),
                traits(row, Trait.class));
    }

    private CatalogTable.Column column(ResultSet row) throws SQLException {
        Resolved resolved = resolve(new TypeId(row.getLong(2), row.getInt(3)));
        String collation = row.getString(4);
        DatabaseType type =
                collation == null
                        ? resolved.type()
                        : resolved.type().collated(new Collation(false, false, collation));
        Set<ColumnTrait> traits = traits(row, ColumnTrait.class);
        if (resolved.constrained()) {
            traits.add(ColumnTrait.WATCHED);
        }
        return new CatalogTable.Column(
                row.getString(1), type, resolved.cast(), resolved.operators(), traits);
    }

    private static <T extends Enum<T>> Set<T> traits(ResultSet row, Class<T> all)
            throws SQLException {
        Set<T> traits = EnumSet.noneOf(all);
        for (T trait : all.getEnumConstants()) {
            if (row.getBoolean(trait.name())) {
                traits.add(trait);
            }
        }
        return traits;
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
            Resolved base = resolve(new TypeId(row.getLong(3), row.getInt(4)));
            return new Resolved(
                    base.type(),
                    base.cast(),
                    base.operators(),
                    base.constrained() || row.getBoolean(9));
        }
        String name = row.getString(6);
        long element = row.getLong(5);
        if (element != 0) {
            Resolved each = resolve(new TypeId(element, modifier));
            DatabaseType array = of(Kind.ARRAY, name).holding(each.type());
            return new Resolved(array, row.getString(7), "", each.constrained());
        }
        DatabaseType type =
                sort.equals("e")
                        ? of(Kind.ENUM, name).labelled(texts(row, 8))
                        : builtIn(row.getString(1), name, modifier);
        String operators = row.getString(10);
        return new Resolved(
                type, row.getString(7), operators == null ? "" : dialect.quote(operators), false);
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
