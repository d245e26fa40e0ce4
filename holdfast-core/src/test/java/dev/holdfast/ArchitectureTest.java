package dev.holdfast;

import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.Architectures.layeredArchitecture;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.domain.JavaMember;
import com.tngtech.archunit.core.domain.JavaModifier;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ArchitectureTest {
    private static final String INTERNAL = "dev.holdfast.internal";
    private static final String MICROMETER = "dev.holdfast.micrometer";
    private static final String[] API = {
        "dev.holdfast",
        "dev.holdfast.admin",
        "dev.holdfast.codec",
        "dev.holdfast.guard",
        "dev.holdfast.hook",
        MICROMETER
    };

    private static final JavaClasses CORE = new ClassFileImporter()
            .withImportOption(new ImportOption.DoNotIncludeTests())
            .importUrl(Holdfast.class.getProtectionDomain().getCodeSource().getLocation());

    @Test
    void theApiNamesOnlyItselfAndTheJdk() {
        Stream<JavaClass> named = CORE.stream()
                .filter(type -> List.of(API).contains(type.getPackageName()))
                .filter(type -> type.getModifiers().contains(JavaModifier.PUBLIC))
                .flatMap(type -> Stream.concat(
                        type.getAllRawInterfaces().stream(),
                        type.getMembers().stream()
                                .filter(ArchitectureTest::isVisible)
                                .flatMap(member -> member.getAllInvolvedRawTypes().stream())));

        assertThat(named.map(JavaClass::getPackageName).distinct())
                .filteredOn(name -> !name.startsWith("io.micrometer."))
                // JacksonCodecs takes a mapper.
                .filteredOn(name -> !name.equals("com.fasterxml.jackson.databind"))
                .contains("dev.holdfast")
                .allMatch(name -> name.matches("javax?\\..*") || List.of(API).contains(name));
    }

    @Test
    void theApiCanGrowWithoutABreak() {
        noClasses()
                .that()
                .resideInAnyPackage(API)
                .and()
                .arePublic()
                .should()
                .beRecords()
                .check(CORE);
        classes()
                .that()
                .resideOutsideOfPackages(API)
                .should()
                .resideInAPackage(INTERNAL + "..")
                .check(CORE);
    }

    @Test
    void theRuntimeKnowsASourceOnlyAsAFeed() {
        layeredArchitecture()
                .consideringOnlyDependenciesInLayers()
                .layer("client")
                .definedBy(INTERNAL + ".client")
                .layer("monitor")
                .definedBy(INTERNAL + ".monitor")
                .layer("worker")
                .definedBy(INTERNAL + ".worker")
                .layer("consumer")
                .definedBy(INTERNAL + ".consumer")
                .layer("queue")
                .definedBy(INTERNAL + ".queue..")
                .layer("topic")
                .definedBy(INTERNAL + ".topic")
                .layer("store")
                .definedBy(INTERNAL + ".store")
                .layer("redis")
                .definedBy(INTERNAL + ".redis")
                .layer("codec")
                .definedBy(INTERNAL + ".codec")
                .layer("util")
                .definedBy(INTERNAL + ".util")
                .whereLayer("client")
                .mayNotBeAccessedByAnyLayer()
                .whereLayer("monitor")
                .mayOnlyAccessLayers("queue", "redis", "util")
                .whereLayer("worker")
                .mayOnlyAccessLayers("consumer", "redis", "util")
                .whereLayer("consumer")
                .mayOnlyAccessLayers("redis", "codec", "util")
                .whereLayer("queue")
                .mayOnlyAccessLayers("consumer", "store", "redis", "codec", "util")
                .whereLayer("topic")
                .mayOnlyAccessLayers("consumer", "store", "redis", "codec", "util")
                .whereLayer("store")
                .mayOnlyAccessLayers("redis", "util")
                .whereLayer("redis")
                .mayOnlyAccessLayers("util")
                .whereLayer("codec")
                .mayOnlyAccessLayers("util")
                .whereLayer("util")
                .mayNotAccessAnyLayer()
                .check(CORE);
    }

    @Test
    void onlyOnePackageKnowsTheRedisClient() {
        noClasses()
                .that()
                .resideOutsideOfPackage(INTERNAL + ".redis")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.lettuce..", "io.netty..")
                .check(CORE);
    }

    @Test
    void onlyOnePackageNeedsMicrometer() {
        noClasses()
                .that()
                .resideOutsideOfPackage(MICROMETER)
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("io.micrometer..", MICROMETER)
                .check(CORE);
    }

    private static boolean isVisible(JavaMember member) {
        return member.getModifiers().contains(JavaModifier.PUBLIC)
                || member.getModifiers().contains(JavaModifier.PROTECTED);
    }
}
