{{- if and .Values.monitoring.enabled (.Capabilities.APIVersions.Has "monitoring.coreos.com/v1") }}
{{- $metadata := include "economizer.metadata" (list . "monitoring") | fromYaml }}
{{- $_ := merge $metadata.labels .Values.monitoring.labels }}
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  # Makes the job "economizer", which the alert rules expect.
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      {{- include "economizer.services" . | nindent 6 }}
  podMetricsEndpoints:
    - { port: http, path: /metrics }
{{- with .Values.monitoring.viewerTokenSecret }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  {{- merge (dict "name" (printf "%s-spend" (include "economizer.name" $))) $metadata | toYaml | nindent 2 }}
spec:
  # A job of its own, so that an expired token does not pass for a replica that is down.
  selector:
    matchLabels:
      {{- include "economizer.selector" (list $ "api") | nindent 6 }}
  podMetricsEndpoints:
    - port: http
      path: /v1/budgets/metrics
      authorization:
        credentials: { name: {{ quote . }}, key: token }
{{- end }}
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  {{- toYaml $metadata | nindent 2 }}
spec:
  {{- .Files.Get "files/alerts.yaml" | nindent 2 }}
{{- end }}
