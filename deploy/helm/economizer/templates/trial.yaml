{{- $wanted := include "economizer.trialServers" . | splitList " " | compact }}
{{- if $wanted }}
{{- $name := include "economizer.name" . }}
{{- $password := include "economizer.generated" (list . "trial" "PASSWORD") }}
{{- $servers := .Files.Get "files/trial-servers.yaml" | fromYaml }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "economizer.metadata" (list . "trial") | nindent 2 }}
  annotations:
    # The volumes outlive an uninstall, and MongoDB's holds this password.
    helm.sh/resource-policy: keep
data:
  PASSWORD: {{ b64enc $password }}
  {{- range $wanted }}
  {{- $server := get $servers . }}
  ECONOMIZER_{{ upper . }}_URL: {{ printf $server.url $password (printf "%s-%s:%v" $name . $server.port) | b64enc }}
  {{- end }}
{{- range $wanted }}
{{- $self := list $ . }}
{{- $server := merge (get $servers .) (get $.Values.trial .) }}
{{- with $server.config }}
{{- if not (regexMatch "^[0-9]+([MGT]i?)?$" $server.storage) }}
{{- fail "NATS reads only whole sizes: write trial.nats.storage as 2560Mi, and not as 2.5Gi." }}
{{- end }}
---
apiVersion: v1
kind: ConfigMap
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
data:
  server.conf: {{ printf . $server.storage | quote }}
{{- end }}
---
apiVersion: v1
kind: Service
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
spec:
  selector:
    {{- include "economizer.selector" $self | nindent 4 }}
  ports:
    - { name: client, port: {{ $server.port }}, targetPort: client, protocol: TCP }
---
apiVersion: apps/v1
kind: StatefulSet
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
spec:
  serviceName: {{ $name }}-{{ . }}
  replicas: 1
  selector:
    matchLabels:
      {{- include "economizer.selector" $self | nindent 6 }}
  template:
    metadata:
      labels:
        {{- include "economizer.selector" $self | nindent 8 }}
        economizer/tier: server
    spec:
      {{- include "economizer.pod" (list $ 999) | nindent 6 }}
      containers:
        - name: {{ . }}
          image: {{ quote $server.image }}
          args: {{ toJson $server.args }}
          env:
            {{- include "economizer.fromSecret" (list "PASSWORD" (printf "%s-trial" $name) false) | trim | nindent 12 }}
            {{- with $server.env }}
            {{- toYaml . | nindent 12 }}
            {{- end }}
          ports:
            - { name: client, containerPort: {{ $server.port }}, protocol: TCP }
          readinessProbe:
            tcpSocket: { port: client }
          resources:
            requests: { cpu: 100m, memory: {{ $server.memory }} }
            limits: { memory: {{ $server.memory }} }
          {{- include "economizer.container" . | nindent 10 }}
          volumeMounts:
            - { name: tmp, mountPath: /tmp }
            {{- with $server.folder }}
            - { name: data, mountPath: {{ . }} }
            {{- end }}
            {{- if $server.config }}
            - { name: config, mountPath: /config }
            {{- end }}
      volumes:
        - { name: tmp, emptyDir: {} }
        {{- if $server.config }}
        - { name: config, configMap: { name: {{ $name }}-{{ . }} } }
        {{- end }}
  {{- if $server.folder }}
  volumeClaimTemplates:
    - metadata: { name: data }
      spec:
        accessModes: [ReadWriteOnce]
        {{- with $.Values.trial.storageClass }}
        storageClassName: {{ quote . }}
        {{- end }}
        resources:
          requests: { storage: {{ $server.storage }} }
  {{- end }}
{{- end }}
{{- end }}
