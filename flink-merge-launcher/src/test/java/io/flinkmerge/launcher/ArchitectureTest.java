package io.flinkmerge.launcher;

import org.apache.flink.annotation.Internal;

import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

class ArchitectureTest {

    @Test
    void onlyOnePackageUsesFlinksInternalApi() {
        noClasses()
                .that()
                .resideOutsideOfPackage("io.flinkmerge.launcher.flink")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("org.apache.flink..")
                                .and(annotatedWith(Internal.class))
                                .or(
                                        resideInAnyPackage(
                                                "org.apache.flink.runtime..",
                                                "org.apache.flink.table.client..",
                                                "org.apache.flink.table.gateway..")))
                .check(
                        new ClassFileImporter()
                                .withImportOption(new ImportOption.DoNotIncludeTests())
                                .importPackages("io.flinkmerge.launcher"));
    }
}
