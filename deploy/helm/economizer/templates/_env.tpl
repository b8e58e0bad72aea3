{{/* The value that a Secret of this release has under a key, else a new one. Takes (list $ COMPONENT KEY). */}}
{{- define "economizer.generated" -}}
{{- $root := first . -}}
{{- $secret := lookup "v1" "Secret" $root.Release.Namespace (printf "%s-%s" (include "economizer.name" $root) (index . 1)) -}}
{{- dig "data" (last .) "" $secret | b64dec | default (randAlphaNum 40) -}}
{{- end }}

{{/* The servers that this release starts, with spaces between. */}}
{{- define "economizer.trialServers" -}}
{{- range list "nats" "mongodb" "redis" -}}
{{- if and $.Values.trial.enabled (not (get $.Values.servers (printf "%sUrl" .))) }}{{ . }} {{ end -}}
{{- end -}}
{{- end }}

{{/* Takes (list VARIABLE SECRET OPTIONAL). */}}
{{- define "economizer.fromSecret" }}
- name: {{ first . }}
  valueFrom:
    secretKeyRef: { name: {{ index . 1 | quote }}, key: {{ first . }}, optional: {{ last . }} }
{{- end }}

{{/* Takes (list $ SERVICE). Only the api gets the admin token and the OIDC settings. */}}
{{- define "economizer.env" -}}
{{- $values := (first .).Values -}}
{{- $name := include "economizer.name" (first .) -}}
{{- $own := printf "%s-settings" $name -}}
{{- $plain := dict "ECONOMIZER_HOST" "0.0.0.0" "ECONOMIZER_PORT" "7420" -}}
{{- with $values.model }}
  {{- if .name }}
    {{- $_ := merge $plain (dict "ECONOMIZER_MODEL" .name "ECONOMIZER_MODEL_URL" .url "ECONOMIZER_MODEL_API" .api) }}
    {{- $_ := merge $plain (dict "ECONOMIZER_MODEL_DAILY_USD" (toString .dailyUsd) "ECONOMIZER_MODEL_PER_MINUTE" .perMinute) }}
    {{- if or .key $values.existingSecret }}
      {{- include "economizer.fromSecret" (list "ECONOMIZER_MODEL_KEY" (empty .key | ternary $values.existingSecret $own) true) }}
    {{- else if not .url }}
      {{- fail "Set model.key for Anthropic's API, or model.url for another endpoint." }}
    {{- end }}
  {{- end }}
{{- end }}
{{- if eq (last .) "api" }}
  {{- $url := $values.publicUrl | default ($values.ingress.host | empty | ternary "" (printf "https://%s" $values.ingress.host)) }}
  {{- with $values.oidc }}
    {{- if and .issuer (not (and $url .clientId (or .roles .groups))) }}
      {{- fail "oidc.issuer needs oidc.clientId, oidc.roles or oidc.groups, and ingress.host or publicUrl." }}
    {{- end }}
    {{- $oidc := dict "JOBS" .jobs "ISSUER" .issuer "CLIENT_ID" .clientId "SCOPES" (join " " .scopes) }}
    {{- range $variable, $value := merge $oidc (dict "ROLES" (join "," .roles) "GROUPS" .groups "GROUPS_CLAIM" .groupsClaim) }}
      {{- if $value }}{{ $_ := set $plain (printf "ECONOMIZER_OIDC_%s" $variable) $value }}{{ end }}
    {{- end }}
    {{- if or .issuer .jobs }}{{ $_ := set $plain "ECONOMIZER_PUBLIC_URL" $url }}{{ end }}
    {{- if and .issuer (or .clientSecret $values.existingSecret) }}
      {{- include "economizer.fromSecret" (list "ECONOMIZER_OIDC_CLIENT_SECRET" (empty .clientSecret | ternary $values.existingSecret $own) true) }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range $variable, $value := merge $plain $values.env }}
{{- if toString $value }}
- name: {{ $variable }}
  {{- /* Helm would write a large number with an exponent, and Kubernetes would expand $(NAME). */}}
  value: {{ kindIs "string" $value | ternary $value (toJson $value) | replace "$" "$$" | quote }}
{{- end }}
{{- end }}
{{- range list "nats" "mongodb" "redis" }}
  {{- $secret := $values.existingSecret }}
  {{- if get $values.servers (printf "%sUrl" .) }}{{ $secret = $own }}
  {{- else if $values.trial.enabled }}{{ $secret = printf "%s-trial" $name }}
  {{- else if not $secret }}{{ fail (printf "Set servers.%sUrl or existingSecret, or try it out with trial.enabled=true." .) }}
  {{- end }}
  {{- include "economizer.fromSecret" (list (printf "ECONOMIZER_%s_URL" (upper .)) $secret false) }}
{{- end }}
{{- if eq (last .) "api" }}
  {{- include "economizer.fromSecret" (list "ECONOMIZER_ADMIN_TOKEN" (include "economizer.adminSecret" (first .)) false) }}
{{- end }}
{{- end }}

{{- define "economizer.adminSecret" -}}
{{- if and .Values.existingSecret (not .Values.adminToken) }}{{ .Values.existingSecret }}
{{- else }}{{ include "economizer.name" . }}-settings
{{- end -}}
{{- end }}
