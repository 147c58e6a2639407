package io.flinkmerge;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

import java.util.List;
import java.util.stream.Stream;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

class ArchitectureTest {

    private static final JavaClasses CLASSES =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages("io.flinkmerge");

    /** A package may use those before it. */
    private static final List<String> PACKAGES =
            Stream.of(
                            "internal.json",
                            "internal.types",
                            "internal.cell",
                            "rejects",
                            "lookup",
                            "mode",
                            "strategy",
                            "internal.strategy",
                            "internal.spec",
                            "spec",
                            "internal.row",
                            "internal.version",
                            "internal.fold",
                            "internal.state",
                            "internal.output",
                            "internal.processor",
                            "internal.loading",
                            "internal.topology",
                            "datastream")
                    .map(name -> "io.flinkmerge." + name)
                    .toList();

    @Test
    void dependenciesRunOneWay() {
        classes().should().resideInAnyPackage(PACKAGES.toArray(String[]::new)).check(CLASSES);
        for (int i = 0; i < PACKAGES.size() - 1; i++) {
            noClasses()
                    .that()
                    .resideInAPackage(PACKAGES.get(i))
                    .should()
                    .dependOnClassesThat()
                    .resideInAnyPackage(
                            PACKAGES.subList(i + 1, PACKAGES.size()).toArray(String[]::new))
                    .check(CLASSES);
        }
    }

    @Test
    void onlyTheRuntimeKnowsOfStateAndOperators() {
        noClasses()
                .that()
                .resideOutsideOfPackages(
                        "..internal.processor", "..internal.topology", "..datastream")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "org.apache.flink.api.common.state..",
                        "org.apache.flink.runtime..",
                        "org.apache.flink.streaming..")
                .check(CLASSES);
    }

    @Test
    void everyPublicTypeStatesItsStability() {
        classes()
                .that()
                .resideOutsideOfPackage("..internal..")
                .and()
                .arePublic()
                .and()
                .areTopLevelClasses()
                .should()
                .beAnnotatedWith(PublicEvolving.class)
                .orShould()
                .beAnnotatedWith(Internal.class)
                .check(CLASSES);
    }
}
