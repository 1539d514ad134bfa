apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "fairlead.metadata" (list . "operator") | nindent 2 }}
spec:
  replicas: {{ .Values.operator.replicas }}
  selector:
    matchLabels:
      {{- include "fairlead.selector" "operator" | nindent 6 }}
  template:
    metadata:
      {{- include "fairlead.podMetadata" (list . "operator") | nindent 6 }}
    spec:
      {{- include "fairlead.podSettings" (list . "operator") | nindent 6 }}
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "fairlead.selector" "operator" | nindent 14 }}
      containers:
        - name: operator
          {{- include "fairlead.image" . | nindent 10 }}
          args:
            - operator
            - --serve-classless={{ .Values.operator.serveClassless }}
            - --http-address=0.0.0.0
            - --http-port={{ .Values.operator.httpPort }}
            {{- range .Values.operator.extraArgs }}
            - {{ . | quote }}
            {{- end }}
          env:
            - name: POD_NAME
              valueFrom: {fieldRef: {fieldPath: metadata.name}}
            - name: POD_NAMESPACE
              valueFrom: {fieldRef: {fieldPath: metadata.namespace}}
          ports:
            - {name: http, containerPort: {{ .Values.operator.httpPort }}}
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 90
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            timeoutSeconds: 5
          resources:
            {{- toYaml .Values.operator.resources | nindent 12 }}
          securityContext:
            {{- include "fairlead.unprivileged" . | nindent 12 }}
