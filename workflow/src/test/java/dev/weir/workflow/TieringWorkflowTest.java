package dev.weir.workflow;

import static dev.weir.workflow.WorkflowLoaderTest.MINIMAL;
import static dev.weir.workflow.WorkflowLoaderTest.load;
import static java.time.Duration.ofDays;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.api.Assertions.assertThrows;

import dev.weir.model.workflow.Reduction;
import dev.weir.model.workflow.TierSpec;
import dev.weir.model.workflow.Tiering;
import dev.weir.model.workflow.Workflow;
import java.net.URI;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TieringWorkflowTest {
    private static String errorOf(String yaml) {
        return assertThrows(WorkflowException.class, () -> load(yaml)).getMessage();
    }

    @Test
    void readsCapacitiesPoliciesAndOverrides() {
        Workflow workflow = load("""
                tiers:
                  - {name: hot, capacity: 2 GB, tiering: {after: 7d, to: warm, transform: {quality: 40}}}
                  - {name: warm, uri: "s3://footage/warm", capacity: 1 TB, tiering: {after: 9d, delete: true}}
                  - {name: cold, capacity: unlimited}
                collections:
                  - name: gate
                    source: {folder: in}
                    tiering:
                      hot: {after: 30d, to: cold, delete: false, transform: {max_width: 640, keep_every: 5}}
                      warm: None
                  - {name: rain, source: {folder: notices}, granules: {}}
                """);

        assertThat(workflow.tiers())
                .extracting(TierSpec::capacityBytes, TierSpec::tiering)
                .containsExactly(
                        tuple(2_000_000_000L, new Tiering(ofDays(7), "warm", false, new Reduction(0, 40, 1))),
                        tuple(1_000_000_000_000L, new Tiering(ofDays(9), null, true, null)),
                        tuple(null, Tiering.NONE));
        assertThat(workflow.collections().get(0).tiering())
                .isEqualTo(Map.of(
                        "hot", new Tiering(ofDays(30), "cold", false, new Reduction(640, 0, 5)), "warm", Tiering.NONE));
        assertThat(workflow.collections().get(1).tiering()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"none", ""})
    void aTierMaySayThatItHasNoPolicy(String value) {
        assertThat(load("tiers:\n- name: a\n  tiering: " + value + "\n" + MINIMAL)
                        .tiers())
                .extracting(TierSpec::tiering)
                .containsExactly(Tiering.NONE);
    }

    @Test
    void theWorkflowsWebhookIsToldOfAPolicysDeletions() {
        Workflow workflow = load("""
                webhook: https://hooks.example/a
                tiers: [{name: hot, tiering: {after: 1d, delete: true}}]
                """ + MINIMAL);

        assertThat(workflow.collections().get(0).rolloff().webhook()).isEqualTo(URI.create("https://hooks.example/a"));
    }

    @Test
    void theTemplatesExamplesLoad() {
        Workflow workflow =
                load(WorkflowTemplate.text("in").replaceAll("(?m)^    # (capacity|tiering|  hot|  cold):", "    $1:"));

        assertThat(workflow.tiers().get(0).tiering().to()).isEqualTo("cold");
        assertThat(workflow.collections().get(0).tiering()).containsOnlyKeys("hot", "cold");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {to: c}                                         | .after is missing
            {after: 7, to: c}                               | has no unit
            {after: 7d}                                     | name a later tier, or write delete: true
            {after: 7d, delete: false}                      | name a later tier, or write delete: true
            {after: 7d, delete: maybe}                      | must be true or false
            {after: 7d, too: c}                             | the nearest known key is "to"
            {after: 7d, to: c, delete: true}                | does not go with to
            {after: 7d, to: d}                              | there is no tier "d"
            {after: 7d, to: a}                              | "a" is not a later tier
            {after: 7d, to: b}                              | "b" is not a later tier
            {after: 7d, delete: true, transform: {quality: 9}} | needs to
            {after: 7d, to: c, transform: {}}               | does nothing
            {after: 7d, to: c, transform: }                 | does nothing
            {after: 7d, to: c, transform: {keep_every: 1}}  | does nothing
            {after: 7d, to: c, transform: {keep_every: 0}}  | from 1 to 1000000
            {after: 7d, to: c, transform: {quality: 101}}   | from 1 to 100
            {after: 7d, to: c, transform: {max_width: 0}}   | from 16 to 65500
            never                                           | must hold keys and values, such as "after: ..."
            """)
    void aBadPolicyIsOneErrorOnItsLine(String policy, String cause) {
        String ofTier = "tiers:\n- name: a\n- {name: b, tiering: " + policy + "}\n- name: c\n" + MINIMAL;
        String ofCollection = """
                tiers: [{name: a}, {name: b}, {name: c}]
                collections:
                  - {name: gate, source: {folder: in}, tiering: {b: %s}}
                """.formatted(policy);

        assertThat(new String[] {errorOf(ofTier), errorOf(ofCollection)})
                .allSatisfy(error -> assertThat(error)
                        .hasLineCount(1)
                        .startsWith("/site/weir.yaml:3: ")
                        .contains(cause));
    }

    @Test
    void anOverrideNamesATierAndReducesOnlyFrames() {
        assertThat(errorOf("""
                collections:
                  - name: rain
                    source: {folder: in}
                    granules: {}
                    tiering:
                      hott: none
                      hot: {after: 1d, to: cold, transform: {quality: 50}}
                """).lines())
                .containsExactly(
                        "/site/weir.yaml:6: collections[].tiering: there is no tier \"hott\"; the workflow has: hot, cold",
                        "/site/weir.yaml:7: collections[].tiering.NAME.transform: applies only to frames unless it is a filter, and this collection takes satellite granules");
    }
}
