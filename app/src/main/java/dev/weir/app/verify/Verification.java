package dev.weir.app.verify;

import com.google.common.base.Suppliers;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import com.google.common.io.Closer;
import dev.weir.app.home.Deployment;
import dev.weir.app.operation.Requests;
import dev.weir.app.sql.CatalogSql;
import dev.weir.connectors.label.StoreVerdict;
import dev.weir.model.store.Failures;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Checks every store first, and then repairs those that can be trusted to be the catalog's own. */
public final class Verification {
    /**
     * What a user asked for.
     *
     * @param tier null for all stores
     * @param replaced missing objects do not stop the repair
     */
    public record Request(@Nullable String tier, boolean repair, boolean replaced) {}

    /**
     * The world around it.
     *
     * @param pause gives a running job the time to commit what it has done
     */
    public record Setting(Clock clock, Runnable pause, Consumer<String> notes, Supplier<Requests> ledger) {}

    private final Places places;
    private final CatalogSql sql;
    private final Inventory inventory;
    private final Setting setting;

    Verification(Places places, CatalogSql sql, Setting setting) throws IOException {
        this.places = places;
        this.sql = sql;
        this.inventory = new Inventory(sql);
        this.setting = setting;
    }

    public static Report run(Deployment deployment, CatalogSql sql, Request request, Setting setting)
            throws IOException, SQLException {
        try (Places places = Places.of(deployment)) {
            return new Verification(places, sql, setting).run(request);
        }
    }

    Report run(Request request) throws IOException, SQLException {
        Map<Place, StoreReport> stores = new LinkedHashMap<>();
        Map<Place, Findings> found = new LinkedHashMap<>();
        try (Closer closer = Closer.create()) {
            for (Place place : places.named(request.tier())) {
                Findings findings = closer.register(new Findings());
                StoreReport store = survey(place, findings);
                if (request.replaced() && acceptAsReplacement(place, store)) {
                    // Its copies may have other uris now, which makes their rows different ones.
                    inventory.refresh();
                    findings = closer.register(new Findings());
                    store = survey(place, findings);
                }
                stores.put(place, request.repair() ? fitForRepair(place, store, request.replaced()) : store);
                if (store.cannotBeChecked() == null) {
                    found.put(place, findings);
                }
            }
            Set<Place> stopped = Maps.filterValues(stores, store -> store.repairStopped() != null)
                    .keySet();
            Mender mender = new Mender(places, stopped);
            List<StoreReport> all = new ArrayList<>(stores.values());
            if (request.tier() == null) {
                all.addAll(tiersThatHaveLeft());
            }
            Report report = new Report(all, request.tier() == null ? elsewhere() : List.of(), request.repair());
            for (Map.Entry<Place, Findings> each : found.entrySet()) {
                if (request.repair() && !stopped.contains(each.getKey())) {
                    repair(each.getKey(), each.getValue(), mender, report);
                } else {
                    each.getValue().forEach(report::add);
                }
            }
            return report;
        }
    }

    /** Returns whether the catalog had known another store as this tier, and now knows this one. */
    private static boolean acceptAsReplacement(Place place, StoreReport surveyed) throws IOException {
        if (surveyed.cannotBeChecked() != null
                || surveyed.braked(true).repairStopped() != null
                || place.guard().inspect().kind() != StoreVerdict.Kind.WRONG_PLACE) {
            return false;
        }
        place.guard().acceptReplacement();
        return true;
    }

    /** A repair changes nothing in a store that is not the catalog's own. */
    private static StoreReport fitForRepair(Place place, StoreReport surveyed, boolean replaced) {
        StoreReport store = surveyed.braked(replaced);
        if (store.cannotBeChecked() != null || store.repairStopped() != null) {
            return store;
        }
        try {
            StoreVerdict verdict = place.guard().inspect();

            return verdict.refused() ? store.stopped(verdict.refusal()) : store;
        } catch (IOException failure) {
            return store.stopped(Failures.describe(failure));
        }
    }

    private List<StoreReport> tiersThatHaveLeft() throws SQLException {
        record Named(String tier) {}
        return sql
                .list(Named.class, "SELECT DISTINCT tier FROM copies WHERE site = ? ORDER BY 1", places.site())
                .stream()
                .map(Named::tier)
                .filter(tier ->
                        places.all().stream().noneMatch(place -> place.name().equals(tier)))
                .map(tier -> new StoreReport(
                        tier, "", 0, 0, 0, 0, "it has copies, and the workflow has no tier of that name", null))
                .toList();
    }

    private List<Report.Elsewhere> elsewhere() throws SQLException {
        String here = places.all().stream()
                .map(place -> "(tier = " + CatalogSql.literal(place.name()) + " AND starts_with(uri, "
                        + CatalogSql.literal(place.uri()) + "))")
                .collect(Collectors.joining(" OR "));
        return sql.list(
                Report.Elsewhere.class,
                "SELECT site, tier, count(*) AS copies FROM copies WHERE site <> ? AND NOT (" + here
                        + ") GROUP BY ALL ORDER BY ALL",
                places.site());
    }

    private StoreReport survey(Place place, Findings findings) throws SQLException {
        Multiset<Finding.Kind> kinds = EnumMultiset.create(Finding.Kind.class);
        try {
            long copies = new Survey(place, places.site(), inventory, setting).run(finding -> {
                kinds.add(finding.kind());
                findings.add(finding);
            });
            return StoreReport.of(place, copies, kinds);
        } catch (IOException failure) {
            return StoreReport.unchecked(place, failure);
        }
    }

    private void repair(Place place, Findings findings, Mender mender, Report report) throws IOException {
        Supplier<Progress> progress = Suppliers.memoize(() -> new Progress("Repairing " + place.name(), setting));
        for (List<Finding> batch : Iterables.partition(Iterables.filter(findings, Finding::mendable), Repair.BATCH)) {
            new Repair(place, batch, inventory, mender, setting.clock())
                    .run(setting.ledger().get(), progress.get())
                    .forEach(report::add);
        }
        Iterables.filter(findings, finding -> !finding.mendable()).forEach(report::add);
    }
}
