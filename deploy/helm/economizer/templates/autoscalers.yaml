{{- $scaling := .Values.autoscaling }}
{{- $onLag := and $scaling.prometheusUrl (.Capabilities.APIVersions.Has "keda.sh/v1alpha1") }}
{{- range $service := keys .Values.services | sortAlpha }}
{{- $self := list $ $service }}
{{- $values := include "economizer.values" $self | fromYaml }}
{{- $deployment := printf "%s-%s" (include "economizer.name" $) $service }}
{{- if gt (int $values.maxReplicas) (int $values.replicas) }}
---
{{- if and $onLag (ne $service "api") }}
apiVersion: keda.sh/v1alpha1
kind: ScaledObject
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
  annotations:
    # Helm deletes the CPU autoscaler only after it has made this object, which KEDA refuses unless it may take that one over.
    scaledobject.keda.sh/transfer-hpa-ownership: 'true'
spec:
  scaleTargetRef: { name: {{ $deployment }} }
  advanced:
    horizontalPodAutoscalerConfig: { name: {{ $deployment }} }
  minReplicaCount: {{ $values.replicas }}
  maxReplicaCount: {{ $values.maxReplicas }}
  triggers:
    - type: prometheus
      metadata:
        serverAddress: {{ quote $scaling.prometheusUrl }}
        {{- /* Every replica reports the lag of its whole service. */}}
        {{- if eq $service "recorder" }}
        query: max(economizer_queue_backlog{namespace="{{ $.Release.Namespace }}"})
        threshold: {{ int $scaling.batchesPerRecorder | quote }}
        {{- else }}
        query: max(economizer_learner_lag_events{namespace="{{ $.Release.Namespace }}",learner="{{ $service }}"})
        threshold: {{ int $scaling.eventsPerLearner | quote }}
        {{- end }}
{{- else }}
apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
spec:
  scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: {{ $deployment }} }
  minReplicas: {{ $values.replicas }}
  maxReplicas: {{ $values.maxReplicas }}
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: { type: Utilization, averageUtilization: {{ $scaling.cpuPercent }} }
{{- end }}
{{- end }}
{{- end }}
