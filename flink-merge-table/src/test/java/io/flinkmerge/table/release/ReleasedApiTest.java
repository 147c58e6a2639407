package io.flinkmerge.table.release;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.configuration.ConfigOption;
import org.apache.flink.table.factories.Factory;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import java.io.IOException;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;

import static org.assertj.core.api.Assertions.assertThat;

/** Every type, member, constant and option that a release offered is still there. */
class ReleasedApiTest {

    /** Starts the line of a method that users implement. A new one would break their classes. */
    private static final String ABSTRACT = "abstract ";

    private static final SortedSet<String> API = new TreeSet<>();

    @BeforeAll
    static void listApi() throws IllegalAccessException {
        for (JavaClass type : new ClassFileImporter().importPackages("io.flinkmerge")) {
            if (type.isAnnotatedWith(PublicEvolving.class)) {
                list(type.reflect());
            }
        }
        for (Factory factory : ServiceLoader.load(Factory.class)) {
            if (factory.getClass().getName().startsWith("io.flinkmerge.")) {
                Stream.concat(
                                factory.requiredOptions().stream(),
                                factory.optionalOptions().stream())
                        .forEach(o -> API.add(factory.factoryIdentifier() + " takes " + o.key()));
            }
        }
    }

    @ParameterizedTest
    @MethodSource("io.flinkmerge.table.release.Release#all")
    void nothingHasGone(Release release) throws IOException {
        assertThat(Files.readAllLines(release.api()))
                .isNotEmpty()
                .filteredOn(line -> !line.startsWith(ABSTRACT) && !API.contains(line))
                .isEmpty();
    }

    @ParameterizedTest
    @MethodSource("io.flinkmerge.table.release.Release#all")
    void usersHaveNoNewMethodToImplement(Release release) throws IOException {
        List<String> released = Files.readAllLines(release.api());

        assertThat(API)
                .filteredOn(line -> line.startsWith(ABSTRACT) && !released.contains(line))
                .noneMatch(line -> released.contains(line.split(" ")[1]));
    }

    @Test
    @EnabledIfSystemProperty(named = Release.WRITE, matches = ".+")
    void write() throws IOException {
        Files.write(Release.beingWritten().api(), API);
    }

    private static void list(Class<?> type) throws IllegalAccessException {
        String name = shorten(type.getName());
        API.add(name);
        Stream.concat(
                        Stream.of(type.getGenericSuperclass()),
                        Stream.of(type.getGenericInterfaces()))
                .filter(Objects::nonNull)
                .map(Type::getTypeName)
                .filter(parent -> !parent.contains(".internal.") && !parent.startsWith("java.lang"))
                .forEach(parent -> API.add(name + " is a " + shorten(parent)));
        for (Field field : type.getDeclaredFields()) {
            if (Modifier.isPublic(field.getModifiers())) {
                API.add(name + " has " + shorten(field.toGenericString()) + constant(field));
            }
        }
        Stream.<Executable[]>of(type.getConstructors(), type.getDeclaredMethods())
                .flatMap(Arrays::stream)
                .filter(member -> Modifier.isPublic(member.getModifiers()) && !member.isSynthetic())
                .filter(member -> !member.isAnnotationPresent(Internal.class))
                .forEach(member -> list(name, member));
        for (Class<?> nested : type.getDeclaredClasses()) {
            if (Modifier.isPublic(nested.getModifiers())
                    && !nested.isAnnotationPresent(Internal.class)) {
                list(nested);
            }
        }
    }

    private static void list(String type, Executable member) {
        String signature =
                shorten(member.toGenericString()).replaceAll("\\b(abstract|default|final) ", "");
        API.add(type + " has " + signature);
        if (Modifier.isAbstract(member.getModifiers())) {
            API.add(ABSTRACT + type + " has " + signature);
        }
    }

    private static String constant(Field field) throws IllegalAccessException {
        Object value = Modifier.isStatic(field.getModifiers()) ? field.get(null) : null;
        if (value instanceof ConfigOption<?> option) {
            return " = " + option.key();
        }
        return value instanceof String text ? " = " + text : "";
    }

    private static String shorten(String names) {
        return names.replace("io.flinkmerge.", "");
    }
}
