package dev.holdfast.dashboard.internal;

import dev.holdfast.Holdfast;
import dev.holdfast.HoldfastException;
import dev.holdfast.SourceId;
import dev.holdfast.dashboard.Redactor;
import dev.holdfast.dashboard.internal.act.Action;
import dev.holdfast.dashboard.internal.act.Actions;
import dev.holdfast.dashboard.internal.act.Result;
import dev.holdfast.dashboard.internal.act.Sweeps;
import dev.holdfast.dashboard.internal.http.Params;
import dev.holdfast.dashboard.internal.http.Refusal;
import dev.holdfast.dashboard.internal.http.Response;
import dev.holdfast.dashboard.internal.read.DeadPage;
import dev.holdfast.dashboard.internal.read.DoctorPage;
import dev.holdfast.dashboard.internal.read.JobDetail;
import dev.holdfast.dashboard.internal.read.JobsPage;
import dev.holdfast.dashboard.internal.read.Metrics;
import dev.holdfast.dashboard.internal.read.Overview;
import dev.holdfast.dashboard.internal.read.PendingPage;
import dev.holdfast.dashboard.internal.read.SchedulesPage;
import dev.holdfast.dashboard.internal.read.SourcePage;
import dev.holdfast.dashboard.internal.read.Sources;
import dev.holdfast.dashboard.internal.read.SweepStatus;
import dev.holdfast.dashboard.internal.read.WorkersPage;
import dev.holdfast.dashboard.internal.view.Json;
import dev.holdfast.dashboard.internal.view.Url;
import dev.holdfast.dashboard.internal.view.Visit;
import java.security.Principal;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What each path does, once a request has been let in. A page and its route under {@code api/} show one record. */
final class Routes implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Routes.class);

    private final Holdfast holdfast;
    private final Sources sources;
    private final Sweeps sweeps = new Sweeps();
    private final Actions actions;

    Routes(Holdfast holdfast, @Nullable Redactor redactor) {
        this.holdfast = holdfast;
        this.sources = new Sources(holdfast, redactor);
        this.actions = new Actions(sources, sweeps);
    }

    Response answer(Visit visit) {
        Optional<Action> action = Action.at(visit.page());
        if (action.isPresent()) {
            return act(action.get(), visit);
        }
        if (visit.isPost()) {
            return visit.error(405, "Nothing can be posted here.").header("Allow", "GET, HEAD");
        }
        Params params = visit.params();
        return switch (visit.page()) {
            case "", "overview" -> visit.show("overview", Overview.read(sources, params));
            case "source" -> visit.show("source", SourcePage.read(sources, params));
            case "jobs" -> jobNamedInSearch(visit).orElseGet(() -> visit.show("jobs", JobsPage.read(sources, params)));
            case "dead" -> jobNamedInSearch(visit).orElseGet(() -> dead(visit));
            case "job" -> visit.show("job", JobDetail.read(sources, params));
            case "pending" -> visit.show("pending", PendingPage.read(sources, params));
            case "schedules" -> visit.show("schedules", SchedulesPage.read(sources, params));
            case "workers" -> visit.show("workers", WorkersPage.read(sources, params));
            case "doctor" -> visit.show("doctor", DoctorPage.of(holdfast.doctor(), params));
            case "find" -> find(params.search());
            case "metrics" -> Response.of(200, Metrics.TYPE, Metrics.scrape(sources));
            default -> throw Refusal.notFound("There is no such page.");
        };
    }

    /** Needs no credentials, so it says no more than whether Redis answers. */
    Response health() {
        try {
            holdfast.queueNames();
            return Json.response(200, Map.of("status", "UP"));
        } catch (HoldfastException e) {
            return Json.response(503, Map.of("status", "DOWN"));
        }
    }

    private Response dead(Visit visit) {
        Params params = visit.params();
        // Read first, so that a sweep is never shown as finished beside counts from before its end.
        SweepStatus sweep = sweeps.of(Sources.idIn(params)).orElse(null);
        return visit.show("dead", DeadPage.read(sources, params, sweep));
    }

    private Optional<Response> jobNamedInSearch(Visit visit) {
        SourceId source = Sources.idIn(visit.params());
        String id = visit.params().search();
        return visit.isForPeople() && sources.hasJob(source, id)
                ? Optional.of(Response.seeOther(Url.job(source, id)))
                : Optional.empty();
    }

    private Response find(String id) {
        return Response.seeOther(Url.job(sources.holderOf(id), id));
    }

    private Response act(Action action, Visit visit) {
        if (!visit.canWrite()) {
            throw Refusal.forbidden("This dashboard is read-only for you.");
        }
        if (!visit.isPost()) {
            return visit.isForPeople()
                    ? visit.show("ask", actions.ask(action, visit.params()))
                    : visit.error(405, "A change must be posted.").header("Allow", "POST");
        }
        SourceId source = Sources.idIn(visit.params());
        Result result = actions.perform(action, visit.params());
        String who = visit.request().principal().map(Principal::getName).orElse("an operator");
        LOG.info("Dashboard: {} of '{}' by {}: {}", action.path(), source, who, result.message());
        return visit.isForPeople()
                ? Response.seeOther(Url.after(action, result, source, visit.params()))
                : Json.response(200, result);
    }

    @Override
    public void close() {
        sweeps.close();
    }
}
