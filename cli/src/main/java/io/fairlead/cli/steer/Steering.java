package io.fairlead.cli.steer;

import io.fairlead.cli.OperatorState;
import io.fairlead.cli.diagnosis.Installation;
import io.fairlead.model.text.UserError;

/** What must hold before any address is moved. */
final class Steering {
    private Steering() {}

    static Installation requireReady(Installation installation) {
        if (!installation.hasCrds()) {
            throw new UserError("Fairlead is not installed in this cluster.");
        }
        if (installation.unread().contains("addressclaims") || installation.unread().contains("speakers")) {
            throw new UserError("Moving addresses takes the permission to list and get addressclaims and speakers.");
        }
        if (installation.operator() == OperatorState.Stopped || installation.operator() == OperatorState.Absent) {
            throw new UserError(
                    "The operator is not running, so nothing can be moved. Check the pods of the fairlead-operator Deployment.");
        }
        return installation;
    }
}
