package dev.holdfast.spring.internal.handler;

import java.time.Duration;
import java.time.ZoneId;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.env.Environment;
import org.springframework.util.StringUtils;

/** Reads an annotation's text, in which nothing means that an attribute is not set. */
final class Attributes {
    private final Environment environment;

    Attributes(Environment environment) {
        this.environment = environment;
    }

    Optional<String> text(String value) {
        return Optional.of(environment.resolveRequiredPlaceholders(value)).filter(StringUtils::hasLength);
    }

    Optional<Integer> number(String name, String value) {
        return parsed(name, value, "a whole number", Integer::valueOf);
    }

    Optional<Duration> duration(String name, String value) {
        return parsed(name, value, "a duration such as 30s", Attributes::durationWithUnit);
    }

    /** Boot would take a bare number for milliseconds, which is seldom what is meant. */
    private static Duration durationWithUnit(String text) {
        Duration duration = DurationStyle.detectAndParse(text);
        if (!duration.isZero() && Character.isDigit(text.charAt(text.length() - 1))) {
            throw new IllegalArgumentException("It has no unit.");
        }
        return duration;
    }

    Optional<ZoneId> zone(String name, String value) {
        return parsed(name, value, "a time zone such as Europe/Paris", ZoneId::of);
    }

    private <T> Optional<T> parsed(String name, String value, String expected, Function<String, T> parse) {
        return text(value).map(text -> {
            try {
                return parse.apply(text);
            } catch (RuntimeException e) {
                throw new IllegalArgumentException("%s must be %s, but is '%s'.".formatted(name, expected, text), e);
            }
        });
    }
}
