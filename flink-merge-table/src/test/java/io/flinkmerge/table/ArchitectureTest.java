package io.flinkmerge.table;

import org.apache.flink.annotation.PublicEvolving;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;

class ArchitectureTest {

    private static final JavaClasses CLASSES =
            new ClassFileImporter()
                    .withImportOption(new ImportOption.DoNotIncludeTests())
                    .importPackages("io.flinkmerge.table");

    @Test
    void internalPackagesHaveNoCycles() {
        slices().matching("io.flinkmerge.table.internal.(*)..")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void delegationKnowsNothingOfMerging() {
        noClasses()
                .that()
                .resideInAPackage("..delegate")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.flinkmerge.table",
                        "io.flinkmerge.spec",
                        "io.flinkmerge.internal..",
                        "..internal.connector",
                        "..internal.clause")
                .check(CLASSES);
    }

    @Test
    void everyPublicTypeStatesItsStability() {
        classes()
                .that()
                .resideInAPackage("io.flinkmerge.table")
                .and()
                .arePublic()
                .should()
                .beAnnotatedWith(PublicEvolving.class)
                .check(CLASSES);
    }
}
