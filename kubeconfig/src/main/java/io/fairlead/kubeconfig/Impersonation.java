package io.fairlead.kubeconfig;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.fabric8.kubernetes.client.http.BasicBuilder;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.Interceptor;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The headers with which a user acts as another. */
record Impersonation(List<Map.Entry<String, String>> headers) implements Interceptor {
    static final Impersonation NONE = new Impersonation(List.of());

    static Impersonation of(Section user) {
        List<Map.Entry<String, String>> headers = new ArrayList<>();
        if (user.has("as-uid")) {
            headers.add(Map.entry("Impersonate-Uid", user.headerText("as-uid")));
        }
        for (String group : user.texts("as-groups")) {
            headers.add(Map.entry("Impersonate-Group", user.forHeader("as-groups", group)));
        }
        Section extra = user.section("as-user-extra");
        for (Object key : extra.fields().keySet()) {
            String header = "Impersonate-Extra-"
                    + URLEncoder.encode(String.valueOf(key), UTF_8).replace("+", "%20");
            for (String value : extra.texts(String.valueOf(key))) {
                headers.add(Map.entry(header, user.forHeader("as-user-extra", value)));
            }
        }
        if (user.has("as")) {
            headers.add(Map.entry("Impersonate-User", user.headerText("as")));
        } else if (!headers.isEmpty()) {
            throw user.refuse("as", "it is missing, and as-uid, as-groups and as-user-extra need it");
        }
        return new Impersonation(List.copyOf(headers));
    }

    @Override
    public void before(BasicBuilder builder, HttpRequest request, RequestTags tags) {
        headers.forEach(header -> builder.header(header.getKey(), header.getValue()));
    }
}
