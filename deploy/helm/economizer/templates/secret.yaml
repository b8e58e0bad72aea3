{{- $token := .Values.adminToken }}
{{- if not (or $token .Values.existingSecret) }}
{{- $token = include "economizer.generated" (list . "settings" "ECONOMIZER_ADMIN_TOKEN") }}
{{- end }}
{{- $given := dict "ADMIN_TOKEN" $token "MODEL_KEY" .Values.model.key "OIDC_CLIENT_SECRET" .Values.oidc.clientSecret }}
{{- range list "nats" "mongodb" "redis" }}
{{- $_ := set $given (printf "%s_URL" (upper .)) (get $.Values.servers (printf "%sUrl" .)) }}
{{- end }}
{{- if compact (values $given) }}
apiVersion: v1
kind: Secret
metadata:
  {{- include "economizer.metadata" (list . "settings") | nindent 2 }}
data:
  {{- range $key, $value := $given }}
  {{- if $value }}
  ECONOMIZER_{{ $key }}: {{ b64enc $value }}
  {{- end }}
  {{- end }}
{{- end }}
