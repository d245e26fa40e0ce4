package dev.holdfast.dashboard.internal.view;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.DefaultIndenter;
import com.fasterxml.jackson.core.util.DefaultPrettyPrinter;
import com.fasterxml.jackson.core.util.Separators;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import com.fasterxml.jackson.databind.ser.std.ToStringSerializer;
import dev.holdfast.SourceId;
import dev.holdfast.dashboard.internal.http.Response;
import java.io.IOException;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.time.Instant;

/** Writes the JSON routes' answers, and lays out payloads that are JSON. */
public final class Json {
    /** Indenting deeper payloads than this would multiply their size. */
    private static final int DEEPEST_INDENTED = 32;

    private static final JsonMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, null))
            .addModule(new SimpleModule()
                    .addSerializer(Instant.class, ToStringSerializer.instance)
                    .addSerializer(SourceId.class, new SourceIdWriter()))
            .build();

    private static final DefaultPrettyPrinter INDENTED = new DefaultPrettyPrinter(Separators.createDefaultInstance()
                    .withObjectFieldValueSpacing(Separators.Spacing.AFTER)
                    .withObjectEmptySeparator("")
                    .withArrayEmptySeparator(""))
            .withArrayIndenter(new DefaultIndenter("  ", "\n"))
            .withObjectIndenter(new DefaultIndenter("  ", "\n"));

    private Json() {}

    public static Response response(int status, Object value) {
        return Response.of(status, "application/json", write(value) + "\n");
    }

    /** Writes only ASCII, so that no payload can command the terminal that it is printed on. */
    public static String write(Object value) {
        try {
            return MAPPER.writer().with(JsonWriteFeature.ESCAPE_NON_ASCII).writeValueAsString(value);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Returns a JSON object or array with its numbers and order as they were, indented, and other text unchanged. */
    public static String indented(String text) {
        StringWriter out = new StringWriter();
        try (JsonParser parser = MAPPER.createParser(text);
                JsonGenerator generator = MAPPER.createGenerator(out).setPrettyPrinter(INDENTED.createInstance())) {
            JsonToken first = parser.nextToken();
            if (first == null
                    || !first.isStructStart()
                    || !copyValue(parser, generator)
                    || parser.nextToken() != null) {
                return text;
            }
        } catch (IOException notJson) {
            return text;
        }
        return out.toString();
    }

    /** Returns false if it is nested too deeply. */
    private static boolean copyValue(JsonParser parser, JsonGenerator generator) throws IOException {
        while (parser.getParsingContext().getNestingDepth() <= DEEPEST_INDENTED) {
            if (parser.currentToken().isNumeric()) {
                generator.writeNumber(parser.getText());
            } else {
                generator.copyCurrentEvent(parser);
            }
            if (parser.getParsingContext().inRoot()) {
                return true;
            }
            parser.nextToken();
        }
        return false;
    }

    private static final class SourceIdWriter extends JsonSerializer<SourceId> {
        @Override
        public void serialize(SourceId id, JsonGenerator out, SerializerProvider provider) throws IOException {
            provider.defaultSerializeValue(Url.naming(id), out);
        }
    }
}
