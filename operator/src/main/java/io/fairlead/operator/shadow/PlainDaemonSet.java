package io.fairlead.operator.shadow;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabric8.kubernetes.api.model.Namespaced;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.model.annotation.Group;
import io.fabric8.kubernetes.model.annotation.Kind;
import io.fabric8.kubernetes.model.annotation.Plural;
import io.fabric8.kubernetes.model.annotation.Version;

/** A DaemonSet as plain JSON. Reading one into fabric8's model loads some 300 classes, for every field of a pod. */
@Group("apps")
@Version("v1")
@Kind("DaemonSet")
@Plural("daemonsets")
public final class PlainDaemonSet extends CustomResource<JsonNode, JsonNode> implements Namespaced {
    private static final long serialVersionUID = 1;
}
