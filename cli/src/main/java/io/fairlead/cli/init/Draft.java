package io.fairlead.cli.init;

import io.fairlead.api.v1beta1.IPAddressPool;
import io.fairlead.api.v1beta1.L2Advertisement;
import java.util.List;

/**
 * The resources that init would create.
 *
 * @param notes what the user should know about them
 * @param faults why something is missing from them
 */
record Draft(
        List<IPAddressPool> pools, List<L2Advertisement> advertisements, List<String> notes, List<String> faults) {}
