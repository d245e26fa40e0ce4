package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class DashboardTest {
    private static final String TOKEN = "correct-horse-battery-staple";

    @RegisterExtension
    final Rig rig = new Rig();

    @TempDir
    Path directory;

    @Test
    void dashboardServesWithItsOptionsUntilItIsStopped() throws Exception {
        rig.queue("q").enqueue("secret");
        Path token = Files.writeString(directory.resolve("token"), TOKEN + "\n");
        Run run = rig.start(
                "dashboard --port 0 --read-only --hide-payloads --path-prefix /ops --token-file", token.toString());
        URI address = addressOf(run, "/ops/");

        assertThat(get(address, "wrong").statusCode()).isEqualTo(401);
        assertThat(get(address.resolve("jobs?queue=q"), TOKEN).body())
                .contains("Read-only", "(hidden)")
                .doesNotContain("secret");
        assertThat(rig.run("dashboard --port " + address.getPort()).failedWith(1))
                .contains("Choose another with --port");
        assertThat(run.terminate().lines()).containsExactly(address.toString());
    }

    @Test
    void dashboardRefusesAnOpenAddressAndAnEmptyToken() throws Exception {
        Path empty = Files.writeString(directory.resolve("token"), "\n");

        assertThat(rig.run("dashboard --bind 0.0.0.0").failedWith(2)).contains("needs a token");
        assertThat(rig.run("dashboard --token-file", empty.toString()).failedWith(2))
                .contains("at least 16");
        assertThat(rig.run("dashboard --port 70000").failedWith(2)).contains("--port must be");
    }

    @Test
    void demoShowsALiveShopAndLeavesNoKeyBehind() throws Exception {
        Run run = rig.shell(directory, "exec holdfast demo --dashboard --port 0");
        URI address = addressOf(run, "http://");

        Rig.await(
                "a failed e-mail",
                () -> get(address.resolve("dead?queue=emails"), TOKEN).body().contains("SMTP 550: the mailbox * does"));

        assertThat(run.pressCtrlC().succeeded().err()).isEmpty();
        assertThat(rig.redis().keys("*")).isEmpty();
    }

    private static URI addressOf(Run run, String text) {
        run.awaitOutput(text);
        return URI.create(run.out().toString(StandardCharsets.UTF_8).replaceFirst("(?s).*(http://\\S+).*", "$1"));
    }

    private static HttpResponse<String> get(URI address, String token) throws Exception {
        HttpRequest request = HttpRequest.newBuilder(address)
                .header("Authorization", "Bearer " + token)
                .build();
        return HttpClient.newHttpClient().send(request, HttpResponse.BodyHandlers.ofString());
    }
}
