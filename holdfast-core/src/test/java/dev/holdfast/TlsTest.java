package dev.holdfast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.holdfast.server.LocalServer;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Isolated;

/** Isolated, because the trust store is a setting of the whole JVM. */
@Isolated
class TlsTest {
    private static final String PASSWORD = "for-this-test";

    @TempDir
    Path folder;

    @AfterEach
    void restoreTheTrustStore() {
        System.clearProperty("javax.net.ssl.trustStore");
        System.clearProperty("javax.net.ssl.trustStorePassword");
    }

    @Test
    void redissWorksOnlyWithATrustedCertificate() throws Exception {
        Path store = makeCertificate();
        int port = freePort();
        String url = "rediss://127.0.0.1:" + port;
        try (LocalServer server = LocalServer.start(
                "--tls-port", Integer.toString(port),
                "--tls-cert-file", folder.resolve("certificate.pem").toString(),
                "--tls-key-file", folder.resolve("key.pem").toString(),
                "--tls-auth-clients", "no")) {
            assertThatThrownBy(() -> Holdfast.connect(url)).hasMessageContaining("certificate that is not trusted");

            System.setProperty("javax.net.ssl.trustStore", store.toString());
            System.setProperty("javax.net.ssl.trustStorePassword", PASSWORD);
            try (Holdfast holdfast = Holdfast.connect(url)) {
                JobQueue<String> queue = holdfast.queue("jobs", String.class);
                queue.enqueue("private");

                assertThat(queue.claim(1, Duration.ZERO).get(0).job().payload()).isEqualTo("private");
                assertThat(queue.audit().problems()).isEmpty();
            }
        }
    }

    private Path makeCertificate() throws Exception {
        Path store = folder.resolve("store.p12");
        List<String> keytool = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString()));
        keytool.addAll(
                List.of("-genkeypair -alias redis -keyalg EC -dname CN=test -ext SAN=ip:127.0.0.1".split(" ", -1)));
        keytool.addAll(List.of("-keystore", store.toString(), "-storepass", PASSWORD));
        assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();

        KeyStore keys = KeyStore.getInstance(store.toFile(), PASSWORD.toCharArray());
        writePem("certificate.pem", "CERTIFICATE", keys.getCertificate("redis").getEncoded());
        writePem(
                "key.pem",
                "PRIVATE KEY",
                keys.getKey("redis", PASSWORD.toCharArray()).getEncoded());
        return store;
    }

    private void writePem(String file, String kind, byte[] der) throws IOException {
        String body = Base64.getMimeEncoder().encodeToString(der);
        Files.writeString(
                folder.resolve(file), "-----BEGIN %s-----\n%s\n-----END %s-----\n".formatted(kind, body, kind));
    }

    private static int freePort() throws IOException {
        try (ServerSocket probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }
}
