package dev.holdfast.dashboard.internal.view;

import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.TemplateOutput;
import gg.jte.html.OwaspHtmlTemplateOutput;
import gg.jte.output.StringOutput;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Renders the templates, which the build has compiled. They escape all that they are given. */
final class Html {
    private static final TemplateEngine ENGINE = TemplateEngine.createPrecompiled(
            null, ContentType.Html, Html.class.getClassLoader(), "dev.holdfast.dashboard.internal.templates");

    /** Control characters, and those that reorder or break a line. Pasted into a terminal, some are commands. */
    private static final Pattern INVISIBLE =
            Pattern.compile("[\\p{Cc}\\x{2028}-\\x{202e}\\x{2066}-\\x{2069}&&[^\\n\\t]]");

    private Html() {}

    static String render(String template, Map<String, Object> model) {
        StringOutput page = new StringOutput();
        ENGINE.render(template + ".jte", model, new SpelledOut(page));
        return page.toString();
    }

    /** Spells out invisible characters everywhere but in the value of a field, which must come back as it was. */
    private static final class SpelledOut extends OwaspHtmlTemplateOutput {
        private boolean inValue;

        SpelledOut(TemplateOutput output) {
            super(output);
        }

        @Override
        public void setContext(@Nullable String tag, @Nullable String attribute) {
            super.setContext(tag, attribute);
            inValue = "value".equals(attribute);
        }

        @Override
        public void writeUserContent(@Nullable String text) {
            super.writeUserContent(text == null || inValue ? text : spellOut(text));
        }

        private static String spellOut(String text) {
            return INVISIBLE
                    .matcher(text.replace("\r\n", "\n"))
                    .replaceAll(
                            found -> "\\\\u%04x".formatted((int) found.group().charAt(0)));
        }
    }
}
