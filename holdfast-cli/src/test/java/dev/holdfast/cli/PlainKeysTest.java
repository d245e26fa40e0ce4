package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PlainKeysTest {
    private static final String PRINT = "echo $(cat) $HOLDFAST_SOURCE $HOLDFAST_PRIORITY";

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @CsvSource({"right, abc", "left, cba"})
    void listIsServedFromEitherEnd(String end, String order) {
        rig.redis().lpush("jobs", "a", "b", "c");

        Result result = rig.run("work jobs --from-list jobs --pop-from " + end + " --concurrency 1 --drain -- cat");

        assertThat(result.succeeded().out()).isEqualTo(order);
    }

    @Test
    void queueRemembersItsListAndCountsItAsUpstream() throws IOException {
        rig.run("work q --from-list jobs --drain -- cat").succeeded();
        rig.redis().lpush("jobs", "a");

        assertThat(rig.run("stats q --json").onlyJson().get("upstream").asInt()).isOne();
        assertThat(rig.run("work q --drain -- cat").lines()).containsExactly("a");
    }

    @Test
    void itemsLeftInTheProcessingListAreAdopted() throws Exception {
        rig.redis().lpush("running", "left behind");

        Run run = rig.start("work q --from-list jobs --processing running --adopt-after 1ms -- cat");

        run.awaitOutput("left behind");
        run.terminate().succeeded();
        assertThat(rig.redis().llen("running")).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "best, c rank:{central} 96;e rank:{east} 91;w rank:{west} 88.1",
        "first, e rank:{east} 91;c rank:{central} 96;w rank:{west} 88.1"
    })
    void sortedSetsTellSourceAndScore(String pick, String expected) {
        rig.redis().zadd("rank:{east}", 91, "e");
        rig.redis().zadd("rank:{central}", 96, "c");
        rig.redis().zadd("rank:{west}", 88.1, "w");

        Result result = rig.run(
                "work q --from-sorted rank:{east} --from-sorted rank:{central} --from-sorted rank:{west} --max --pick "
                        + pick + " --concurrency 1 --drain -- sh -c",
                PRINT);

        assertThat(String.join(";", result.lines())).isEqualTo(expected);
    }

    @Test
    void memberIsTakenOnlyOnceItIsDue() throws Exception {
        long now = Instant.now().getEpochSecond();
        rig.redis().zadd("timers", now - 60.0, "past");
        rig.redis().zadd("timers", now + 3_600.0, "future");

        Run run = rig.start("work q --from-sorted timers --due seconds -- cat");
        run.awaitOutput("past");

        assertThat(run.terminate().lines()).containsExactly("past");
        assertThat(rig.redis().zrange("timers", 0, -1)).containsExactly("future");
    }

    @Test
    void deadMemberKeepsItsSourceAndScore() throws IOException {
        rig.redis().zadd("rank", 2.5, "m");
        rig.run("work q --from-sorted rank --max-attempts 1 --drain -- false").succeeded();

        JsonNode letter = rig.run("dead list q --json").onlyJson();

        assertThat(letter.get("source").asText()).isEqualTo("rank");
        assertThat(letter.get("score").doubleValue()).isEqualTo(2.5);
        assertThat(rig.run("dead list q").out()).contains("source=rank", "score=2.5");
    }

    @Test
    void keyOfTheWrongTypeGetsOneLine() {
        rig.redis().set("jobs", "text");

        Result result = rig.run("work q --from-list jobs --drain -- cat");

        assertThat(result.failedWith(1)).contains("'jobs'", "string");
        assertThat(rig.redis().get("jobs")).isEqualTo("text");
        rig.redis().del("jobs");
    }
}
