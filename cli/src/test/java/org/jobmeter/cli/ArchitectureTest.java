package org.jobmeter.cli;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import org.junit.jupiter.api.Test;

/** What Maven's dependencies between the modules do not already enforce. */
class ArchitectureTest {
    private static final JavaClasses SOURCE = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("-tests.jar"))
            .importPackages("org.jobmeter");

    @Test
    void theArithmeticHasNoKafkaTypes() {
        noClasses()
                .that()
                .resideInAnyPackage("..streams.host", "..streams.run", "..streams.measure")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("org.apache.kafka..", "org.jobmeter.streams")
                .check(SOURCE);
    }

    @Test
    void onlyTheTopologyKnowsItsState() {
        noClasses()
                .that()
                .resideOutsideOfPackages("org.jobmeter.streams..", "org.jobmeter.schemas.state")
                .should()
                .dependOnClassesThat()
                .resideInAPackage("org.jobmeter.schemas.state")
                .check(SOURCE);
    }
}
