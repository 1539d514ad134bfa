package io.fairlead.e2e.bench;

import io.fabric8.kubernetes.api.model.Service;
import io.fairlead.dist.HeapTrimmer;
import io.fairlead.kube.client.Clusters;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;

/** The Java Operator SDK with a reconciler of Services that does nothing. */
public final class BareOperator implements Reconciler<Service> {
    public static void main(String[] args) throws InterruptedException {
        HeapTrimmer.start();
        Operator operator = new Operator(
                config -> config.withKubernetesClient(Clusters.connect()).withConcurrentReconciliationThreads(8));
        operator.register(new BareOperator());
        operator.start();
        System.out.println(Baselines.WATCHING);
        Thread.currentThread().join();
    }

    @Override
    public UpdateControl<Service> reconcile(Service service, Context<Service> context) {
        return UpdateControl.noUpdate();
    }
}
