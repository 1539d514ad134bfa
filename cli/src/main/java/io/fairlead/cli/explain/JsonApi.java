package io.fairlead.cli.explain;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.fabric8.kubernetes.client.Config;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.http.HttpClient;
import io.fabric8.kubernetes.client.http.HttpRequest;
import io.fabric8.kubernetes.client.http.HttpResponse;
import io.fabric8.kubernetes.client.jdkhttp.JdkHttpClientFactory;
import io.fairlead.api.Names;
import io.fairlead.cli.Clusters;
import java.io.IOException;
import java.net.URLEncoder;
import java.util.concurrent.CompletionException;
import java.util.stream.Stream;

/** The API server as plain JSON. Setting up fabric8's typed client would take longer than all of explain's requests. */
final class JsonApi implements AutoCloseable {
    static final String FAIRLEAD = "apis/" + Names.GROUP + "/" + Names.VERSION + "/";
    private static final int PAGE = 500;

    record Reply(int code, JsonNode body) {
        boolean ok() {
            return code / 100 == 2;
        }

        boolean forbidden() {
            return code == 403;
        }

        boolean missing() {
            return code == 404;
        }

        Stream<JsonNode> items() {
            return body.path("items").valueStream();
        }

        /** For what the command cannot do without. */
        Reply required() {
            if (!ok()) {
                throw new KubernetesClientException(body.path("message").asText("HTTP " + code), code, null);
            }
            return this;
        }
    }

    private final String server;
    private final HttpClient http;

    JsonApi(Config config) {
        server = config.getMasterUrl();
        try {
            http = new JdkHttpClientFactory().newBuilder(config).build();
        } catch (KubernetesClientException badCertificate) {
            throw Clusters.unusable(badCertificate);
        }
    }

    /** A refusal or an absence is a reply. Any other failure is thrown. */
    Reply get(String path) {
        return send(request(path));
    }

    /** Every page of a list. */
    Reply list(String path, String... parameters) {
        Reply all = page(path, parameters);
        for (Reply last = all; last.body.at("/metadata/continue").asText().length() > 0; ) {
            String[] next = {"continue", last.body.at("/metadata/continue").asText()};
            last = page(path, Stream.of(parameters, next).flatMap(Stream::of).toArray(String[]::new))
                    .required();
            last.items().forEach(all.body.withArrayProperty("items")::add);
        }
        return all;
    }

    /** The parameters are names and values in turn. */
    Reply page(String path, String... parameters) {
        StringBuilder query = new StringBuilder("?limit=" + PAGE);
        for (int i = 0; i < parameters.length; i += 2) {
            query.append('&').append(parameters[i]).append('=').append(URLEncoder.encode(parameters[i + 1], UTF_8));
        }
        return get(path + query);
    }

    Reply post(String path, JsonNode body) {
        return send(request(path).post("application/json", body.toString()));
    }

    void delete(String path) {
        send(request(path).delete("application/json", "{}"));
    }

    private HttpRequest.Builder request(String path) {
        return http.newHttpRequestBuilder().uri(server + path).timeout(15, SECONDS);
    }

    private Reply send(HttpRequest.Builder request) {
        try {
            HttpResponse<byte[]> response =
                    http.sendAsync(request.build(), byte[].class).join();
            boolean isJson =
                    requireNonNullElse(response.header("Content-Type"), "").contains("json");
            Reply reply = new Reply(
                    response.code(), isJson ? Json.MAPPER.readTree(response.body()) : MissingNode.getInstance());
            return reply.forbidden() || reply.missing() ? reply : reply.required();
        } catch (CompletionException | IOException failure) {
            throw new KubernetesClientException("The request failed", failure);
        }
    }

    @Override
    public void close() {
        http.close();
    }
}
