package io.fairlead.proxy.tcp;

import io.fairlead.proxy.core.Client;
import io.fairlead.proxy.core.Dispatch;
import io.fairlead.proxy.schedule.Rejection;
import io.fairlead.proxy.schedule.Target;
import io.netty.channel.Channel;
import io.netty.util.concurrent.Future;
import java.time.Duration;

/** Gives one TCP connection to one pod. */
public final class TcpSession implements Dispatch.Caller<Channel> {
    private final Client client;
    private final Dispatch<Channel> dispatch;
    private final Splice splice;

    public TcpSession(Client client) {
        this.client = client;
        dispatch = client.newDispatch(this, Channel::close);
        splice = new Splice(client, dispatch::finish);
    }

    public void start() {
        dispatch.start();
    }

    @Override
    public Future<Channel> connect(Target target, Duration timeout) {
        return client.dial(target, timeout);
    }

    @Override
    public void connected(Channel pod) {

        splice.join(pod);
    }

    @Override
    public void rejected(Rejection why) {
        splice.abort();
    }
}
