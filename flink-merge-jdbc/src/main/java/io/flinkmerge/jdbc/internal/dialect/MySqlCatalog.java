package io.flinkmerge.jdbc.internal.dialect;

import io.flinkmerge.internal.types.Names;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.ColumnTrait;
import io.flinkmerge.jdbc.internal.dialect.CatalogTable.Trait;
import io.flinkmerge.jdbc.internal.type.Collation;
import io.flinkmerge.jdbc.internal.type.DatabaseType;
import io.flinkmerge.jdbc.internal.type.DatabaseType.Kind;
import io.flinkmerge.jdbc.internal.type.Product;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a table's description from MySQL or MariaDB. */
final class MySqlCatalog {

    private static final String IDENTIFIER = "(`(?:[^`]|``)+`|\"(?:[^\"]|\"\")+\"|[^\\s.`\"]+)";
    private static final Pattern TABLE_NAME =
            Pattern.compile("\\s*(?:" + IDENTIFIER + "\\s*\\.\\s*)?" + IDENTIFIER + "\\s*");
    private static final Pattern TYPE =
            Pattern.compile("(?s)(\\w+)(?:\\((\\d+)(?:,(\\d+))?\\))?.*");
    private static final Pattern LABEL = Pattern.compile("'((?:[^']++|'')*+)'");
    private static final Pattern GENERATED =
            Pattern.compile("(VIRTUAL|STORED|PERSISTENT) GENERATED");

    /** Types that refuse or change some values of their kind. */
    private static final Pattern NARROWER =
            Pattern.compile(
                    "year|timestamp|uuid|(float|double)\\(|(float|double|decimal).* unsigned");

    private static final String LETTERS = "abcdefghijklmnopqrstuvwxyz";

    private static final String TABLE =
            """
            SELECT t.table_schema, t.table_rows, t.table_type = 'VIEW' AS `view`,
              t.create_options LIKE '%partitioned%' AS partitioned, e.transactions = 'NO' AS no_transactions
            FROM information_schema.tables t LEFT JOIN information_schema.engines e USING (engine)
            WHERE t.table_schema = COALESCE(?, DATABASE()) AND t.table_name = ?""";

    private final Connection connection;
    private final Dialect dialect;
    private final Product product;
    private final Map<String, Collation> collations = new HashMap<>();

    MySqlCatalog(Connection connection, Dialect dialect) throws SQLException {
        this.connection = connection;
        this.dialect = dialect;
        String version = new Sql("SELECT VERSION()").text(connection);
        this.product = version.contains("MariaDB") ? Product.MARIADB : Product.MYSQL;
    }

    Optional<CatalogTable> describe(String name) throws SQLException {
        Matcher parts = TABLE_NAME.matcher(name);
        if (!parts.matches()) {
            return Optional.empty();
        }
        String schema = parts.group(1) == null ? connection.getCatalog() : unquote(parts.group(1));
        String table = unquote(parts.group(2));
        return new Sql(TABLE, schema, table)
                .query(connection, row -> table(row, table)).stream().findAny();
    }

    private CatalogTable table(ResultSet row, String table) throws SQLException {
        String schema = row.getString(1);
        String name = dialect.quote(schema, table);
        MySqlRules rules = new MySqlRules(connection, dialect, schema, table);
        Set<Trait> traits = EnumSet.copyOf(rules.traits());
        for (Trait trait : List.of(Trait.VIEW, Trait.PARTITIONED, Trait.NO_TRANSACTIONS)) {
            if (row.getBoolean(trait.name())) {
                traits.add(trait);
            }
        }
        List<List<String>> keys = uniqueKeys(name);
        if (keys.size() > 1) {
            traits.add(Trait.SECOND_KEY);
        }
        return new CatalogTable(
                schema,
                table,
                new Sql("SHOW FULL COLUMNS FROM " + name).query(connection, r -> column(r, rules)),
                // A part that is an expression has no column.
                keys.stream().filter(key -> !key.contains(null)).toList(),
                List.of(),
                row.getLong(2),
                traits);
    }

    /** The server lists the primary key first, and each index's columns in order. */
    private List<List<String>> uniqueKeys(String table) throws SQLException {
        Map<String, List<String>> keys = new LinkedHashMap<>();
        new Sql("SHOW INDEX FROM " + table + " WHERE Non_unique = 0")
                .query(
                        connection,
                        row ->
                                keys.computeIfAbsent(
                                                row.getString("Key_name"), k -> new ArrayList<>())
                                        .add(row.getString("Column_name")));
        return List.copyOf(keys.values());
    }

    private CatalogTable.Column column(ResultSet row, MySqlRules rules) throws SQLException {
        String name = row.getString("Field");
        String collation = row.getString("Collation");
        boolean unicode = collation == null || collation.startsWith("utf8mb4_");
        DatabaseType type = type(row.getString("Type"));
        if (!unicode && type.kind() == Kind.LONG_TEXT) {
            type = of(Kind.TEXT, type.name());
        }
        Set<ColumnTrait> traits = EnumSet.noneOf(ColumnTrait.class);
        if (GENERATED.matcher(row.getString("Extra")).find()) {
            traits.add(ColumnTrait.GENERATED);
        }
        if (row.getString("Null").equals("NO")) {
            traits.add(ColumnTrait.NOT_NULL);
        }
        if (row.getString("Default") != null || row.getString("Extra").contains("auto_increment")) {
            traits.add(ColumnTrait.HAS_DEFAULT);
        }
        if (!unicode || NARROWER.matcher(type.name()).lookingAt() || rules.watch(name)) {
            traits.add(ColumnTrait.WATCHED);
        }
        return new CatalogTable.Column(
                name,
                collation == null ? type : type.collated(collation(collation)),
                "",
                "",
                traits);
    }

    private DatabaseType type(String name) {
        Matcher parts = TYPE.matcher(name);
        if (!parts.matches()) {
            return of(Kind.OTHER, name);
        }
        int size = parts.group(2) == null ? 0 : Integer.parseInt(parts.group(2));
        int scale = parts.group(3) == null ? 0 : Integer.parseInt(parts.group(3));
        DatabaseType integer = of(name.contains("unsigned") ? Kind.UNSIGNED : Kind.INTEGER, name);
        return switch (parts.group(1)) {
            case "tinyint" -> integer.sized(8, 0);
            case "smallint", "year" -> integer.sized(16, 0);
            case "mediumint" -> integer.sized(24, 0);
            case "int" -> integer.sized(32, 0);
            case "bigint" -> integer.sized(64, 0);
            case "bit" -> of(Kind.UNSIGNED, name).sized(size, 0);
            case "decimal" -> of(Kind.DECIMAL, name).sized(size, scale);
            case "float" -> of(Kind.FLOAT, name);
            case "double" -> of(Kind.DOUBLE, name);
            case "char" -> of(Kind.CHAR, name).sized(size, 0);
            case "varchar" -> of(Kind.TEXT, name).sized(size, 0);
            case "tinytext", "text", "mediumtext" ->
                    of(Kind.LONG_TEXT, name).sized(bytesOf(name), 0);
            // MariaDB's JSON is a LONGTEXT with a CHECK.
            case "json", "longtext" -> of(Kind.JSON, name);
            case "uuid" -> of(Kind.UUID, name);
            case "enum" -> enumeration(name);
            case "binary" -> of(Kind.BINARY, name).sized(size, 0);
            case "varbinary" -> of(Kind.BYTES, name).sized(size, 0);
            case "tinyblob", "blob", "mediumblob", "longblob" ->
                    of(Kind.BYTES, name).sized(bytesOf(name), 0);
            case "date" -> of(Kind.DATE, name);
            case "time" -> of(Kind.TIME, name).sized(DatabaseType.UNLIMITED, size);
            case "datetime" -> of(Kind.TIMESTAMP, name).sized(DatabaseType.UNLIMITED, size);
            case "timestamp" -> of(Kind.INSTANT, name).sized(DatabaseType.UNLIMITED, size);
            default -> of(Kind.OTHER, name);
        };
    }

    private static long bytesOf(String type) {
        int bits = type.startsWith("tiny") ? 8 : type.startsWith("medium") ? 24 : 16;
        return type.startsWith("long") ? DatabaseType.UNLIMITED : (1L << bits) - 1;
    }

    /** The catalog escapes some characters and shows others as "?". The server judges those. */
    private DatabaseType enumeration(String name) {
        List<String> labels =
                LABEL.matcher(name)
                        .results()
                        .map(label -> label.group(1).replace("''", "'"))
                        .toList();
        return name.contains("?") || name.contains("\\")
                ? of(Kind.OTHER, name)
                : of(Kind.ENUM, name).labelled(labels);
    }

    /**
     * Asks the server, since a name does not tell: in Turkish, for one, I is not the capital of i.
     */
    private Collation collation(String name) throws SQLException {
        Collation known = collations.get(name);
        if (known == null) {
            String characterSet = dialect.quote(name.substring(0, name.indexOf('_')));
            String text = "CONVERT(? USING " + characterSet + ") COLLATE " + dialect.quote(name);
            String equal = text + " = " + text;
            String remainder = name.endsWith("_bin") ? null : name;
            known =
                    new Sql(
                                    "SELECT " + equal + ", " + equal,
                                    LETTERS,
                                    LETTERS.toUpperCase(Locale.ROOT),
                                    "a",
                                    "a ")
                            .query(
                                    connection,
                                    row ->
                                            new Collation(
                                                    row.getBoolean(1),
                                                    row.getBoolean(2),
                                                    remainder))
                            .get(0);
            collations.put(name, known);
        }
        return known;
    }

    private DatabaseType of(Kind kind, String name) {
        return DatabaseType.of(product, kind, name);
    }

    private static String unquote(String identifier) {
        return Names.unquote(identifier, identifier.startsWith("`") ? '`' : '"');
    }
}
