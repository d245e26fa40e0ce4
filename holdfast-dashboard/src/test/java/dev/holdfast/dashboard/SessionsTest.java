package dev.holdfast.dashboard;

import static dev.holdfast.dashboard.Site.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.holdfast.Holdfast;
import dev.holdfast.testsupport.FaultProxy;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SessionsTest {
    private static final String TOKEN = "correct-horse-battery-staple";
    private static final String SIGN_OUTS = "holdfast:{%catalog}:signOuts";

    @RegisterExtension
    final Site site = new Site();

    @Test
    void cookieWorksInEveryProcessUntilItIsSignedOutInOneAndThenInNone() {
        Address first = address(builder(connect()).readOnly(true), "localhost:7373", "");
        Address second = address(builder(connect()), "10.0.0.2:9000", "").behindProxyAt("localhost:7373");
        Person ann = new Person().signIn(first, TOKEN);
        Person bob = new Person().signIn(first, TOKEN);
        Person thief = ann.copy();
        assertThat(thief.isLetIn(second)).isTrue();

        assertThat(ann.signOut(first).status()).isEqualTo(303);

        Address restarted = address(builder(connect()), "localhost:7373", "");
        assertThat(List.of(first, second, restarted)).noneMatch(thief::isLetIn).allMatch(bob::isLetIn);
        assertThat(ann.cookies.keySet()).noneMatch(name -> name.contains("session"));
        assertThat(ann.signIn(first, TOKEN).isLetIn(second)).isTrue();
    }

    @Test
    void dashboardsOnOneHostKeepTheirSessionsAndTheirFormsApart() {
        String other = "another-token-altogether";
        Map<Address, String> tokens = Map.of(
                address(builder(site.holdfast()), "localhost:7373", ""), TOKEN,
                address(builder(site.holdfast()), "localhost:7374", ""), TOKEN,
                address(builder(site.holdfast()), "localhost:7373", "/ops"), TOKEN,
                address(builder(site.holdfast()).token(other), "localhost:7373", ""), other);
        Person person = new Person();
        tokens.forEach(person::signIn);
        assertThat(person.cookies.keySet())
                .filteredOn(name -> name.contains("csrf"))
                .hasSize(3);

        tokens.forEach((address, token) -> {
            person.signOut(address);
            assertThat(tokens.keySet()).filteredOn(one -> !person.isLetIn(one)).containsExactly(address);
            person.signIn(address, token);
        });
    }

    @Test
    void signOutThatRedisRefusesHoldsInThisProcessAndSaysSo() {
        site.redis().call("ACL", "SETUSER", "reader", "on", ">secret", "~*", "&*", "+@all", "-zadd");
        Holdfast reader = site.closeLater(Holdfast.connect(site.redis().url().replace("//", "//reader:secret@")));
        Address address = address(builder(reader), "localhost", "");
        Person person = new Person().signIn(address, TOKEN);
        Person thief = person.copy();

        assertThat(text(person.signOut(address))).contains("Redis has not recorded it", "A new token");

        assertThat(List.of(person, thief)).noneMatch(one -> one.isLetIn(address));
    }

    @Test
    void signOutWhileRedisIsAwayReachesTheOtherProcessesWhenItReturns() {
        FaultProxy proxy = site.closeLater(FaultProxy.to(site.redis().port()));
        Holdfast impatient = site.closeLater(Holdfast.builder()
                .url(proxy.url())
                .timeout(Duration.ofSeconds(1))
                .build());
        Address cutOff = address(builder(impatient), "localhost", "");
        Address other = address(builder(site.holdfast()), "localhost", "");
        Person person = new Person().signIn(cutOff, TOKEN);
        Person thief = person.copy();
        proxy.refuseNewConnections();
        proxy.cut();

        assertThat(person.signOut(cutOff).status()).isEqualTo(503);
        assertThat(thief.send(cutOff, "GET", "workers", Map.of()).status()).isEqualTo(401);

        proxy.heal();
        eventually().until(() -> !thief.isLetIn(other));
    }

    @Test
    void onlyRealSessionsAreRecordedAndLapsedRecordsAreClearedAway() {
        Address address = address(builder(site.holdfast()), "localhost", "");
        site.redis().call("ZADD", SIGN_OUTS, "1", "lapsed");
        Person person = new Person().signIn(address, TOKEN);
        Person forger = person.copy();
        forger.cookies.replaceAll((name, value) -> name.contains("session") ? "9" + value : value);

        forger.signOut(address);
        assertThat(site.redis().call("ZRANGE", SIGN_OUTS, "0", "-1")).containsExactly("lapsed");
        person.signOut(address);
        assertThat(site.redis().call("ZRANGE", SIGN_OUTS, "0", "-1")).hasSize(1).doesNotContain("lapsed");
    }

    private Holdfast connect() {
        return site.closeLater(Holdfast.connect(site.redis().url()));
    }

    private static Dashboard.Builder builder(Holdfast holdfast) {
        return Dashboard.builder(holdfast).token(TOKEN);
    }

    private Address address(Dashboard.Builder builder, String host, String prefix) {
        return new Address(site.closeLater(builder.pathPrefix(prefix).build()), prefix, Map.of("Host", host));
    }

    private static String text(DashboardResponse response) {
        return new String(response.body(), UTF_8);
    }

    private record Address(Dashboard dashboard, String prefix, Map<String, String> headers) {
        Address behindProxyAt(String host) {
            return new Address(dashboard, prefix, Map.of("Host", headers.get("Host"), "X-Forwarded-Host", host));
        }
    }

    /** Someone whose browser, at worst, sends all the cookies of a host to each of its ports and paths. */
    private static final class Person {
        final Map<String, String> cookies = new HashMap<>();

        Person copy() {
            Person copy = new Person();
            copy.cookies.putAll(cookies);
            return copy;
        }

        Person signIn(Address address, String token) {
            assertThat(post(address, "sign-in", Map.of("token", token)).status())
                    .isEqualTo(303);
            return this;
        }

        DashboardResponse signOut(Address address) {
            return post(address, "sign-out", Map.of());
        }

        boolean isLetIn(Address address) {
            return send(address, "GET", "api/workers", Map.of()).status() == 200;
        }

        private DashboardResponse post(Address address, String route, Map<String, String> fields) {
            String[] csrf = new Page(text(send(address, "GET", "workers", Map.of())))
                    .csrfField()
                    .split("=", 2);
            Map<String, String> form = new HashMap<>(fields);
            form.put(csrf[0], csrf[1]);
            return send(address, "POST", route, form);
        }

        DashboardResponse send(Address address, String method, String route, Map<String, String> form) {
            DashboardRequest.Builder request = DashboardRequest.builder(method, address.prefix() + "/" + route);
            address.headers().forEach(request::header);
            cookies.forEach((name, value) -> request.header("Cookie", name + "=" + value));
            form.forEach(request::parameter);
            DashboardResponse response = address.dashboard().handle(request.build());
            for (String cookie : response.headers().getOrDefault("Set-Cookie", List.of())) {
                String[] parts = cookie.split("[=;]", 3);
                cookies.compute(parts[0], (name, old) -> cookie.contains("Max-Age=0") ? null : parts[1]);
            }
            return response;
        }
    }
}
