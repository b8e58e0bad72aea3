{{/* Short enough for the longest service's name to follow it within 63 characters. */}}
{{- define "economizer.name" -}}
{{- contains "economizer" .Release.Name | ternary .Release.Name (printf "%s-economizer" .Release.Name) | trunc 40 | trimSuffix "-" -}}
{{- end }}

{{- define "economizer.release" -}}
app.kubernetes.io/name: economizer
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "economizer.selector" -}}
{{ include "economizer.release" (first .) }}
app.kubernetes.io/component: {{ last . }}
{{- end }}

{{/* The seven services, without the trial servers. */}}
{{- define "economizer.services" -}}
{{ include "economizer.release" . }}
economizer/tier: service
{{- end }}

{{/* Takes (list $ COMPONENT). */}}
{{- define "economizer.metadata" -}}
{{- $root := first . -}}
name: {{ include "economizer.name" $root }}-{{ last . }}
namespace: {{ $root.Release.Namespace | quote }}
labels:
  {{- include "economizer.selector" . | nindent 2 }}
  app.kubernetes.io/version: {{ $root.Chart.AppVersion | quote }}
  app.kubernetes.io/managed-by: {{ $root.Release.Service }}
{{- end }}

{{/* Empty for the namespace's default. */}}
{{- define "economizer.serviceAccount" -}}
{{- with .Values.serviceAccount }}{{ .name | default (.create | ternary (include "economizer.name" $) "") }}{{ end -}}
{{- end }}
