package dev.holdfast.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.Job;
import dev.holdfast.Schedules;
import dev.holdfast.admin.ScheduleInfo;
import dev.holdfast.testkit.HoldfastKit;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class SchedulesTest {
    record Report(String kind) {}

    static class Reports {
        final List<String> made = new ArrayList<>();

        @JobHandler(queue = "reports")
        @JobSchedule(cron = "0 6 * * *", zone = "Asia/Tokyo", payload = "{\"kind\":\"daily\"}")
        @JobSchedule(name = "brief", every = "${brief:8h}", payload = "{\"kind\":\"brief\"}")
        void make(Report report, Job<Report> job) {
            made.add(report.kind() + " " + job.scheduledFor());
        }
    }

    @Test
    void annotationsAndPropertiesMakeJobs() {
        Apps.underKit()
                .withBean(Reports.class)
                .withPropertyValues(
                        "holdfast.schedules.noon.queue=reports",
                        "holdfast.schedules.noon.cron=0 12 * * *",
                        "holdfast.schedules.noon.payload={\"kind\":\"noon\"}")
                .run(app -> {
                    HoldfastKit kit = app.getBean(HoldfastKit.class);
                    kit.jumpTo(Instant.parse("2030-01-01T00:00:00Z"));
                    Apps.ready(app);

                    kit.advance(Duration.ofHours(23));

                    assertThat(app.getBean(Reports.class).made)
                            .containsExactly(
                                    "brief 2030-01-01T08:00:00Z",
                                    "noon 2030-01-01T12:00:00Z",
                                    "brief 2030-01-01T16:00:00Z",
                                    "daily 2030-01-01T21:00:00Z");
                });
    }

    @Test
    void aDashRemovesWhatAnEarlierReleaseStored() {
        ApplicationContextRunner release = Apps.real().withBean(Reports.class);
        release.run(Apps::ready);

        release.withPropertyValues("holdfast.schedules.brief.queue=reports", "holdfast.schedules.brief.cron=-")
                .run(app -> {
                    Schedules<Report> schedules = app.getBean(Holdfast.class)
                            .queue("reports", Report.class)
                            .schedules();
                    assertThat(schedules.list()).hasSize(2);
                    Apps.ready(app);
                    assertThat(schedules.list()).map(ScheduleInfo::name).containsExactly("reports");
                });
    }
}
