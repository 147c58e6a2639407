package io.flinkmerge.table;

import org.apache.flink.annotation.Internal;
import org.apache.flink.annotation.PublicEvolving;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.equivalentTo;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.properties.CanBeAnnotated.Predicates.annotatedWith;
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
                .resideInAPackage("..delegate..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.flinkmerge.table",
                        "io.flinkmerge.spec",
                        "io.flinkmerge.internal.spec",
                        "io.flinkmerge.internal.topology",
                        "..internal.connector",
                        "..internal.clause..")
                .check(CLASSES);
    }

    @Test
    void parsingBindingAndCompilingHaveNoCycles() {
        slices().matching("io.flinkmerge.table.internal.clause.(*)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void delegationHasNoCycles() {
        slices().matching("io.flinkmerge.table.internal.delegate.(*)")
                .should()
                .beFreeOfCycles()
                .check(CLASSES);
    }

    @Test
    void onlyOnePackageUsesFlinksInternalAndLegacyApi() {
        noClasses()
                .that()
                .resideOutsideOfPackage("..table.internal.flink")
                .should()
                .dependOnClassesThat(
                        resideInAPackage("org.apache.flink..")
                                .and(
                                        annotatedWith(Internal.class)
                                                .or(
                                                        resideInAnyPackage(
                                                                "..legacy..",
                                                                "org.apache.flink.runtime..",
                                                                "org.apache.flink.table.runtime..")))
                                // The public interface of every operator takes it.
                                .and(not(equivalentTo(StreamRecord.class))))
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
