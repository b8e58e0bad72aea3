{{- range $service := keys .Values.services | sortAlpha }}
{{- $self := list $ $service }}
{{- $values := include "economizer.values" $self | fromYaml }}
---
apiVersion: apps/v1
kind: Deployment
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
spec:
  {{- if le (int $values.maxReplicas) (int $values.replicas) }}
  replicas: {{ $values.replicas }}
  {{- end }}
  strategy:
    rollingUpdate: { maxUnavailable: 0, maxSurge: 1 }
  selector:
    matchLabels:
      {{- include "economizer.selector" $self | nindent 6 }}
  template:
    metadata:
      labels:
        {{- /* Ours win, since the selectors and the network policies depend on them. */}}
        {{- $ours := merge (include "economizer.selector" $self | fromYaml) (include "economizer.services" $ | fromYaml) }}
        {{- merge $ours (default dict $values.podLabels) | toYaml | nindent 8 }}
      annotations:
        # Pods read their Secret once, so a change must replace them.
        checksum/secrets: {{ list $.Values.servers $.Values.adminToken $.Values.model.key $.Values.oidc.clientSecret | toJson | sha256sum | quote }}
        {{- with $values.podAnnotations }}
        {{- toYaml . | nindent 8 }}
        {{- end }}
    spec:
      {{- include "economizer.pod" (list $ 1000) | nindent 6 }}
      nodeSelector: {{ toJson $values.nodeSelector }}
      tolerations: {{ toJson $values.tolerations }}
      affinity: {{ toJson $values.affinity }}
      volumes: {{ toJson $values.extraVolumes }}
      {{- with $values.priorityClassName }}
      priorityClassName: {{ quote . }}
      {{- end }}
      {{- with include "economizer.serviceAccount" $ }}
      serviceAccountName: {{ quote . }}
      {{- end }}
      topologySpreadConstraints:
        - topologyKey: kubernetes.io/hostname
          maxSkew: 1
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels:
              {{- include "economizer.selector" $self | nindent 14 }}
      containers:
        - name: {{ $service }}
          image: "{{ $.Values.image.repository }}:{{ $.Values.image.tag | default $.Chart.AppVersion }}{{ with $.Values.image.digest }}@{{ . }}{{ end }}"
          imagePullPolicy: {{ $.Values.image.pullPolicy }}
          command: [node, dist/{{ $service }}.js]
          env:
            {{- include "economizer.env" $self | trim | nindent 12 }}
          envFrom: {{ toJson $.Values.envFrom }}
          ports:
            - { name: http, containerPort: 7420, protocol: TCP }
          startupProbe:
            httpGet: { path: /healthz, port: http }
            periodSeconds: 2
            failureThreshold: 60
          livenessProbe:
            httpGet: { path: /healthz, port: http }
            timeoutSeconds: 5
            failureThreshold: 6
          readinessProbe:
            httpGet: { path: /readyz, port: http }
            periodSeconds: 5
            timeoutSeconds: 5
          {{- if eq $service "api" }}
          # Requests keep coming for a moment after a pod is taken out of its Service.
          lifecycle:
            preStop:
              sleep: { seconds: 5 }
          {{- end }}
          volumeMounts: {{ toJson $values.extraVolumeMounts }}
          resources: {{ toJson $values.resources }}
          {{- include "economizer.container" . | nindent 10 }}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow
  selector:
    matchLabels:
      {{- include "economizer.selector" $self | nindent 6 }}
{{- end }}
