package dev.holdfast.internal.monitor;

import dev.holdfast.admin.Finding;
import dev.holdfast.admin.Finding.Check;
import dev.holdfast.admin.Finding.Level;

/** Makes the findings about one server, queue or group. Only a good one can be made without a fix. */
record Subject(String name) {

    Finding ok(Check check, String text) {
        return new Finding(check, Level.OK, name, text, null);
    }

    Finding unchecked(Check check, String text, String fix) {
        return new Finding(check, Level.UNCHECKED, name, text, fix);
    }

    Finding warning(Check check, String text, String fix) {
        return new Finding(check, Level.WARNING, name, text, fix);
    }

    Finding danger(Check check, String text, String fix) {
        return new Finding(check, Level.DANGER, name, text, fix);
    }
}
