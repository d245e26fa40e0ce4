package dev.holdfast.redis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.Holdfast;
import dev.holdfast.JobQueue;
import dev.holdfast.server.LocalCertificate;
import dev.holdfast.server.LocalServer;
import dev.holdfast.server.ServerSettings;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Isolated, because the trust store is a setting of the whole JVM. */
@Isolated
class TlsTest {
    @TempDir
    Path folder;

    @AfterEach
    void restoreTheTrustStore() {
        System.clearProperty("javax.net.ssl.trustStore");
        System.clearProperty("javax.net.ssl.trustStorePassword");
    }

    @Test
    void redissWorksOnlyWithATrustedCertificate() {
        LocalCertificate certificate = LocalCertificate.create(folder);
        try (LocalServer server = LocalServer.start(ServerSettings.of().tls(certificate))) {
            String url = server.url();
            assertThatThrownBy(() -> Holdfast.connect(url)).hasMessageContaining("certificate that is not trusted");

            System.setProperty(
                    "javax.net.ssl.trustStore", certificate.trustStore().toString());
            System.setProperty("javax.net.ssl.trustStorePassword", certificate.trustStorePassword());
            try (Holdfast holdfast = Holdfast.connect(url)) {
                JobQueue<String> queue = holdfast.queue("jobs", String.class);
                queue.enqueue("private");

                assertThat(queue.claim(1, Duration.ZERO).get(0).job().payload()).isEqualTo("private");
                assertThat(queue.audit().problems()).isEmpty();
            }
        }
    }
}
