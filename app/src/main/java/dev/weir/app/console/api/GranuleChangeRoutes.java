package dev.weir.app.console.api;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.weir.app.console.api.ApiRoute.Kind;
import dev.weir.services.RequestFailure;
import dev.weir.services.operation.DeleteService;
import dev.weir.services.operation.HoldService;
import dev.weir.services.operation.MoveService;
import dev.weir.services.operation.PopulateService;
import dev.weir.services.operation.ReprocessService;
import dev.weir.services.select.Selection;
import dev.weir.services.session.CatalogSession;
import dev.weir.services.session.LimitedSql;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The routes that populate, hold, move, reprocess or delete granules, which are chosen by ids or by a condition. */
final class GranuleChangeRoutes {
    /** Ids, with their collection where one is ambiguous, or a condition. */
    record Chosen(
            @Nullable List<String> granules,
            @Nullable String collection,
            @Nullable String where) {
        Selection in(CatalogSession session) throws Exception {
            if ((granules == null || granules.isEmpty()) == (where == null)
                    || (granules != null && granules.stream().anyMatch(Objects::isNull))) {
                throw RequestFailure.usage(
                        "select takes either granules, a list of ids, or where, an SQL condition on live_granules.");
            }
            if (where == null) {
                return new Selection(requireNonNull(granules), RequestValues.collection(collection), null);
            }
            return LimitedSql.select(session.sql(), RequestValues.collection(collection), where);
        }
    }

    record Plain(Chosen select) {}

    record Populate(Chosen select, @Nullable String lease) {}

    record Hold(Chosen select, @Nullable String reason) {}

    record Move(Chosen select, String to) {}

    record Reprocess(Chosen select, @Nullable List<String> filters, boolean stale, boolean reroute) {}

    record Delete(Chosen select, @Nullable String reason, boolean now) {}

    private GranuleChangeRoutes() {}

    static List<ApiRoute<?>> all() {
        return List.of(
                Kind.ORDER.at(
                        "/api/granules/populate",
                        "Brings granules to the first tier, under a lease of 24h by default.",
                        Populate.class,
                        PopulateService.Requested.class,
                        (session, ask) -> new PopulateService(session.workflow(), session.sql(), session.requests())
                                .populate(
                                        ask.select().in(session),
                                        RequestValues.duration("lease", requireNonNullElse(ask.lease(), "24h")))),
                Kind.CHANGE.at(
                        "/api/granules/hold",
                        "Keeps granules from deletion. Look at too_late_count in the answer.",
                        Hold.class,
                        HoldService.Placed.class,
                        (session, ask) -> new HoldService(session.sql(), session.requests())
                                .hold(ask.select().in(session), ask.reason())),
                Kind.CHANGE.at(
                        "/api/granules/unhold",
                        "Ends every hold on granules.",
                        Plain.class,
                        HoldService.Released.class,
                        (session, ask) -> new HoldService(session.sql(), session.requests())
                                .unhold(ask.select().in(session))),
                Kind.ORDER.at(
                        "/api/granules/move",
                        "Puts granules in a tier, and pins them there.",
                        Move.class,
                        MoveService.Requested.class,
                        (session, ask) -> new MoveService(session.workflow(), session.sql(), session.requests())
                                .move(ask.select().in(session), ask.to())),
                Kind.CHANGE.at(
                        "/api/granules/unpin",
                        "Lets the tiers' policies apply to moved granules again.",
                        Plain.class,
                        MoveService.Released.class,
                        (session, ask) -> new MoveService(session.workflow(), session.sql(), session.requests())
                                .release(ask.select().in(session))),
                Kind.ORDER.at(
                        "/api/granules/reprocess",
                        "Runs filters again on stored granules, or applies the routes anew.",
                        Reprocess.class,
                        ReprocessService.Requested.class,
                        (session, ask) -> session.reprocess(
                                ask.select().in(session),
                                new ReprocessService.Wish(
                                        requireNonNullElse(ask.filters(), List.<String>of()).stream()
                                                .map(String::valueOf)
                                                .toList(),
                                        ask.stale(),
                                        ask.reroute()))),
                Kind.ORDER.at(
                        "/api/granules/delete",
                        "Deletes granules after rolloff.wait, or with now at once.",
                        Delete.class,
                        DeleteService.Requested.class,
                        (session, ask) -> new DeleteService(session.workflow(), session.sql(), session.requests())
                                .delete(ask.select().in(session), ask.reason(), ask.now())));
    }
}
