package dev.holdfast.server;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ServerProgramTest {
    @TempDir
    Path bin;

    @Test
    void passesOverAServerThatIsTooOld() throws IOException {
        program("redis-server", "6.2.14");
        Path valkey = program("valkey-server", "9.1.0");

        assertThat(ServerProgram.find(Map.of("PATH", bin.toString()))).isEqualTo(valkey);
    }

    @Test
    void variableBeatsThePath() throws IOException {
        program("redis-server", "7.0.15");
        Path chosen = program("my-server", "10.0.0");

        assertThat(ServerProgram.find(Map.of("PATH", bin.toString(), ServerProgram.VARIABLE, chosen.toString())))
                .isEqualTo(chosen);
    }

    @Test
    void wrongVariableIsAnErrorRatherThanIgnored() throws IOException {
        program("redis-server", "7.0.15");

        assertThatThrownBy(() -> ServerProgram.find(Map.of("PATH", bin.toString(), ServerProgram.VARIABLE, "absent")))
                .hasMessageStartingWith("HOLDFAST_REDIS_SERVER is absent,");
    }

    @Test
    void saysWhatToInstallWhenThereIsNoServer() {
        assertThatThrownBy(() -> ServerProgram.find(Map.of("PATH", bin.toString())))
                .isInstanceOf(LocalServerException.class)
                .hasMessageContaining("install redis-server");
    }

    private Path program(String name, String version) throws IOException {
        Path file = Files.writeString(bin.resolve(name), "#!/bin/sh\necho 'Server v=" + version + " bits=64'\n");
        return Files.setPosixFilePermissions(file, PosixFilePermissions.fromString("rwx------"));
    }
}
