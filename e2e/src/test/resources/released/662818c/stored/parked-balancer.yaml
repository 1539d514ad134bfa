apiVersion: apps/v1
kind: DaemonSet
metadata:
  annotations:
    deprecated.daemonset.template.generation: "2"
    meta.helm.sh/release-name: fairlead
    meta.helm.sh/release-namespace: fairlead-system
  creationTimestamp: "2026-12-31T02:34:01Z"
  generation: 2
  labels:
    app.kubernetes.io/component: balancer
    app.kubernetes.io/managed-by: Helm
    app.kubernetes.io/name: fairlead
  managedFields:
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:metadata:
        f:annotations:
          f:meta.helm.sh/release-name: {}
          f:meta.helm.sh/release-namespace: {}
        f:labels:
          f:app.kubernetes.io/component: {}
          f:app.kubernetes.io/managed-by: {}
          f:app.kubernetes.io/name: {}
      f:spec:
        f:selector: {}
        f:template:
          f:metadata:
            f:labels:
              f:app.kubernetes.io/component: {}
              f:app.kubernetes.io/name: {}
          f:spec:
            f:containers:
              k:{"name":"balancer"}:
                .: {}
                f:args: {}
                f:command: {}
                f:env:
                  k:{"name":"NODE_NAME"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                  k:{"name":"POD_NAME"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                  k:{"name":"POD_NAMESPACE"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                  k:{"name":"POD_UID"}:
                    .: {}
                    f:name: {}
                    f:valueFrom:
                      f:fieldRef: {}
                f:image: {}
                f:imagePullPolicy: {}
                f:name: {}
                f:ports:
                  k:{"containerPort":7482,"protocol":"TCP"}:
                    .: {}
                    f:containerPort: {}
                    f:name: {}
                f:readinessProbe:
                  f:httpGet:
                    f:path: {}
                    f:port: {}
                  f:periodSeconds: {}
                  f:timeoutSeconds: {}
                f:resources:
                  f:limits:
                    f:memory: {}
                  f:requests:
                    f:cpu: {}
                    f:memory: {}
                f:securityContext:
                  f:allowPrivilegeEscalation: {}
                  f:capabilities:
                    f:drop: {}
                  f:readOnlyRootFilesystem: {}
                  f:runAsGroup: {}
                  f:runAsNonRoot: {}
                  f:runAsUser: {}
                  f:seccompProfile:
                    f:type: {}
                f:volumeMounts:
                  k:{"mountPath":"/tmp"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
                  k:{"mountPath":"/var/lib/fairlead"}:
                    .: {}
                    f:mountPath: {}
                    f:name: {}
            f:enableServiceLinks: {}
            f:nodeSelector: {}
            f:priorityClassName: {}
            f:serviceAccountName: {}
            f:terminationGracePeriodSeconds: {}
            f:tolerations: {}
            f:volumes:
              k:{"name":"fairlead-state"}:
                .: {}
                f:emptyDir: {}
                f:name: {}
              k:{"name":"tmp"}:
                .: {}
                f:emptyDir:
                  f:sizeLimit: {}
                f:name: {}
        f:updateStrategy:
          f:rollingUpdate:
            f:maxSurge: {}
            f:maxUnavailable: {}
    manager: helm
    operation: Apply
    time: "2026-12-31T02:34:01Z"
  - apiVersion: apps/v1
    fieldsType: FieldsV1
    fieldsV1:
      f:spec:
        f:template:
          f:spec:
            f:nodeName: {}
    manager: fairlead
    operation: Update
    time: "2026-12-31T02:34:12Z"
  name: fairlead-balancer
  namespace: fairlead-system
  resourceVersion: "417"
  uid: 1f936ce0-1cae-4389-a680-024444f2d847
spec:
  revisionHistoryLimit: 10
  selector:
    matchLabels:
      app.kubernetes.io/component: balancer
      app.kubernetes.io/name: fairlead
  template:
    metadata:
      labels:
        app.kubernetes.io/component: balancer
        app.kubernetes.io/name: fairlead
    spec:
      containers:
      - args:
        - balancer
        - --node-name=$(NODE_NAME)
        - --drain-seconds=60
        - --state-dir=/var/lib/fairlead
        - --http-address=0.0.0.0
        - --http-port=7482
        command:
        - java
        - '@/app/jvm.options'
        - '@/app/balancer.options'
        - -Djna.tmpdir=/tmp
        - -cp
        - /app/lib/fairlead-dist.jar:/app/lib/fairlead-balancer.jar
        - io.fairlead.dist.Fairlead
        env:
        - name: NODE_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: spec.nodeName
        - name: POD_NAME
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.name
        - name: POD_UID
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.uid
        - name: POD_NAMESPACE
          valueFrom:
            fieldRef:
              apiVersion: v1
              fieldPath: metadata.namespace
        image: fairlead:0.1.0
        imagePullPolicy: IfNotPresent
        name: balancer
        ports:
        - containerPort: 7482
          name: metrics
          protocol: TCP
        readinessProbe:
          failureThreshold: 3
          httpGet:
            path: /readyz
            port: metrics
            scheme: HTTP
          periodSeconds: 2
          successThreshold: 1
          timeoutSeconds: 5
        resources:
          limits:
            memory: 512Mi
          requests:
            cpu: 100m
            memory: 128Mi
        securityContext:
          allowPrivilegeEscalation: false
          capabilities:
            drop:
            - ALL
          readOnlyRootFilesystem: true
          runAsGroup: 65532
          runAsNonRoot: true
          runAsUser: 65532
          seccompProfile:
            type: RuntimeDefault
        terminationMessagePath: /dev/termination-log
        terminationMessagePolicy: File
        volumeMounts:
        - mountPath: /var/lib/fairlead
          name: fairlead-state
        - mountPath: /tmp
          name: tmp
      dnsPolicy: ClusterFirst
      enableServiceLinks: false
      nodeName: fairlead-balancer-not-needed
      nodeSelector:
        kubernetes.io/os: linux
      priorityClassName: system-node-critical
      restartPolicy: Always
      schedulerName: default-scheduler
      securityContext: {}
      serviceAccount: fairlead-balancer
      serviceAccountName: fairlead-balancer
      terminationGracePeriodSeconds: 70
      tolerations:
      - effect: NoSchedule
        key: node-role.kubernetes.io/control-plane
        operator: Exists
      volumes:
      - emptyDir: {}
        name: fairlead-state
      - emptyDir:
          sizeLimit: 16Mi
        name: tmp
  updateStrategy:
    rollingUpdate:
      maxSurge: 1
      maxUnavailable: 0
    type: RollingUpdate
status:
  currentNumberScheduled: 0
  desiredNumberScheduled: 0
  numberMisscheduled: 0
  numberReady: 0
