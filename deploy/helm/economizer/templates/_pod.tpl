{{/* What the restricted profile asks of a pod. Takes (list $ USER_ID). */}}
{{- define "economizer.pod" -}}
automountServiceAccountToken: false
# A Service's link variables could be mistaken for ECONOMIZER_ settings.
enableServiceLinks: false
{{- with (first .).Values.image.pullSecrets }}
imagePullSecrets:
  {{- range . }}
  - name: {{ quote . }}
  {{- end }}
{{- end }}
securityContext:
  runAsNonRoot: true
  runAsUser: {{ last . }}
  runAsGroup: {{ last . }}
  fsGroup: {{ last . }}
  seccompProfile: { type: RuntimeDefault }
{{- end }}

{{- define "economizer.container" -}}
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities: { drop: [ALL] }
{{- end }}

{{/* A service's values over the defaults. Takes (list $ SERVICE). */}}
{{- define "economizer.values" -}}
{{- $values := (first .).Values -}}
{{- mergeOverwrite (deepCopy $values.defaults) (get $values.services (last .)) | toYaml -}}
{{- end }}
