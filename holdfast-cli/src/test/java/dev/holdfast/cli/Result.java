package dev.holdfast.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;

/** How a command ended. */
record Result(int status, String out, String err) {
    private static final ObjectMapper JSON = new ObjectMapper();

    Result succeeded() {
        assertThat(status).as("the status of %s", this).isZero();
        return this;
    }

    /** Asserts the status and that standard error has just one line, and returns that line. */
    String failedWith(int expected) {
        assertThat(status).as("the status of %s", this).isEqualTo(expected);
        assertThat(err).startsWith("holdfast: ").hasLineCount(1).doesNotContain("Exception");
        return err.strip();
    }

    List<String> lines() {
        return succeeded().out.lines().toList();
    }

    List<JsonNode> json() throws IOException {
        return JSON.readerFor(JsonNode.class)
                .<JsonNode>readValues(succeeded().out)
                .readAll();
    }

    JsonNode onlyJson() throws IOException {
        assertThat(out).hasLineCount(1);
        return json().get(0);
    }
}
