package dev.holdfast.cli.admin;

import dev.holdfast.QueueOptions;
import java.util.Iterator;
import java.util.Locale;
import java.util.stream.Stream;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** The names of a queue's options as the command line spells them, such as {@code highest-first}. */
final class OptionNames implements ITypeConverter<QueueOptions.Name>, Iterable<String> {

    static String of(QueueOptions.Name name) {
        return name == QueueOptions.Name.RATE_LIMIT
                ? "rate"
                : name.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Also takes the spellings of the Java API, {@code highestFirst} and {@code HIGHEST_FIRST}. */
    @Override
    public QueueOptions.Name convert(String text) {
        return Stream.of(QueueOptions.Name.values())
                .filter(name -> of(name).equals(text) || letters(name.name()).equalsIgnoreCase(letters(text)))
                .findFirst()
                .orElseThrow(() -> new TypeConversionException(
                        "'" + text + "' is not an option. Choose from " + String.join(", ", this) + "."));
    }

    @Override
    public Iterator<String> iterator() {
        return Stream.of(QueueOptions.Name.values()).map(OptionNames::of).iterator();
    }

    private static String letters(String name) {
        return name.replaceAll("[-_]", "");
    }
}
