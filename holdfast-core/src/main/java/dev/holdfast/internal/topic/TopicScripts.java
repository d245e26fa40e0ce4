package dev.holdfast.internal.topic;

import static dev.holdfast.internal.store.ScriptSpec.Trait.ADDING;
import static dev.holdfast.internal.store.ScriptSpec.Trait.CHECKED;
import static dev.holdfast.internal.store.ScriptSpec.Trait.NUMBERED;

import dev.holdfast.internal.store.ScriptSpec;

/** The scripts of a topic. */
final class TopicScripts {
    static final ScriptSpec.Folder FOLDER = new ScriptSpec.Folder("topic");

    static final ScriptSpec PUBLISH = FOLDER.script("publish", NUMBERED, CHECKED, ADDING);
    static final ScriptSpec CONFIGURE = FOLDER.script("configure");
    static final ScriptSpec TRIM = FOLDER.script("trim");
    static final ScriptSpec GROUPS = FOLDER.script("groups");
    static final ScriptSpec READ = FOLDER.script("read");

    private TopicScripts() {}
}
