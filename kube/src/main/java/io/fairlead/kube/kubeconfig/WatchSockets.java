package io.fairlead.kube.kubeconfig;

import io.fabric8.kubernetes.client.http.WebSocket;
import java.net.URI;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * Makes each watch that ends list afresh. fabric8 would go on from its last version, and after a restore of etcd the API
 * server accepts a version from the future and then says nothing. This is done here to reach the SDK's watch too.
 */
final class WatchSockets {
    private static final String EXPIRED = """
            {"type": "ERROR", "object": {"apiVersion": "v1", "kind": "Status", "code": 410, "reason": "Expired"}}""";

    private final Map<WebSocket.Listener, WebSocket> open = new ConcurrentHashMap<>();

    WebSocket.Listener track(URI request, WebSocket.Listener watcher) {
        return String.valueOf(request.getQuery()).contains("watch=true") ? new Tracked(watcher) : watcher;
    }

    void expireAll() {
        open.keySet().forEach(this::expire);
    }

    private void expire(WebSocket.Listener watcher) {
        WebSocket socket = open.remove(watcher);
        if (socket != null) {
            watcher.onMessage(socket, EXPIRED);
        }
    }

    private final class Tracked implements WebSocket.Listener {
        private final WebSocket.Listener watcher;

        Tracked(WebSocket.Listener watcher) {
            this.watcher = watcher;
        }

        @Override
        public void onOpen(WebSocket socket) {
            open.put(watcher, socket);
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
