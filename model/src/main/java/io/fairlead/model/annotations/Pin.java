package io.fairlead.model.annotations;

import io.fairlead.api.Names;
import io.fairlead.model.text.Text;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the annotation that pins a Service to a node. */
public final class Pin {
    private Pin() {}

    /** The node's name, or null if the Service has no pin. */
    public static @Nullable String in(Map<String, String> annotations) {
        String name = nodeName(annotations.getOrDefault(Names.NODE, ""));
        return name.isEmpty() ? null : name;
    }

    /** People also paste what "kubectl get nodes -o name" prints. */
    public static String nodeName(String typed) {
        return Text.name(typed).replaceFirst("^nodes?/", "");
    }
}
