{{- $self := list . "api" }}
{{- $name := include "economizer.name" . }}
apiVersion: v1
kind: Service
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
spec:
  selector:
    {{- include "economizer.selector" $self | nindent 4 }}
  ports:
    - { name: http, port: 7420, targetPort: http, protocol: TCP }
{{- with .Values.ingress }}
{{- if .host }}
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  {{- include "economizer.metadata" $self | nindent 2 }}
  annotations: {{ toJson .annotations }}
spec:
  {{- with .className }}
  ingressClassName: {{ quote . }}
  {{- end }}
  tls:
    - hosts: [{{ quote .host }}]
      secretName: {{ .tlsSecret | default (printf "%s-tls" $name) | quote }}
  rules:
    - host: {{ quote .host }}
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service: { name: {{ $name }}-api, port: { name: http } }
{{- end }}
{{- end }}
