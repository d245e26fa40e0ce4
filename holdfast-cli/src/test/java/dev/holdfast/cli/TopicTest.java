package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.lettuce.core.AclSetuserArgs;
import io.lettuce.core.XReadArgs.StreamOffset;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopicTest {
    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aUserWhoMayTouchOnlyHoldfastsKeysCanNameANewQueue() {
        rig.redis()
                .aclSetuser(
                        "app",
                        new AclSetuserArgs()
                                .on()
                                .addPassword("secret")
                                .keyPattern("holdfast:*")
                                .allChannels()
                                .allCommands());

        rig.run("enqueue emails a --redis", rig.url().replace("://", "://app:secret@"))
                .succeeded();

        assertThat(rig.take("emails")).containsExactly("a");
        rig.redis().aclDeluser("app");
    }

    @Test
    void everyGroupGetsEveryEntry() {
        assertThat(rig.run("publish orders a b").lines()).hasSize(2).allMatch(id -> id.matches("\\d+-\\d+"));

        assertThat(rig.run("work orders --group ship --concurrency 1 --drain -- cat")
                        .lines())
                .containsExactly("ab");
        assertThat(rig.run("work orders --group bill --concurrency 1 --drain -- cat")
                        .lines())
                .containsExactly("ab");
        assertThat(rig.run("work orders --group late --start-at now --drain -- cat")
                        .lines())
                .isEmpty();
    }

    @Test
    void keyNamesTheStream() {
        rig.run("publish orders --key shop:orders a").succeeded();

        assertThat(rig.redis().xlen("shop:orders")).isOne();
        assertThat(rig.run("work orders --group g --drain -- cat").lines()).containsExactly("a");
    }

    @Test
    void entriesPendingOnAConsumerThatIsGoneAreDrained() throws IOException {
        strand(300);

        Result result = rig.run("work orders --group order-workers --foreign-idle 1ms --drain -- sh -c", "echo $(cat)");

        assertThat(result.json())
                .extracting(entry -> entry.get("n").asInt())
                .containsExactlyInAnyOrderElementsOf(
                        IntStream.range(0, 300).boxed().toList());
        assertThat(result.err()).hasLineCount(2).contains("300 entries are pending", "Rescuing");
        assertThat(rig.redis().xpending("orders", "order-workers").getCount()).isZero();
        JsonNode stats = rig.run("stats orders --group order-workers --json").onlyJson();
        assertThat(stats.get("queue").asText()).isEqualTo("orders");
        assertThat(stats.get("group").asText()).isEqualTo("order-workers");
        assertThat(List.of("adopted", "claimed", "acknowledged"))
                .allMatch(name -> stats.get(name).asInt() == 300);
    }

    @Test
    void pendingShowsTotalsAndFiltersEntries() throws IOException {
        List<String> ids = strand(25);
        String pending = "pending orders --group order-workers";

        Result overview = rig.run(pending);

        assertThat(overview.lines()).contains("25 pending, from " + ids.get(0) + " to " + ids.get(24));
        assertThat(overview.err()).contains("--idle 0s");
        assertThat(rig.run(pending + " --json")
                        .onlyJson()
                        .at("/byConsumer/gone")
                        .asInt())
                .isEqualTo(25);
        assertThat(rig.run(pending + " --json --consumer gone").json())
                .extracting(entry -> entry.get("id").asText())
                .isEqualTo(ids);
        assertThat(rig.run(pending + " --json --consumer other").json()).isEmpty();
        assertThat(rig.run(pending + " --json --idle 1h").json()).isEmpty();
    }

    @Test
    void claimMovesOnlyEntriesThatAreIdleEnough() {
        List<String> ids = strand(2);
        String claim = "claim orders --group order-workers --to other ";

        Result tooSoon = rig.run(claim + "--idle 1h", ids.get(0));
        Result moved = rig.run(claim + "--idle 0s", ids.get(1));

        assertThat(tooSoon.lines()).isEmpty();
        assertThat(tooSoon.err()).contains("1 entry was not moved");
        assertThat(moved.lines()).containsExactly(ids.get(1));
        assertThat(rig.redis().xpending("orders", "order-workers").getConsumerMessageCount())
                .isEqualTo(Map.of("gone", 1L, "other", 1L));
    }

    @Test
    void quarantinedEntryIsRetriedForItsGroupAlone() throws IOException {
        String id = rig.run("publish orders a").lines().get(0);
        rig.run("work orders --group ship --drain -- sh -c", "exit 65").succeeded();
        rig.run("work orders --group bill --drain -- true").succeeded();

        JsonNode letter = rig.run("dead list orders --group ship --json").onlyJson();
        rig.run("dead retry orders --group ship --all").succeeded();

        assertThat(letter.get("id").asText()).isEqualTo(id);
        assertThat(letter.get("deliveries").asInt()).isOne();
        assertThat(rig.run("work orders --group bill --drain -- cat").lines()).isEmpty();
        assertThat(rig.run("work orders --group ship --drain -- cat").lines()).containsExactly("a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "enqueue orders x",
                "work orders --drain -- true",
                "dead list orders",
                "configure orders --aging 1s"
            })
    void streamOfAnotherClientIsNotTakenForAQueue(String command) {
        rig.redis().xadd("orders", "n", "1");

        assertThat(rig.run(command).failedWith(1)).contains("'orders' is a topic");
        assertThat(rig.redis().keys("*")).containsExactly("orders");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"publish q x", "work q --group g --drain -- true", "pending q --group g", "stats q --group g"})
    void queueIsNotTakenForATopic(String command) {
        rig.run("enqueue q x").succeeded();

        assertThat(rig.run(command).failedWith(1)).contains("'q' is a queue");
        assertThat(rig.redis().exists("q")).isZero();
    }

    @Test
    void lookingAtAStreamOfAnotherClientCreatesNothing() throws IOException {
        strand(3);

        assertThat(rig.run("stats orders --json").onlyJson().get("pending").asInt())
                .isEqualTo(3);
        rig.run("pending alias --key orders --group order-workers").succeeded();
        rig.run("dead list orders --group order-workers").succeeded();
        rig.run("audit orders").succeeded();
        assertThat(rig.run("stats orders --group slip").failedWith(1)).contains("Its groups are: order-workers.");

        assertThat(rig.redis().keys("*")).containsExactly("orders");
        assertThat(rig.redis().xinfoGroups("orders")).hasSize(1);
    }

    /** Fills a stream as another client would, and leaves all of it pending on a consumer that is gone. */
    @SuppressWarnings("unchecked") // Lettuce takes its offsets as generic varargs.
    private List<String> strand(int entries) {
        List<String> ids = IntStream.range(0, entries)
                .mapToObj(n -> rig.redis().xadd("orders", "n", Integer.toString(n)))
                .toList();
        rig.redis().xgroupCreate(StreamOffset.from("orders", "0"), "order-workers");
        rig.redis()
                .xreadgroup(
                        io.lettuce.core.Consumer.from("order-workers", "gone"), StreamOffset.lastConsumed("orders"));
        return ids;
    }
}
