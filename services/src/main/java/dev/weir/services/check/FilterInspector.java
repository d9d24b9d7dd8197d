package dev.weir.services.check;

import com.google.common.collect.Sets;
import dev.weir.catalog.WeirCatalog;
import dev.weir.catalog.table.FilterRegistry;
import dev.weir.catalog.table.WeirTable;
import dev.weir.filter.Declaration;
import dev.weir.filters.run.FilterLoader;
import dev.weir.filters.run.LoadedFilter;
import dev.weir.model.workflow.CollectionSpec;
import dev.weir.model.workflow.FilterGraph;
import dev.weir.model.workflow.FilterProgram;
import dev.weir.model.workflow.Workflow;
import dev.weir.services.home.Deployment;
import dev.weir.workflow.ProgramInspector;
import dev.weir.workflow.WorkflowLoader;
import dev.weir.workflow.WorkflowText;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;

/**
 * Starts each of a workflow's own filters once and asks what it gives, for the commands that run or check filters. The
 * loader then names an unknown column, a wrong type or a filter that cannot start, with its line.
 */
public final class FilterInspector implements ProgramInspector {
    private final FilterLoader loader;
    private final Map<Map.Entry<String, FilterProgram>, Declaration> asked = new HashMap<>();
    private final Predicate<String> wanted;
    private FilterRegistry registry;

    private FilterInspector(FilterLoader loader, Predicate<String> wanted, FilterRegistry registry) {
        this.wanted = wanted;
        this.loader = loader;
        this.registry = registry;
    }

    /** Loads the deployment's text again, with its filters' declarations. It throws {@link WorkflowException}. */
    public static Deployment inspect(Deployment deployment, WorkflowText text) {
        return inspect(deployment, text, id -> true);
    }

    /** The same for the filters of this id and those that they come after. No other is started. */
    public static Deployment inspectUpTo(String id, Deployment deployment, WorkflowText text) {
        Set<String> ids = Sets.newHashSet(id);
        for (CollectionSpec collection : deployment.workflow().collections()) {
            FilterGraph graph = collection.allFilters();
            graph.find(id).ifPresent(filter -> ids.addAll(graph.before(filter).ids()));
        }
        return inspect(deployment, text, ids::contains);
    }

    private static Deployment inspect(Deployment deployment, WorkflowText text, Predicate<String> wanted) {
        Workflow workflow = deployment.workflow();
        boolean hasPrograms = workflow.collections().stream()
                .anyMatch(collection -> collection.allFilters().hasPrograms());
        var inspector = new FilterInspector(
                new FilterLoader(new WorkflowVision(workflow), line -> {}),
                wanted,
                hasPrograms ? registryOf(deployment) : FilterRegistry.EMPTY);
        return new Deployment(
                deployment.home(), WorkflowLoader.load(text, deployment.home().root(), System.getenv(), inspector));
    }

    @Override
    public Optional<Declaration> declarationOf(String id, FilterProgram program) {
        if (!wanted.test(id)) {
            return Optional.empty();
        }
        Declaration declared = asked.computeIfAbsent(Map.entry(id, program), first -> ask(id, program));
        if (!id.isEmpty()) {
            registry.requireSameTypes(id, declared);
            registry = registry.with(id, declared);
        }
        return Optional.of(declared);
    }

    private Declaration ask(String id, FilterProgram program) {
        try (LoadedFilter filter = loader.load(id.isEmpty() ? "transform" : id, program)) {
            return filter.declared();
        } catch (IOException unusable) {
            throw new IllegalArgumentException(
                    String.valueOf(unusable.getMessage()).strip().replace("\n", "\n    "), unusable);
        }
    }

    /** Whatever is wrong with the catalog, its own check or the run's start says so. */
    private static FilterRegistry registryOf(Deployment deployment) {
        try (WeirCatalog catalog = deployment.openCatalog()) {
            return FilterRegistry.in(catalog.load(WeirTable.GRANULES).properties());
        } catch (IOException | RuntimeException noneYet) {
            return FilterRegistry.EMPTY;
        }
    }
}
