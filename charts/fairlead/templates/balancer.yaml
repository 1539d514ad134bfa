# While no Service asks for the balancer, the operator adds a node affinity that no node matches.
apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "fairlead.metadata" (list . "balancer") | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "fairlead.selector" "balancer" | nindent 6 }}
  # The new pod is ready before the old one drains, so an upgrade moves no address.
  updateStrategy:
    rollingUpdate: {maxSurge: 1, maxUnavailable: 0}
  template:
    metadata:
      {{- include "fairlead.podMetadata" (list . "balancer") | nindent 6 }}
    spec:
      {{- include "fairlead.podSettings" (list . "balancer") | nindent 6 }}
      terminationGracePeriodSeconds: {{ add .Values.balancer.drainSeconds 10 }}
      containers:
        - name: balancer
          {{- include "fairlead.image" . | nindent 10 }}
          # The image's entrypoint, with the balancer's own JVM options added.
          command: ["java", "@/app/jvm.options", "@/app/balancer.options", "-Djna.tmpdir=/tmp", "-cp", "@/app/jib-classpath-file", "io.fairlead.cli.Fairlead"]
          args:
            - balancer
            - --node-name=$(NODE_NAME)
            - --drain-seconds={{ .Values.balancer.drainSeconds }}
            - --http-address=0.0.0.0
            - --http-port={{ .Values.balancer.httpPort }}
            {{- range .Values.balancer.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - {name: metrics, containerPort: {{ .Values.balancer.httpPort }}}
          readinessProbe:
            httpGet: {path: /readyz, port: metrics}
            periodSeconds: 2
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.balancer.resources | nindent 12 }}
          securityContext:
            {{- include "fairlead.unprivileged" . | nindent 12 }}
          volumeMounts:
            # Netty unpacks its native part here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: tmp, emptyDir: {sizeLimit: 16Mi}}
