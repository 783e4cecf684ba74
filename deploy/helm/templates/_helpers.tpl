{{- define "regrade.labels" -}}
app.kubernetes.io/name: regrade
app.kubernetes.io/instance: {{ .Release.Name | quote }}
{{- end }}

{{- define "regrade.config" -}}
[server]
listen = "0.0.0.0:8080"
public_url = {{ required "publicUrl is required" .Values.publicUrl | quote }}
data_dir = "/var/lib/regrade/data"
admin_token = { file = "/etc/regrade/secrets/admin-token" }
rescan_every = {{ quote .Values.rescanEvery }}
keep_runs = {{ quote .Values.keepRuns }}
workers = {{ int .Values.worker.jobs }}
cache_size = {{ quote .Values.worker.cacheSize }}
{{- if .Values.metrics.enabled }}
metrics_listen = "0.0.0.0:9464"
{{- end }}

[database]
url = { file = "/etc/regrade/secrets/database-url" }

{{ required "config is required, with at least one [[forge]]" .Values.config }}
{{- end }}
