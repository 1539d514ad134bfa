package io.fairlead.kube.client;

import io.fabric8.kubernetes.client.http.WebSocket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes each watch that ends list afresh. fabric8 would go on from its last version, and after a restore of etcd the API
 * server accepts a version from the future and then says nothing. It is done at the socket, to reach the SDK's watch too.
 */
final class WatchExpiry {
    private static final String EXPIRED = """
            {"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "code": 410, "reason": "Expired"}}""";

    private static final Map<WebSocket.Listener, WebSocket> OPEN = new ConcurrentHashMap<>();

    private WatchExpiry() {}

    static WebSocket.Listener track(URI request, WebSocket.Listener watcher) {
        return String.valueOf(request.getQuery()).contains("watch=true") ? new Tracked(watcher) : watcher;
    }

    /** Has every watch of this process list afresh. */
    static void expireAll() {
        OPEN.keySet().forEach(WatchExpiry::expire);
    }

    private static void expire(WebSocket.Listener watcher) {
        WebSocket socket = OPEN.remove(watcher);
        if (socket != null) {
            watcher.onMessage(socket, EXPIRED);
        }
    }

    private record Tracked(WebSocket.Listener watcher) implements WebSocket.Listener {

        @Override
        public void onOpen(WebSocket socket) {
            OPEN.put(watcher, socket);
            watcher.onOpen(socket);
        }

        @Override
        public void onMessage(WebSocket socket, String text) {
            watcher.onMessage(socket, text);
        }

        @Override
        public void onMessage(WebSocket socket, ByteBuffer bytes) {
            watcher.onMessage(socket, bytes);
        }

        @Override
        public void onClose(WebSocket socket, int code, String reason) {
            expire(watcher);
            watcher.onClose(socket, code, reason);
        }

        @Override
        public void onError(WebSocket socket, Throwable failure) {
            expire(watcher);
            watcher.onError(socket, failure);
        }
    }
}
