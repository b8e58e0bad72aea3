{{- with .Values.networkPolicy }}
{{- if .enabled }}
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "economizer.metadata" (list $ "services") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "economizer.services" $ | nindent 6 }}
  policyTypes: [Ingress{{ if .egress }}, Egress{{ end }}]
  {{- with .metricsFrom }}
  ingress:
    - from: {{ toJson . }}
      ports: [{ port: http }]
  {{- end }}
  {{- with .egress }}
  egress:
    - ports: [{ port: 53, protocol: UDP }, { port: 53, protocol: TCP }]
    - to:
        - podSelector:
            matchLabels:
              {{- include "economizer.release" $ | nindent 14 }}
    {{- toYaml . | nindent 4 }}
  {{- end }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "economizer.metadata" (list $ "api") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "economizer.selector" (list $ "api") | nindent 6 }}
  policyTypes: [Ingress]
  ingress:
    - ports: [{ port: http }]
      {{- with .apiFrom }}
      from: {{ toJson . }}
      {{- end }}
{{- if include "economizer.trialServers" $ }}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  {{- include "economizer.metadata" (list $ "trial") | nindent 2 }}
spec:
  podSelector:
    matchLabels:
      {{- include "economizer.release" $ | nindent 6 }}
      economizer/tier: server
  policyTypes: [Ingress, Egress]
  ingress:
    - ports: [{ port: client }]
      from:
        - podSelector:
            matchLabels:
              {{- include "economizer.services" $ | nindent 14 }}
{{- end }}
{{- end }}
{{- end }}
