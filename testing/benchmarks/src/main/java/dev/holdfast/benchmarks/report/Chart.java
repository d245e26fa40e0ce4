package dev.holdfast.benchmarks.report;

import static java.util.Comparator.comparingDouble;

import dev.holdfast.benchmarks.measure.Figure;
import java.util.List;
import java.util.Locale;

/**
 * A bar chart, longest bar first. An image cannot know the colour of the page around it, so it has no background and
 * only colours that can be read on both white and black.
 */
public record Chart(String title, String caption, List<Bar> bars) {
    private static final int WIDTH = 760;
    private static final int BARS_LEFT = 250;
    private static final int BARS_WIDTH = 430;
    private static final int BARS_TOP = 64;
    private static final int ROW_HEIGHT = 34;
    private static final int BAR_HEIGHT = 22;
    private static final int GAP = 10;

    private static final String INK = "#757b84";

    /** How much a bar stands out. */
    public enum Style {
        HEADLINE("#2f7de1"),
        TUNED("#8fb8ee"),
        PEER("#a3abb5");

        private final String colour;

        Style(String colour) {
            this.colour = colour;
        }
    }

    /** One contender's median, with a line from its lowest round to its highest. */
    public record Bar(String label, Figure figure, Style style) {}

    /** Returns the chart as an SVG document. */
    public String toSvg() {
        List<Bar> sorted = bars.stream()
                .sorted(comparingDouble((Bar bar) -> bar.figure().median()).reversed())
                .toList();
        double scale = BARS_WIDTH
                / bars.stream().mapToDouble(bar -> bar.figure().highest()).max().orElseThrow();
        int height = BARS_TOP + bars.size() * ROW_HEIGHT;
        StringBuilder svg =
                new StringBuilder(String.format(Locale.ROOT, """
                <svg xmlns="http://www.w3.org/2000/svg" width="%1$d" height="%2$d" viewBox="0 0 %1$d %2$d" role="img"
                     font-family="system-ui, Helvetica, Arial, sans-serif" font-size="14" fill="%3$s">
                  <title>%4$s</title>
                  <text x="4" y="20" font-size="17" font-weight="600">%4$s</text>
                  <text x="4" y="42" font-size="13">%5$s</text>
                """, WIDTH, height, INK, escape(title), escape(caption)));
        for (int row = 0; row < sorted.size(); row++) {
            svg.append(draw(sorted.get(row), BARS_TOP + row * ROW_HEIGHT, scale));
        }
        return svg.append("</svg>\n").toString();
    }

    private static String draw(Bar bar, int top, double scale) {
        Figure figure = bar.figure();
        return String.format(
                Locale.ROOT,
                """
                  <g transform="translate(%d %d)"%s>
                    <text x="%d" y="16" text-anchor="end">%s</text>
                    <rect width="%.1f" height="%d" rx="2" fill="%s"/>
                    <path d="M%.1f %dH%.1f" stroke="%s" stroke-width="2"/>
                    <text x="%.1f" y="16">%s</text>
                  </g>
                """,
                BARS_LEFT,
                top,
                bar.style() == Style.HEADLINE ? " font-weight=\"600\" fill=\"" + bar.style().colour + "\"" : "",
                -GAP,
                escape(bar.label()),
                figure.median() * scale,
                BAR_HEIGHT,
                bar.style().colour,
                figure.lowest() * scale,
                BAR_HEIGHT + 3,
                figure.highest() * scale,
                INK,
                figure.median() * scale + GAP,
                Numbers.value(figure.median()));
    }

    private static String escape(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
