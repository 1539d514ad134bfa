package io.fairlead.proxy.schedule;

/** Why a connection, flow or request was not served. The name, in lower case, is a metric's label. */
public enum Rejection {
    SOURCE_RANGE("the client is outside loadBalancerSourceRanges"),
    CONNECTION_LIMIT("too many connections are open"),
    BUFFER_LIMIT("too much is buffered for slow clients"),
    NO_PODS("the Service has no ready pod"),
    PODS_UNREACHABLE("no pod could be reached"),
    QUEUE_FULL("every pod is busy and the queue is full"),
    QUEUE_TIMEOUT("every pod stayed busy for too long"),
    BAD_REQUEST("the request is malformed, ambiguous or too large"),
    POD_FAILED("the pod gave no valid response"),
    BALANCER_FAILED("the balancer ran out of memory or sockets"),
    TIMEOUT("nothing was sent for too long");

    private final String explanation;

    Rejection(String explanation) {
        this.explanation = explanation;
    }

    public String explanation() {
        return explanation;
    }
}
