package io.fairlead.cli.init;

import io.fairlead.model.text.Text;
import java.util.Locale;

/** A router's configuration file in the making. */
final class ConfigText {
    private static final int LONGEST_COMMENT = 1000;

    private final String commentSign;
    private final StringBuilder text = new StringBuilder();

    ConfigText(String commentSign) {
        this.commentSign = commentSign;
    }

    void line(String format, Object... values) {
        text.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    /** It stays one line, whatever names it quotes. */
    void comment(String words) {
        line("%s %s", commentSign, Text.oneLine(words, LONGEST_COMMENT));
    }

    @Override
    public String toString() {
        return text.toString();
    }
}
