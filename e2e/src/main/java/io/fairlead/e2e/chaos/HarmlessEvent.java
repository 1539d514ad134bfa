package io.fairlead.e2e.chaos;

import io.fairlead.e2e.lab.Cores;
import java.time.Duration;
import java.util.EnumSet;
import java.util.function.Consumer;

/** Something that must break no connection and move no address. Each is over when it returns. */
public enum HarmlessEvent {
    STALL_THAT_DROPS(stage -> Links.dropFrames(stage.someNode(), stage.stall())),
    SATURATED_LINK(Stage::saturate),
    SPEAKER_RESTART(stage -> stage.restartSpeaker(stage.someNode())),
    STALL_THAT_QUEUES(stage -> Links.holdFrames(stage.someNode(), true, stage.stall())),
    BALANCER_REPLACED(stage -> stage.balancers.replace(stage.someNode())),
    BFD_EDIT(Stage::editBfd),
    ROUTER_RESTART(stage -> stage.routers.restartGracefully()),
    HOLD_TIME_EDIT(
            stage -> stage.routers.reconnectAfter(() -> stage.toggle("flpeer/router", "/spec/holdTime", "\"30s\""))),
    DHCP_SERVER_AWAY(stage -> stage.lessor.restartAfter(stage.absence())),
    SECOND_PEER(stage -> stage.routers.addAndRemoveAPeer()),
    OPERATOR_RESTART(Stage::restartOperator),
    CONNECT_TIME_EDIT(stage -> stage.toggle("flpeer/router", "/spec/connectTime", "\"5s\"")),
    DHCP_SERVER_RESTART(stage -> stage.lessor.restartAfter(Duration.ZERO)),
    STALL_THAT_QUEUES_AT_THE_SWITCH(stage -> Links.holdFrames(stage.someNode(), false, stage.stall())),
    LOSS_AT_A_STANDBY(stage -> Links.loseFrames(stage.idleStandby(), 40, Duration.ofSeconds(8))),
    BUSY_PROCESSORS(_ -> Cores.keepBusy(Duration.ofSeconds(8))),
    PROXY_RESTART(stage -> stage.restartProxy(stage.someNode())),
    NETWORK_PLUGIN_RESTART(stage -> stage.restartNetworkPlugin(stage.someNode())),
    API_SERVER_RESTART(stage -> stage.lab.controlPlane.restartApiServer()),
    POOL_EDIT(stage -> stage.toggle("flpool/harmless", "/spec/addresses/2", "\"198.18.17.0/28\"")),
    ADVERTISEMENT_EDIT(stage -> stage.toggle("fll2/harmless", "/spec/interfaces", "[\"eth0\"]")),
    LABEL_EDIT(stage -> stage.toggle(stage.someService(), "/metadata/labels/edited", "\"yes\"")),
    ANNOTATION_EDIT(stage -> stage.toggle(stage.someService(), "/metadata/annotations/edited", "\"yes\""));

    @SuppressWarnings("ImmutableEnumChecker") // None has state.
    private final Consumer<Stage> action;

    HarmlessEvent(Consumer<Stage> action) {
        this.action = action;
    }

    /** Every run starts with these, however short it is. */
    static EnumSet<HarmlessEvent> opening() {
        return EnumSet.range(STALL_THAT_DROPS, CONNECT_TIME_EDIT);
    }

    void happen(Stage stage) {
        action.accept(stage);
    }
}
