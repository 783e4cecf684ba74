apiVersion: v1
kind: ConfigMap
metadata:
  name: {{ .Release.Name }}-config
  labels: {{- include "regrade.labels" . | nindent 4 }}
data:
  config.toml: | {{- include "regrade.config" . | nindent 4 }}
