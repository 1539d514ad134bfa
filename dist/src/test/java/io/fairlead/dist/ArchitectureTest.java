package io.fairlead.dist;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ArchitectureTest {
    private static final JavaClasses PRODUCT = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importPackages("io.fairlead");

    @ParameterizedTest
    @ValueSource(strings = {"api", "operator", "speaker", "balancer"})
    void aModuleUsesNoOtherButTheApi(String module) {
        String[] others = Stream.of("operator", "speaker", "balancer", "cli")
                .filter(other -> !other.equals(module))
                .map(other -> "io.fairlead." + other + "..")
                .toArray(String[]::new);
        noClasses()
                .that()
                .resideInAPackage("io.fairlead." + module + "..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(others)
                .check(PRODUCT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "api.net",
                "cli.diagnosis",
                "cli.route",
                "operator.allocation",
                "operator.placement",
                "operator.nodeports",
                "speaker.protocol",
                "api.balance",
                "operator.balancing",
                "balancer.model",
                "balancer.schedule"
            })
    void decisionsHaveNoIoAndNoClock(String decisions) {
        noClasses()
                .that()
                .resideInAPackage("io.fairlead." + decisions)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "io.fabric8..",
                        "io.javaoperatorsdk..",
                        "io.netty..",
                        "org.pcap4j..",
                        "org.slf4j..",
                        "java.nio.file..",
                        "java.nio.channels..",
                        "java.util.concurrent..",
                        "io.fairlead.api.client..")
                .orShould()
                .dependOnClassesThat()
                .belongToAnyOf(Thread.class)
                .orShould()
                .callMethod(System.class, "nanoTime")
                .orShould()
                .callMethod(System.class, "currentTimeMillis")
                .orShould()
                .callMethod(Instant.class, "now")
                .check(PRODUCT);
    }
}
