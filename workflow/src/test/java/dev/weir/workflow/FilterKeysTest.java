package dev.weir.workflow;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.filter.ColumnType;
import dev.weir.filter.Declaration;
import dev.weir.filter.Trait;
import dev.weir.model.workflow.BlobRoute;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterProgram;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FilterKeysTest {
    private static final Declaration BLUR =
            Declaration.EMPTY.withColumn("mean", ColumnType.FLOAT).withColumn("kind", ColumnType.TEXT);

    /** The filters are on the lines 5 and 6, and the route with the condition is on line 8. */
    private static CollectionSpec load(String first, String second, String condition) {
        return load("""
            collections:
              - name: gate
                source: {folder: in}
                filters:
                  - {%s}
                  - {%s}
                routes:
                  - {when: "%s", priority: 1, tier: hot}
                  - {priority: 2, tier: cold, blobs: {"a/worst.png": {priority: 1, tier: hot}}}
            """.formatted(first, second, condition));
    }

    private static CollectionSpec load(String yaml) {
        return WorkflowLoader.load(
                        new WorkflowText(Path.of("/site/weir.yaml"), yaml),
                        Path.of("/home"),
                        Map.of(),
                        (id, program) -> Optional.of(BLUR))
                .collections()
                .get(0);
    }

    @Test
    void filtersStandBehindThoseThatTheyComeAfter() {
        CollectionSpec gate = load(
                "id: a, python: './q.py:blur', after: b, when: 'counts.car > 0', options: {scale: 2, name: '2'}",
                "id: b, uses: object_detector",
                "a.mean < 40");

        assertThat(gate.allFilters().ids()).containsExactly("b", "a");
        assertThat((FilterProgram) gate.allFilters().find("a").orElseThrow().code())
                .extracting(FilterProgram::file, FilterProgram::entry, FilterProgram::command, FilterProgram::options)
                .containsExactly(
                        URI.create("file:///site/q.py"), "blur", List.of("python3"), "{\"name\":\"2\",\"scale\":2}");
        assertThat(gate.routes().get(1).blobs()).containsExactly(new BlobRoute("a/worst.png", 1, "hot"));
    }

    @Test
    void withoutFiltersFootageGetsTheBuiltInOnesAndSatelliteGranulesNone() {
        CollectionSpec gate = load("collections: [{name: gate, source: {folder: in}}]");

        assertThat(gate.filtersOf(true).ids()).containsExactly("object_detector", "human_detector", "thumbnail");
        assertThat(gate.filtersOf(false).ids()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        id: a, command: [x], after: [b] | id: b, command: [x], after: [a]        | true              | 6 | a cycle: a after b after a
        id: a, command: [x]             | id: b, command: [x], after: [c]        | true              | 6 | there is no filter "c"
        id: a, command: [x]             | id: a, command: [x]                    | true              | 6 | on line 5 has the id "a" already
        id: a, command: [x]             | id: tier, command: [x]                 | true              | 6 | a name that the catalog uses
        id: a, command: [x]             | id: b                                  | true              | 6 | one of uses, python, command
        id: a, command: [x]             | id: b, python: q.py                    | true              | 6 | a file and a function
        id: a, command: [x]             | id: b, command: node x.js              | true              | 6 | must list the program and each argument
        id: a, command: [x]             | id: b, jar: own.jar                    | true              | 6 | needs both jar and class
        id: a, command: [x]             | id: b, uses: human_detector            | true              | 6 | list the id of object_detector
        id: a, command: [x]             | id: b, command: [x], when: a.mean > 1  | true              | 6 | a.mean
        id: a, command: [x]             | id: b, command: [x]                    | a.maen > 1        | 8 | a.maen
        id: a, command: [x]             | id: b, command: [x]                    | a.kind > 1        | 8 | a.kind
        id: a, command: [x]             | id: b, command: [x]                    | human_percent > 1 | 8 | needs human_percent
        id: a, command: [x]             | id: b, command: [x]                    | counts.car > 1    | 8 | needs counts
        """)
    void aMistakeIsNamedWithItsLine(String first, String second, String condition, int line, String cause) {
        assertThatThrownBy(() -> load(first, second, condition))
                .message()
                .startsWith("/site/weir.yaml:" + line + ": ")
                .contains(cause)
                .hasLineCount(1);
    }

    @Test
    void aTiersTransformNeedsACheckForSatelliteGranules() {
        WorkflowText text = new WorkflowText(Path.of("/site/weir.yaml"), """
            tiers: [{name: hot, tiering: {after: 1d, to: cold, transform: {command: [shrink]}}}, {name: cold}]
            collections: [{name: rain, source: {folder: in}, granules: {}}]
            """);

        assertThatThrownBy(() -> WorkflowLoader.load(
                        text,
                        Path.of("/home"),
                        Map.of(),
                        (id, program) -> Optional.of(Declaration.EMPTY.withTrait(Trait.REPLACEMENTS))))
                .hasMessageContainingAll("weir.yaml:2: ", "the transform of the tier hot declares no check");
    }

    @Test
    void theDefaultRoutesNeedTheirFilterToo() {
        assertThatThrownBy(() -> load(
                        "collections:\n  - name: gate\n    source: {folder: in}\n    filters: [{id: a, command: [x]}]"))
                .hasMessageContainingAll("/site/weir.yaml:4: ", "needs human_percent", "human_detector");
    }
}
