package dev.weir.app;

import static com.tngtech.archunit.base.DescribedPredicate.not;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.originOwner;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.target;
import static com.tngtech.archunit.core.domain.JavaAccess.Predicates.targetOwner;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.belongToAnyOf;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideInAnyPackage;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.resideOutsideOfPackages;
import static com.tngtech.archunit.core.domain.JavaClass.Predicates.simpleName;
import static com.tngtech.archunit.core.domain.properties.HasName.Predicates.name;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.classes;
import static com.tngtech.archunit.lang.syntax.ArchRuleDefinition.noClasses;
import static com.tngtech.archunit.library.dependencies.SlicesRuleDefinition.slices;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.base.Splitter;
import com.google.common.base.Strings;
import com.tngtech.archunit.core.domain.JavaClass;
import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.weir.catalog.sql.QueryDatabase;
import dev.weir.catalog.sql.SqlText;
import dev.weir.services.sql.CatalogSql;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each module may use. */
class ArchitectureTest {
    private static final JavaClasses WEIR = new ClassFileImporter()
            .withImportOption(ImportOption.Predefined.DO_NOT_INCLUDE_TESTS)
            .withImportOption(location -> !location.contains("/testing/") && !location.contains("/modelbuild/"))
            .importPackages("dev.weir");

    @ParameterizedTest
    @CsvSource({
        "filter,",
        "model, filter",
        "workflow, filter model",
        "storage, model",
        "catalog, filter model",
        "vision, model",
        "filters, filter model vision",
        "operators, filter model filters",
        "connectors, model storage",
        "services, filter model workflow storage catalog vision filters connectors",
        "job, filter model workflow storage catalog vision filters connectors services operators",
        "app, filter model workflow storage catalog vision filters connectors services job"
    })
    void eachModuleUsesOnlyThoseBelowIt(String module, String below) {
        noClasses()
                .that()
                .resideInAnyPackage(packagesOf(module))
                .should()
                .dependOnClassesThat(resideInAPackage("dev.weir..")
                        .and(resideOutsideOfPackages(packagesOf(module + " " + Strings.nullToEmpty(below)))))
                .check(WEIR);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "model",
                "workflow",
                "storage",
                "catalog",
                "vision",
                "filters",
                "operators",
                "connectors",
                "services",
                "job",
                "app"
            })
    void noPackagesFormACycle(String module) {
        slices().matching("dev.weir.(**)")
                .should()
                .beFreeOfCycles()
                .check(WEIR.that(resideInAnyPackage(packagesOf(module))));
    }

    @Test
    void noTwoClassesShareAName() {
        assertThat(WEIR.stream()
                        .filter(JavaClass::isTopLevelClass)
                        .map(JavaClass::getSimpleName)
                        .filter(name -> !name.equals("package-info")))
                .doesNotHaveDuplicates();
    }

    /** Queries belong to the services. The app only hands them a connection, and {@code weir sql} a user's own statement. */
    @Test
    void theAppHasNoSql() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.app..")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage("java.sql..", "javax.sql..")
                .orShould()
                .accessTargetWhere(targetOwner(belongToAnyOf(CatalogSql.class, QueryDatabase.class, SqlText.class))
                        .and(not(target(name("print")).and(originOwner(simpleName("SqlCommand"))))))
                .check(WEIR);
    }

    @Test
    void theFilterApiDependsOnNothingElse() {
        classes()
                .that()
                .resideInAPackage("dev.weir.filter..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage("dev.weir.filter..", "java..", "org.jspecify..", "")
                .check(WEIR);
    }

    @Test
    void theBuiltInFiltersReachAGranuleOnlyThroughThatApi() {
        noClasses()
                .that()
                .resideInAPackage("dev.weir.filters.builtin")
                .should()
                .dependOnClassesThat()
                .resideInAnyPackage(
                        "dev.weir.filters.content",
                        "dev.weir.filters.run",
                        "dev.weir.model.camera",
                        "dev.weir.model.store",
                        "dev.weir.vision.decode",
                        "dev.weir.vision.video")
                .check(WEIR);
    }

    @Test
    void theModelHasNoFlinkAndNoIo() {
        classes()
                .that()
                .resideInAPackage("dev.weir.model..")
                .should()
                .onlyDependOnClassesThat()
                .resideInAnyPackage(
                        "dev.weir.model..",
                        "dev.weir.filter..",
                        "java..",
                        "org.jspecify..",
                        "com.google..",
                        "dev.cel..",
                        "com.cronutils..",
                        "org.apache.commons.compress..",
                        "")
                .check(WEIR);
        noClasses()
                .that()
                .resideInAPackage("dev.weir.model..")
                .should()
                .dependOnClassesThat()
                .haveNameMatching(
                        "java\\.(nio\\.file\\.Files|nio\\.channels\\..*|io\\.File(In|Out)putStream|io\\.File|net\\.(Socket|URL|http\\..*)|sql\\..*)")
                .check(WEIR);
    }

    @ParameterizedTest
    @CsvSource({
        "org.apache.flink.., operators job app",
        "org.apache.iceberg.., catalog services",
        "ai.onnxruntime.., vision",
        "org.bytedeco.., vision",
        "com.cronutils.., model",
        "org.duckdb.., catalog services",
        "picocli.., job app",
        "org.apache.kafka.., connectors",
        "software.amazon.awssdk.., storage connectors catalog"
    })
    void eachLibraryStaysInItsModules(String library, String modules) {
        noClasses()
                .that()
                .resideOutsideOfPackages(packagesOf(modules))
                .should()
                .dependOnClassesThat()
                .resideInAPackage(library)
                .check(WEIR);
    }

    private static String[] packagesOf(String modules) {
        return Splitter.on(' ')
                .omitEmptyStrings()
                .splitToStream(modules)
                .map(module -> "dev.weir." + module + "..")
                .toArray(String[]::new);
    }
}
