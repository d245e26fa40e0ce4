package dev.holdfast.spring;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.holdfast.Holdfast;
import dev.holdfast.server.LocalCertificate;
import dev.holdfast.server.LocalCluster;
import dev.holdfast.server.LocalSentinel;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import java.io.IOException;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.io.UrlResource;
import org.springframework.util.ClassUtils;

class ConnectionTest {
    private static final String PASSWORD = "p@ss:/w+rd#?%";
    private static final String REDIS = "spring.data.redis.";

    /** Fails unless the application starts and can enqueue. */
    private static void enqueue(ApplicationContextRunner runner) {
        runner.run(
                app -> app.getBean(Holdfast.class).queue("jobs", String.class).enqueue("hello"));
    }

    private static String addresses(List<LocalServer> servers) {
        return servers.stream().map(server -> "127.0.0.1:" + server.port()).collect(Collectors.joining(","));
    }

    private static String keyspaceOf(LocalServer server) {
        return String.join("", server.call("INFO", "keyspace"));
    }

    @Test
    void hostUserAndDatabaseComeFromTheirPropertiesOrFromTheUrl() {
        Apps.SERVER.call("ACL", "SETUSER", "shop", "on", ">" + PASSWORD, "~*", "&*", "+@all");
        ApplicationContextRunner runner = Apps.unconnected()
                .withPropertyValues(
                        REDIS + "host=127.0.0.1",
                        REDIS + "port=" + Apps.SERVER.port(),
                        REDIS + "database=3",
                        REDIS + "username=shop");

        runner.withPropertyValues(REDIS + "password=wrong-secret")
                .run(app -> assertThat(app)
                        .getFailure()
                        .hasMessageContaining("refused the user name or password")
                        .hasMessageNotContaining("wrong-secret"));
        enqueue(runner.withPropertyValues(REDIS + "password=" + PASSWORD));
        enqueue(runner.withPropertyValues(REDIS + "url=" + Apps.SERVER.url() + "/4?timeout=5s"));
        enqueue(runner.withPropertyValues("holdfast.url=" + Apps.SERVER.url() + "/5"));

        assertThat(keyspaceOf(Apps.SERVER)).contains("db3:", "db4:", "db5:");
    }

    @Test
    void aConnectionDetailsBeanBeatsTheProperties() {
        Class<?> details = Apps.boot(
                "autoconfigure.data.redis.RedisConnectionDetails",
                "data.redis.autoconfigure.DataRedisConnectionDetails");
        Class<?> standalone = ClassUtils.resolveClassName(details.getName() + "$Standalone", null);
        Object server =
                answering(standalone, Map.of("getHost", "127.0.0.1", "getPort", Apps.SERVER.port(), "getDatabase", 6));

        enqueue(Apps.unconnected()
                .withPropertyValues(REDIS + "url=" + Apps.SERVER.url() + "/7")
                .withInitializer(app -> app.getBeanFactory()
                        .registerSingleton("details", answering(details, Map.of("getStandalone", server)))));

        assertThat(keyspaceOf(Apps.SERVER)).contains("db6:").doesNotContain("db7:");
    }

    /** The interfaces differ between the versions of Boot, so no class here can implement them. */
    private static Object answering(Class<?> type, Map<String, Object> answers) {
        InvocationHandler handler = (proxy, method, arguments) -> method.getDeclaringClass() == Object.class
                ? method.invoke(answers, arguments)
                : answers.get(method.getName());
        return Proxy.newProxyInstance(type.getClassLoader(), new Class<?>[] {type}, handler);
    }

    @Test
    void sentinelsHaveTheirOwnPassword() {
        try (LocalSentinel servers = LocalSentinel.start(
                1, ServerSettings.of().password("data"), ServerSettings.of().password("watch"))) {
            enqueue(Apps.unconnected()
                    .withPropertyValues(
                            REDIS + "sentinel.master=" + LocalSentinel.PRIMARY_NAME,
                            REDIS + "sentinel.nodes=" + addresses(servers.sentinels()),
                            REDIS + "sentinel.password=watch",
                            REDIS + "password=data",
                            REDIS + "database=2"));

            assertThat(keyspaceOf(servers.primary())).contains("db2:");
        }
    }

    @Test
    void aClusterIsFoundByItsNodes() {
        try (LocalCluster cluster = LocalCluster.start(2)) {
            enqueue(Apps.unconnected().withPropertyValues(REDIS + "cluster.nodes=" + addresses(cluster.nodes())));

            assertThat(cluster.nodes()).anyMatch(node -> keyspaceOf(node).contains("db0:"));
        }
    }

    @Test
    void anSslBundleGivesTrustAndIdentity(@TempDir Path folder) {
        LocalCertificate certificate = LocalCertificate.create(folder);
        try (LocalServer server = LocalServer.start(ServerSettings.of().tls(certificate))) {
            ApplicationContextRunner runner = Apps.unconnected()
                    .withConfiguration(AutoConfigurations.of(
                            org.springframework.boot.autoconfigure.ssl.SslAutoConfiguration.class,
                            // Its view of the properties says nothing of a rediss URL.
                            Apps.boot(
                                    "autoconfigure.data.redis.RedisAutoConfiguration",
                                    "data.redis.autoconfigure.DataRedisAutoConfiguration")));
            for (String store : List.of("trusting.truststore", "both.truststore", "both.keystore")) {
                runner = runner.withPropertyValues(
                        "spring.ssl.bundle.jks." + store + ".location=file:" + certificate.trustStore(),
                        "spring.ssl.bundle.jks." + store + ".password=" + certificate.trustStorePassword());
            }
            runner.withPropertyValues(REDIS + "url=" + server.url())
                    .run(app -> assertThat(app).getFailure().hasMessageContaining("not trusted"));
            enqueue(runner.withPropertyValues(
                    REDIS + "host=127.0.0.1", REDIS + "port=" + server.port(), REDIS + "ssl.bundle=trusting"));
            assertThat(keyspaceOf(server)).contains("db0:");

            server.call("CONFIG", "SET", "tls-auth-clients", "yes");
            runner = runner.withPropertyValues("holdfast.url=" + server.url());
            runner.withPropertyValues("holdfast.ssl-bundle=trusting")
                    .run(app -> assertThat(app).getFailure().hasMessageContaining("refused the TLS handshake"));
            enqueue(runner.withPropertyValues("holdfast.ssl-bundle=both"));

            runner.withPropertyValues("holdfast.ssl-bundle=both", "holdfast.url=" + Apps.SERVER.url())
                    .run(app -> assertThat(app).getFailure().hasMessageContaining("does not ask for TLS"));
        }
    }

    @Test
    void everyPropertyIsDescribedForIdes() throws IOException {
        String metadata =
                Collections.list(
                                getClass().getClassLoader().getResources("META-INF/spring-configuration-metadata.json"))
                        .stream()
                        .filter(url -> url.toString().contains("holdfast-spring-boot-starter"))
                        .map(url -> new UrlResource(url))
                        .findFirst()
                        .orElseThrow()
                        .getContentAsString(UTF_8);
        JsonNode properties = new ObjectMapper().readTree(metadata).get("properties");

        assertThat(properties.findValuesAsText("name")).contains("holdfast.url", "holdfast.worker.retry.max-attempts");
        assertThat(properties).allMatch(property -> property.has("description"));
    }
}
