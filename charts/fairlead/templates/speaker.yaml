apiVersion: apps/v1
kind: DaemonSet
metadata:
  {{- include "fairlead.metadata" (list . "speaker") | nindent 2 }}
spec:
  selector:
    matchLabels:
      {{- include "fairlead.selector" "speaker" | nindent 6 }}
  template:
    metadata:
      {{- include "fairlead.podMetadata" (list . "speaker") | nindent 6 }}
    spec:
      {{- include "fairlead.podSettings" (list . "speaker") | nindent 6 }}
      hostNetwork: true
      terminationGracePeriodSeconds: 2
      containers:
        - name: speaker
          {{- include "fairlead.image" . | nindent 10 }}
          args:
            - speaker
            - --node-name=$(NODE_NAME)
            - {{ printf "--failover-time=%s" .Values.speaker.failoverTime | quote }}
            - --burst-rate={{ .Values.speaker.burstRate }}
            - --state-dir=/var/lib/fairlead
            - --http-address={{ ternary "0.0.0.0" "127.0.0.1" .Values.metrics.serviceMonitor.enabled }}
            - --http-port={{ .Values.speaker.httpPort }}
            {{- range .Values.speaker.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          env:
            - name: NODE_NAME
              valueFrom: {fieldRef: {fieldPath: spec.nodeName}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          # No declared port and no liveness probe: if something else on the node has the port,
          # the speaker must still be scheduled and keep running.
          readinessProbe:
            httpGet: {host: 127.0.0.1, path: /readyz, port: {{ .Values.speaker.httpPort }}}
            periodSeconds: 5
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.speaker.resources | nindent 12 }}
          # Kubernetes gives added capabilities only to user 0.
          securityContext:
            runAsUser: 0
            runAsGroup: 0
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities: {drop: [ALL], add: [NET_RAW]}
            seccompProfile: {type: RuntimeDefault}
          volumeMounts:
            - {name: state, mountPath: /var/lib/fairlead}
            # JNA unpacks its native part here.
            - {name: tmp, mountPath: /tmp}
      volumes:
        - {name: state, emptyDir: {sizeLimit: 64Mi}}
        - {name: tmp, emptyDir: {sizeLimit: 16Mi}}
